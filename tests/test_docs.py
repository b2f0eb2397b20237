"""The docs' examples run, their links lead somewhere, and no key or command is left out."""

import re
from dataclasses import fields
from datetime import datetime

import click
import pytest
import yaml

from agents import Pack
from agents.models.settings import ModelSettings
from gateway.cli import main
from gateway.commands import built_in
from gateway.config import AgentSettings, Config, SiteLimits
from gateway.testing import calls, says
from tests.program import CHECKOUT, run_jobgate
from tests.support import SHANGHAI, Contexts
from tools.jobs.batches import Batches
from tools.jobs.sample import load_sample
from tools.mcp.settings import McpServerSettings

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])
IN_CHINESE = sorted(CHECKOUT.glob("docs/zh/*.md"))


def page(name):
    return (CHECKOUT / "docs" / f"{name}.md").read_text()


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


async def test_the_agent_in_the_manual_keeps_each_users_wishes_apart(tmp_path, model):
    (tmp_path / "santa.py").write_text("\n".join(blocks(page("agents"), "python")))
    config = {"agents": ["santa"], "models": {"chat": model.settings}}
    (tmp_path / "channels.yaml").write_text(yaml.safe_dump(config))
    model.script(calls("wish_for", item="a bicycle"), says("Noted."))

    lin = await run_jobgate("chat", "--user", "lin", cwd=tmp_path, stdin="a bicycle\n/wishes\n")
    zhou = await run_jobgate("chat", "--user", "zhou", cwd=tmp_path, stdin="/wishes\n")

    assert (lin.out, zhou.out) == ("Noted.\na bicycle\n", "Nothing yet.\n")


async def test_the_readmes_conversation_is_what_the_bot_says(make_bot):
    bot = await make_bot(models={}, now=datetime(2026, 12, 29, 10, tzinfo=SHANGHAI))
    await load_sample(Contexts(bot.database)("boss", admin=True).mine(Batches))
    conversation = re.search(r"```\n> (.*?)```", (CHECKOUT / "README.md").read_text(), re.DOTALL)

    for exchange in conversation[1].split("\n> "):
        said, _, answer = exchange.partition("\n")
        text, _, labels = answer.partition("可回复：")
        turn = await bot.user("lin").say(said)

        assert set(text.splitlines()) <= {"", *turn.text.splitlines()}
        assert set(labels.split()) <= {"｜", *(choice.label for choice in turn.choices)}


async def test_the_scene_in_the_manual_passes_when_the_model_moves_the_event(tmp_path, model):
    (tmp_path / "mine.yaml").write_text(*blocks(page("evaluation"), "yml"))
    config = {"agents": ["agents.jobs:tracker"], "models": {"chat": model.settings}}
    (tmp_path / "channels.yaml").write_text(yaml.safe_dump(config))
    model.script(says("OK"), calls("change_plan", keyword="星澜", when="四点半"))

    done = await run_jobgate("eval", "mine.yaml", cwd=tmp_path)

    assert "1 of 1 scenes passed" in done.out, done


def anchors(path):
    prose = re.sub(r"```.*?```", "", path.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", [*PAGES, *IN_CHINESE], ids=lambda path: path.name)
def test_links_lead_to_a_file_and_its_heading(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / (file or path.name)

        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_each_file_of_the_source_that_is_named_is_there():
    text = "".join(path.read_text() for path in PAGES)
    named = re.findall(r"`((?:gateway|agents|tools|tests|examples|deploy)/[\w./]*)`", text)

    assert named
    assert [name for name in named if not (CHECKOUT / name).exists()] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_configurations_are_valid(path):
    for block in blocks(path.read_text(), "yaml"):
        Config.model_validate(yaml.safe_load(re.sub(r"\$\{\w+\}", "x" * 43, block)))


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("configuration", [*Config.model_fields.keys() - {"limits"}, *SiteLimits.model_fields]),
        (
            "models",
            [*ModelSettings.model_fields, *McpServerSettings.model_fields.keys() - {"name"}],
        ),
        ("office-bot", AgentSettings.model_fields),
        ("packs", [each.name for each in fields(Pack) if each.init]),
        ("people", [f"/{command.name}" for command in built_in()]),
        ("operating", main.list_commands(click.Context(main))),
    ],
)
def test_nothing_is_left_out(name, listed):
    assert [each for each in listed if f"`{each}" not in page(name)] == []
