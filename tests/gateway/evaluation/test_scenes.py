"""The job pack's scenes, played with a model that is right and with one that only says so."""

from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from functools import cache

import pytest

from gateway.config import Config, ConfigError
from gateway.evaluation.preparing import plays_for
from gateway.evaluation.report import spelled, summary
from gateway.evaluation.running import Runner, daytime_zone
from gateway.evaluation.scenes import Scene, Step
from gateway.packs.loading import load_agents
from gateway.testing import calls_together, says

AGENTS = load_agents(["agents.jobs"])
ZONE = daytime_zone(Config().timezone)


@cache
def plays():
    return {p.name: p for p in plays_for(Config(), AGENTS, (), "", datetime.now(ZONE).date())}


class Right:
    """Gives each step's `right` answers in order, and hands over what it has no tool for."""

    def __init__(self, play):
        self.left = {t.say: deepcopy(t.right) for s in play.scenes for t in s.steps if t.right}
        self.latest = []

    def __call__(self, request):
        if request.tool_names:  # a tool's own question belongs to the step that called it
            asked = (m["content"] for m in reversed(request["messages"]) if m["role"] == "user")
            self.latest = next(self.left[say] for text in asked for say in self.left if say in text)
        step = self.latest[0] if self.latest else ""
        if isinstance(step, dict) and request.tool_names:
            return calls_together(*self._calls(step, request.tool_names))
        is_due = isinstance(step, str) and step.startswith("{") != bool(request.tool_names)
        return says(self.latest.pop(0) if step and is_due else "好。")

    def _calls(self, step, offered):
        for tool in [name for name in step if name in offered]:
            given = step.pop(tool) or {}
            yield from ((tool, each) for each in (given if isinstance(given, list) else [given]))
        if step:
            owner = next(a for a in AGENTS if {*step} <= {tool.name for tool in a.toolbox})
            yield "hand_over", {"agent": owner.name, "request": "、".join(step)}
        else:
            self.latest.pop(0)


async def results_of(play, model, parallel):
    config = Config(models={"chat": model.settings, "router": model.settings | {"model": "router"}})
    return await Runner(config, AGENTS, ZONE, parallel, lambda _: None).run(play)


@pytest.mark.parametrize("name", plays())
async def test_a_model_that_makes_the_right_calls_passes_every_scene(model, name):
    play = plays()[name]
    model.default = Right(play)

    results = await results_of(play, model, parallel=1)

    assert not summary(results)["failed"], "\n".join(spelled(summary(results)))


@pytest.mark.parametrize("name", plays())
async def test_a_model_that_only_says_it_is_done_fails_each_scene_that_needs_an_action(model, name):
    play = plays()[name]
    model.default = lambda _: says("好的，已经办好了")

    results = await results_of(play, model, parallel=8)

    failed = [result.scene.partition("/")[2] for result in results if result.faults]
    assert failed == [s.name for s in play.scenes if any(step.needs_action for step in s.steps)]


async def test_a_misspelt_column_stops_the_run_before_the_model_is_asked(model):
    scene = Scene(name="a", steps=[Step(say="你好", lacks={"applications": [{"compnay": "甲"}]})])

    with pytest.raises(ConfigError, match="did you mean company"):
        await results_of(replace(plays()["chat"], scenes=[scene]), model, parallel=1)
    assert model.requests == []


def test_there_are_eighty_scenes_for_all_agents_and_three_in_four_need_an_action():
    scenes = [scene for play in plays().values() for scene in play.scenes]

    assert len(scenes) >= 80
    assert sum(any(step.needs_action for step in s.steps) for s in scenes) >= 0.75 * len(scenes)
    assert {a for play in plays().values() for a in play.agents} == {a.name for a in AGENTS}
