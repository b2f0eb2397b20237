"""The docs' examples run, their links lead somewhere, and no key or command is left out."""

import re
from dataclasses import fields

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
from tools.mcp.settings import McpServerSettings

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])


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


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere_and_configurations_are_valid(path):
    text = path.read_text()
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)

    assert [target for target in targets if not (path.parent / target).exists()] == []
    for block in blocks(text, "yaml"):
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
