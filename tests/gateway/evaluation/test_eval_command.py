"""`jobgate eval`, on a pack of its own with scenes of its own."""

import asyncio
import json
import logging
import sys
from datetime import date

import pytest
from click.testing import CliRunner

from gateway.cli import main
from gateway.config import ConfigError
from gateway.evaluation.judging import Outcome, faults
from gateway.evaluation.scenes import Step, read_play
from gateway.testing import calls, fails, says

PACK = """
from pathlib import Path
from agents import Agent
from tools.pack import Pack
from tools.reminders.tools import set_reminder
from tools.reminders import remind

desk = Agent("desk", tools=[set_reminder], actions=[remind])
pack = Pack("desk", scenes=Path(__file__).with_name("scenes"))
"""
SCENES = """
scenes:
  - name: remembered
    steps: [{say: 后天九点交表, stores: {timers: [{due_at: "${day+2} 09:00"}]}}]
  - name: mistimed
    steps: [{say: 后天十点交表, stores: {timers: [{due_at: "${day+2} 10:00"}]}}]
"""


@pytest.fixture
def evaluate(tmp_path, model, monkeypatch):
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes" / "desk.yaml").write_text(SCENES, "utf-8")
    (tmp_path / "desk.py").write_text(PACK)
    chat = model.settings | {"price": {"input": 2, "output": 8}, "retries": 0}
    (tmp_path / "channels.yaml").write_text(
        json.dumps({"agents": ["desk"], "models": {"chat": chat}})
    )

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    async def run(*options):
        result = await asyncio.to_thread(CliRunner().invoke, main, ["eval", *options])
        return result.exit_code, result.stdout, result.stderr

    def always_at_nine(request):
        is_asked = request.tool_names and not request.results
        return calls("set_reminder", text="交表", when="后天九点") if is_asked else says("好")

    model.default = always_at_nine
    yield run
    logging.disable(logging.NOTSET)
    del sys.modules["desk"]


async def test_it_forecasts_plays_a_packs_scenes_and_names_what_failed(evaluate, model, tmp_path):
    status, out, err = await evaluate("--json")

    report = json.loads(out)
    (failure,) = report["failed"]
    assert (status, report["scenes"], report["passed"]) == (0, 2, 1)
    assert report["model_calls"] == len(model.requests) - 1  # less the first, small one
    assert report["tokens"] > 0 < report["cost"]
    assert failure["scene"] == "desk/mistimed"
    assert failure["did"][-1].startswith("set_reminder")
    assert "2 scenes on fake: roughly 3 model calls" in err
    assert "2/2" in err
    assert not list(tmp_path.rglob("*.db"))


async def test_a_call_that_fails_in_a_scene_is_named_in_the_report(evaluate, model):
    model.script(says("OK"), fails(400))

    _, out, _ = await evaluate("--only", "remembered")

    assert "fault:  the model failed" in out
    assert "0 of 1 scenes passed" in out


async def test_a_model_that_does_not_answer_gets_no_score(evaluate, model):
    model.script(fails(401))

    status, out, err = await evaluate("--json")

    assert (status, out) == (1, "")
    assert "does not answer" in err


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("scenes: [{name: a, steps: [{say: hi, show: [x]}]}]", "did you mean shows"),
        ("scenes: [{name: a, steps: [{say: hi}]}]", "checks nothing"),
        ("scenes: [{name: a, steps: [{files: [no.pdf], asks: true}]}]", "no.pdf"),
        ("scenes: [", "line 1"),
        ("", "mapping"),
    ],
)
def test_a_mistake_in_a_file_of_scenes_is_named(tmp_path, written, complaint):
    (path := tmp_path / "desk.yaml").write_text(written)

    with pytest.raises(ConfigError, match=f"(?s)desk.yaml.*{complaint}"):
        read_play(path, date(2026, 10, 14))


@pytest.mark.parametrize(
    ("expected", "fault"),
    [
        ({"shows": ["星澜"], "hides": ["青禾"], "asks": False, "sends": ".docx"}, None),
        ({"stores": {"t": [{"facts": {"cities": ["上海"], "year": 2027, "party": None}}]}}, None),
        ({"shows": ["青禾"]}, "did not show 青禾"),
        ({"hides": ["星澜"]}, "showed 星澜"),
        (
            {"stores": {"t": [{"facts": {"year": 2026}}]}},
            't has no row like {"facts":{"year":2026}}',
        ),
        ({"lacks": {"t": [{}]}}, "t has a row like {}"),
        ({"keeps": ["t"]}, "changed t"),
        ({"asks": True}, "asked for no confirmation"),
        ({"sends": ".xlsx"}, "sent no .xlsx file"),
    ],
)
def test_each_kind_of_expectation_can_fail(expected, fault):
    row = {"facts": {"cities": ["杭州", "上海"], "year": 2027, "party": ""}}
    outcome = Outcome("1. 星澜科技", ["简历.docx"], False, {"t": []}, {"t": [row]})

    assert next(faults(Step(**expected), outcome), None) == fault
