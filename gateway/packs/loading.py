"""From the names under `agents` to the agents and packs that they stand for."""

import traceback
from collections.abc import Iterable, Iterator, Sequence
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from pydantic import ValidationError

from agents.agent import Agent
from gateway.config import AgentSettings, Config, ConfigError
from gateway.packs.clashes import clash
from gateway.packs.yaml_agent import agent_from
from gateway.telemetry.logs import describe, keep_secret
from tools.pack import Pack, packs_over
from tools.settings import Settings, secrets_in, suggestion


def load_agents(entries: Iterable[str | AgentSettings]) -> list[Agent]:
    """Each is a module, for all of its agents, or `module:name`, or an agent written out."""
    agents = list(dict.fromkeys(agent for entry in entries for agent in _agents_in(entry)))
    if not agents:
        raise _unloadable("none of these modules holds an Agent; add one that does")
    return agents


def load_packs(config: Config, agents: Iterable[Agent] | None = None) -> list[Pack]:
    """The packs of the configured modules, and of any module whose code the agents run.

    If `agents` are given, the default entry of `config.agents` does not count.
    """
    entries = config.agents if agents is None or "agents" in config.model_fields_set else []
    agents = load_agents(entries) if agents is None else list(agents)
    _refuse_taken_names(config, [agent.name for agent in agents])
    named = [entry for entry in entries if isinstance(entry, str)]
    modules = [name.partition(":")[0] for name in named]
    parts = [*(each for name in named for each in _held_by(name)), *_code_of(agents)]
    modules += [getattr(part, "__module__", None) or "" for part in parts]
    found = (pack for module in dict.fromkeys(modules) for pack in packs_over(module))
    packs = list(dict.fromkeys(found))
    for pack in packs:
        if [each.name for each in packs].count(pack.name) > 1:
            raise ConfigError(f"agents: two packs are named {pack.name}; rename one")
        for module in pack.tables:
            resolve(module)
    return packs


def settings_of(config: Config, packs: Sequence[Pack]) -> Iterator[Settings]:
    """Each pack's section of the configuration, checked."""
    kinds = {pack.name: pack.settings for pack in packs if pack.settings}
    for name in config.packs.keys() - kinds.keys():
        advice = suggestion(name, kinds) if kinds else "list its module under agents, or remove it"
        raise config.origin.mistake(("packs", name), f"no such pack has settings; {advice}")
    for name, kind in kinds.items():
        try:
            settings = kind.model_validate(config.packs.get(name) or {})
        except ValidationError as error:
            raise config.origin.explain(error, ("packs", name)) from None
        keep_secret(*secrets_in(settings))
        yield settings


def resolve(name: str) -> Any:
    """Import `module` or `module:name`, or raise ConfigError."""
    try:
        return resolve_name(name if ":" in name else f"{name}:")
    except (Exception, SystemExit) as error:
        raise _unloadable(f"cannot load {name}: {_import_failure(error)}") from None


def _refuse_taken_names(config: Config, names: list[str]) -> None:
    for place, entry in reversed(list(enumerate(config.agents))):
        if isinstance(entry, AgentSettings) and names.count(entry.name) > 1:
            advice = f"two agents are named {entry.name}; rename this one"
            raise config.origin.mistake(("agents", place, "name"), advice)


def _agents_in(name: str | AgentSettings) -> list[Agent]:
    if isinstance(name, AgentSettings):
        return [agent_from(name)]
    held = _held_by(name)
    if not any(isinstance(each, Agent | Pack) for each in held):
        raise _unloadable(f"{name} is not an Agent and holds none")
    return [each for each in held if isinstance(each, Agent)]


def _held_by(name: str) -> list[object]:
    found = resolve(name)
    return list(vars(found).values()) if isinstance(found, ModuleType) else [found]


def _code_of(agents: Iterable[Agent]) -> Iterator[object]:
    for agent in agents:
        yield from (*agent.tools, *agent.actions, *agent.middleware, agent.briefing, agent.offline)
        yield from (command.run for command in agent.commands)


def _unloadable(problem: str) -> ConfigError:
    return ConfigError(f"agents: {problem}\n{clash()}".strip())


def _import_failure(error: BaseException) -> str:
    lines = [line for line in traceback.extract_tb(error.__traceback__) if line.name == "<module>"]
    if lines:
        return f"{lines[-1].filename}:{lines[-1].lineno}: {describe(error)}"
    if isinstance(error, SyntaxError):  # it names its own line
        return describe(error)
    return f"{error}; name a module that is installed or lies beside the configuration"
