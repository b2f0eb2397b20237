import re
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest
from jinja2 import Environment, nodes

import gateway.console
import gateway.jobs.console
from gateway.channels.base import Cause
from gateway.channels.health import State as HealthState
from gateway.console import health, overview, turn_search, verdicts
from gateway.console.language import catalogue
from gateway.engine import help_desk
from gateway.engine.inbox import Outcome
from gateway.engine.outbox import DropCause
from gateway.engine.outbox import Status as Delivery
from tools.jobs.collecting.tasks import State as TaskState
from tools.jobs.job import Status as JobStatus
from tools.jobs.normalise.posting import FIELDS

FOLDERS = [Path(package.__file__).parent for package in (gateway.console, gateway.jobs.console)]
TEMPLATES, TEXTS, CODE = (
    [file for folder in FOLDERS for file in folder.rglob(f"*.{kind}")]
    for kind in ("html", "toml", "py")
)
CATALOGUE = catalogue("gateway.jobs.console")
CHINESE = re.compile("[\u4e00-\u9fff]")
PUT_TOGETHER = {
    "advice.": verdicts.TONES,
    "attempt.": {*get_args(Delivery)} - {"dropped"},
    "cause.": [*get_args(Cause), *get_args(DropCause)],
    "asked.": get_args(help_desk.State),
    "copies.": get_args(Delivery),
    "fix.": ["down", "login_needed", "needs_operator"],
    "field.": FIELDS,
    "measure.": overview.MEASURES,
    "outcome.": turn_search.OUTCOMES,
    "role.": ["admin", "member", "outside", "blocked"],
    "scan.": ["wechat", "feishu", "welcome", "expired", "denied"],
    "scan.done_": ["wechat", "feishu"],
    "scan.waiting_": ["wechat", "feishu"],
    "state.": [state.replace(" ", "_") for state in get_args(HealthState)],
    "status.": [*get_args(JobStatus), "published"],
    "step.": ["route", "model", "tool", "merged"],
    "step.shown_": ["reply", "question"],
    "step.by_": ["local", "model", "fallback", "pinned"],
    "task.": get_args(TaskState),
    "verdict.": verdicts.TONES,
}


def test_the_texts_are_exactly_those_that_are_used():
    files = "|".join(file.stem for file in TEXTS)
    source = "".join(file.read_text() for file in [*TEMPLATES, *CODE])
    named = set(re.findall(rf"""["']((?:{files})\.(?!html)\w*)["']""", source))
    endings = {start + end for start, ends in PUT_TOGETHER.items() for end in ends}

    assert named - {"done.", *PUT_TOGETHER} | endings == CATALOGUE.keys()
    assert {*get_args(Outcome)} - {"answered"} <= verdicts.TONES.keys()
    assert {*get_args(HealthState)} == health.TONES.keys()


def test_each_text_is_in_both_languages_with_the_same_blanks():
    not_of_their_language = {"common.tag", "common.other_language", "done.sample"}
    for key, (english, chinese) in CATALOGUE.items():
        blanks = [{part[1] for part in Formatter().parse(t)} - {None} for t in (english, chinese)]
        assert blanks[0] == blanks[1], key
        if key not in not_of_their_language:
            assert english and not CHINESE.search(english) and CHINESE.search(chinese), key


def test_no_template_has_words_of_its_own():
    words = set()
    for template in TEMPLATES:
        parts = Environment().parse(template.read_text()).find_all(nodes.TemplateData)
        words |= {*re.findall(r"\w+", re.sub(r"<[^>]*>", " ", "".join(p.data for p in parts)))}

    assert words == {"jobgate", "console", "token", "0"}  # the name, a command, a chart's axis


@pytest.mark.parametrize(
    ("accepted", "heading"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "记录"),
        ("fr, ZH-tw;q=0.5", "记录"),
        ("en-US,zh", "Turns"),
        ("", "Turns"),
    ],
)
async def test_the_browser_chooses_the_language(operator, accepted, heading):
    page = await operator.request("GET", "/turns", headers={"Accept-Language": accepted})

    assert page.texts("h1") == [heading]


async def test_the_switch_keeps_the_page_and_is_remembered(operator):
    switch = (await operator.get("/turns", user="林")).select(".account a")[0]["href"]

    assert (await operator.get(switch)).select("[name=user]")[0]["value"] == "林"
    assert (await operator.get("/users")).texts("h1") == ["用户"]
