"""What the Chinese manual tells a teacher to type, set or press is there in the program."""

import re
import textwrap
from typing import get_args

import click
import pytest
from pydantic import BaseModel

from gateway.cli import main
from gateway.commands import built_in
from gateway.config import AgentSettings, Config
from gateway.console.language import catalogue
from gateway.packs.loading import load_agents
from gateway.packs.roster import Roster
from gateway.setup.config_file import load_config
from tests.program import CHECKOUT

MANUAL = CHECKOUT / "docs" / "zh"
PAGES = {path.name: path.read_text("utf-8") for path in sorted(MANUAL.glob("*.md"))}
FENCE = re.compile(r"^ *```(\w+)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def blocks(*languages):
    found = (each for text in PAGES.values() for each in FENCE.findall(text))
    return [textwrap.dedent(block) for language, block in found if language in languages]


def in_prose(pattern):
    found = {each for text in PAGES.values() for each in re.findall(pattern, FENCE.sub("", text))}
    assert found
    return sorted(found)


def test_each_command_line_is_one_that_the_program_takes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [line for block in blocks("sh", "bat") for line in block.splitlines()]

    for line in [*in_prose(r"`(jobgate [^`]+)`"), *lines]:
        program, *words = line.split()
        if program == "jobgate":
            command, context = main, click.Context(main)
            while isinstance(command, click.Group):
                command = command.get_command(context, words.pop(0))
            assert command, line
            command.make_context(line, words, context)  # parses, and runs nothing


def test_each_chat_command_exists_and_the_handout_names_none_for_admins():
    commands = Roster(load_agents(Config().agents), built_in()).commands
    for_students = re.findall(r"`/([\w-]+)", PAGES["handout.md"])

    assert [name for name in in_prose(r"`/([\w-]+)") if name not in commands] == []
    assert [name for name in for_students if commands[name].admins_only] == []


def keys_of(model, above=""):
    for name, field in model.model_fields.items():
        yield above + name
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from keys_of(kind, f"{above}{name}.")


def test_each_key_is_one_of_the_configuration():
    known = {*keys_of(Config), *Config().agents, *AgentSettings.model_fields}
    known |= {key.rpartition(".")[2] for key in known}
    files = {"channels.yaml", "jobgate.db", "data", "backups"}
    other_words = {"cmd", "ok", "off", "warning", "failed", "n", "qyapi_robot_sendmsg"}

    assert set(in_prose(r"`([a-z][a-z_.]*)`")) - known - files - other_words == set()


@pytest.mark.parametrize("block", blocks("yaml"), ids=lambda block: block.partition(":")[0])
def test_each_piece_of_configuration_loads_with_the_variables_that_are_given(block, tmp_path):
    (tmp_path / ".env").write_text("".join(blocks("ini")), "utf-8")
    (tmp_path / "channels.yaml").write_text(block, "utf-8")

    assert load_config(tmp_path / "channels.yaml").skipped == []


def test_each_variable_is_read_by_the_shipped_configuration_or_by_the_manuals():
    read = (CHECKOUT / "channels.yaml").read_text("utf-8") + "".join(blocks("yaml"))
    given = re.findall(r"^(\w+)=", "".join(blocks("ini")), re.MULTILINE)

    assert given
    assert [name for name in given if f"${{{name}}}" not in read] == []


def test_each_label_in_corner_brackets_is_the_consoles_own():
    texts = catalogue("gateway.jobs.console", "gateway.knowledge").values()
    labels = {chinese.removesuffix("（{count}）") for _, chinese in texts}

    assert [label for label in in_prose("「(.+?)」") if label not in labels] == []


def test_the_index_leads_to_every_page():
    assert {*re.findall(r"\]\(([\w-]+\.md)\)", PAGES["README.md"]), "README.md"} == set(PAGES)
