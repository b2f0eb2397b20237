"""What a file of scenes may say, and reading one."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, Field, ValidationError

from gateway.config import ConfigError, Origin
from tools.settings import Settings

Pattern = dict[str, Any]  # for a row: what each column holds
Calls = dict[str, dict[str, Any] | list[dict[str, Any]] | None]  # of one step, by tool

_RELATIVE = re.compile(r"\$\{(day|year)([+-]\d{1,4})?\}")


class Message(Settings):
    say: str = ""
    files: list[str] = Field(default_factory=list)  # in the folder `files` beside the scenes


class Step(Message):
    """A message, and what must hold once it is answered."""

    shows: list[str] = Field(default_factory=list)
    hides: list[str] = Field(default_factory=list)
    stores: dict[str, list[Pattern]] = Field(default_factory=dict)  # by table
    lacks: dict[str, list[Pattern]] = Field(default_factory=dict)
    keeps: list[str] = Field(default_factory=list)  # tables that it leaves as they were
    asks: bool | None = None  # for a confirmation
    sends: str = ""  # the end of a file's name
    right: list[Calls | str] = Field(default_factory=list)  # an answer that passes, for tests

    @property
    def tables(self) -> set[str]:
        return {*self.stores, *self.lacks, *self.keeps}

    @property
    def needs_action(self) -> bool:
        return bool(self.shows or self.stores or self.asks or self.sends)


Given = Annotated[Message, BeforeValidator(lambda m: {"say": m} if isinstance(m, str) else m)]


class Scene(Settings):
    name: str
    admin: bool = False
    given: list[Given] = Field(default_factory=list)  # what its user has sent, with no model
    steps: Annotated[list[Step], Field(min_length=1)]


class _File(Settings):
    agents: list[str] = Field(default_factory=list)  # without which its scenes are left out
    given: list[Given] = Field(default_factory=list)  # what an admin has sent before that
    pages: dict[str, str] = Field(default_factory=dict)  # address: file
    scenes: list[Scene]


@dataclass(frozen=True)
class Play:
    """The scenes of one file. They share a gateway, and each has a user of its own."""

    name: str
    agents: list[str]
    given: list[Message]
    scenes: list[Scene]
    pages: dict[str, bytes]  # by address
    files: dict[str, bytes]  # by name


def read_play(path: Path, today: date) -> Play:
    try:
        written = _File.model_validate(yaml.safe_load(_dated(path.read_text("utf-8-sig"), today)))
        messages = [*written.given, *(m for s in written.scenes for m in (*s.given, *s.steps))]
        names = {*written.pages.values(), *(name for each in messages for name in each.files)}
        files = {name: _content(path.parent / "files" / name, today) for name in names}
    except ValidationError as error:
        raise ConfigError(f"{path}: {Origin().explain(error)}") from None
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise ConfigError(f"{path}: {error}") from None
    for scene in written.scenes:
        if not any(s.needs_action or s.tables or s.hides or s.asks is False for s in scene.steps):
            raise ConfigError(f"{path}: the scene {scene.name} checks nothing")
    pages = {address: files[name] for address, name in written.pages.items()}
    return Play(path.stem, written.agents, written.given, written.scenes, pages, files)


def _content(path: Path, today: date) -> bytes:
    if path.suffix in (".txt", ".md", ".csv", ".html", ".json"):
        return _dated(path.read_text("utf-8"), today).encode()
    return path.read_bytes()


def _dated(text: str, today: date) -> str:
    """`${day+1}` is tomorrow's ISO date and `${year+1}` next year, so that scenes never age."""

    def spelled(found: re.Match[str]) -> str:
        ahead = int(found[2] or 0)
        return str(today.year + ahead if found[1] == "year" else today + timedelta(ahead))

    return _RELATIVE.sub(spelled, text)
