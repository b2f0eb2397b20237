"""From a configuration to the scenes that it can play, and a model that answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from agents.agent import Agent
from agents.models.client import Models
from agents.models.settings import ModelSettings, ModelsSettings
from agents.models.wire import ModelError, ModelRequest
from gateway.config import Config, ConfigError
from gateway.evaluation.scenes import Play, read_play
from gateway.packs.loading import load_packs


def plays_for(
    config: Config, agents: Sequence[Agent], paths: Sequence[Path], only: str, today: date
) -> list[Play]:
    """The plays at `paths`, or else the packs' own. One that needs an absent agent is left out."""
    names = {agent.name for agent in agents}
    paths = paths or [pack.scenes for pack in load_packs(config) if pack.scenes]
    plays = [
        replace(play, scenes=[s for s in play.scenes if only in f"{play.name}/{s.name}"])
        for play in (read_play(file, today) for file in _files(paths))
        if names.issuperset(play.agents)
    ]
    if not any(play.scenes for play in plays):
        raise ConfigError(f"there is no scene {f'named like {only} ' * bool(only)}for these agents")
    return [play for play in plays if play.scenes]


def model_of(config: Config) -> ModelSettings:
    if config.models.chat is None:
        raise ConfigError("no model is configured, so there is nothing to judge; set models.chat")
    return config.models.chat


async def check_answers(model: ModelSettings) -> None:
    """A wrong key would otherwise read as a score of nought."""
    models = Models(ModelsSettings(chat=model))
    try:
        await models.complete(ModelRequest([{"role": "user", "content": "Say OK."}]))
    except ModelError as error:
        raise ConfigError(f"{model.model} does not answer ({error}); try jobgate doctor") from None
    finally:
        await models.close()


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        yield from sorted(path.glob("*.y*ml")) if path.is_dir() else [path]
