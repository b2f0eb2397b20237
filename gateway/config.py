"""What `channels.yaml` may say. `setup/config_file.py` reads it."""

import os
import re
from collections import Counter
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import ErrorDetails
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from agents.limits import Limits
from agents.models.settings import ModelsSettings
from gateway.channels import SETTINGS_OF_TYPE, TERMINAL, WEB
from gateway.channels.base import ChannelSettings
from gateway.languages import Language
from gateway.telemetry.logs import LogSettings
from tools.mcp.settings import McpServerSettings
from tools.settings import HttpUrl, Settings, suggestion
from tools.tool import VALID_NAME
from tools.web.guard import FetchSettings

BUILT_IN_TOOLS = {
    "fetch_page": "tools.web.toolset:fetch_page",
    "fetch_table": "tools.web.toolset:fetch_table",
    "read_document": "agents.document_tool:read_document",
    "reminders": "tools.reminders:TOOLS",
}
_ADVICE = {
    "string_type": "it must be a text; quote one that holds a colon",
    "path_type": "it must name a file or a folder",
    "list_type": "it must be a list, such as [a, b], or lines that each begin with `- `",
    "model_type": "it must be a mapping of `key: value`",
    "dict_type": "it must be a mapping of `key: value`",
    "missing": "it is required",
    "zoneinfo_str": "unknown time zone; write one such as Asia/Shanghai",
    "string_pattern_mismatch": "use only letters, digits, _ and -",
}


class ConfigError(Exception):
    """The set-up is wrong. The text says where, and the likely fix."""


Place = tuple[str | int, ...]  # the keys and indexes that lead to a value


class Origin:
    """Where a configuration was written, so that a mistake found later can name its line."""

    folder = Path()  # of relative paths

    def where(self, place: Place) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
        return "".join(steps).lstrip(".") or "the file"

    def mistake(self, place: Place, advice: str) -> ConfigError:
        return ConfigError(f"{self.where(place)}: {advice}")

    def explain(self, error: ValidationError, within: Place = ()) -> ConfigError:
        lines = []
        for each in error.errors():
            place = (*within, *each["loc"])
            if each["type"] == "unknown_key":
                place = (*place, each["ctx"]["key"])
            lines.append(f"{self.where(place)}: {self.advice(place, each)}")
        return ConfigError("\n".join(lines))

    def advice(self, place: Place, error: ErrorDetails) -> str:
        said = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        return _ADVICE.get(error["type"], said)


def _channel(given: object) -> object:
    if not isinstance(given, dict):
        return given
    kind = str(given.get("type") or "")
    if kind not in SETTINGS_OF_TYPE:
        problem = f"unknown type {kind}" if kind else "it needs a type"
        raise ValueError(f"{problem}; {suggestion(kind, SETTINGS_OF_TYPE)}")
    entry_point = f"the entry point of type {kind} names {SETTINGS_OF_TYPE[kind]}"
    try:
        settings = resolve_name(SETTINGS_OF_TYPE[kind])
    except (ImportError, AttributeError) as error:
        raise ValueError(f"{entry_point}, which cannot be loaded: {error}") from None
    if not (isinstance(settings, type) and issubclass(settings, ChannelSettings)):
        raise ValueError(f"{entry_point}, which is no class of ChannelSettings")
    return settings.model_validate({"name": kind} | given)


def _handle(handle: str) -> str:
    channel, _, sender = (part.strip() for part in handle.replace("：", ":").partition(":"))
    if not (channel and sender):
        raise ValueError('write it as "channel name:user id"; /whoami in a chat shows it')
    return f"{channel}:{sender}"


def _database_url(url: str) -> str:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    known = parsed and parsed.get_backend_name() in ("sqlite", "postgresql", "postgres")
    if not (parsed and known and parsed.database not in (None, "", ":memory:")):
        raise ValueError("write sqlite:///data/jobgate.db or postgresql://user:password@host/name")
    return url


def _split_names(given: object) -> object:
    """Split names at full-width commas, which YAML does not take for separators."""
    if not isinstance(given, list):
        return given
    parted = (re.split("[,，、;；]", each) if isinstance(each, str) else [each] for each in given)
    names = (each.strip(_AROUND) if isinstance(each, str) else each for p in parted for each in p)
    return [name for name in names if name != ""]


_AROUND = " \u3000\"'“”‘’"
SplitNames = BeforeValidator(_split_names)
Handles = Annotated[list[Annotated[str, AfterValidator(_handle)]], SplitNames]


def _existing(path: Path, info: ValidationInfo) -> Path:
    if not isinstance(info.context, Origin):
        return path
    found = info.context.folder / path.expanduser()
    if not os.path.exists(found):  # noqa: PTH110 - Path.exists raises for a long name
        raise ValueError(f"there is no file or folder {found}")
    if info.context.folder.resolve().is_relative_to(found.resolve()):
        raise ValueError(
            "users could then read the configuration; give the documents a folder of their own"
        )
    return found


def _built_in_tool(name: str) -> str:
    if name not in BUILT_IN_TOOLS:
        own = "`knowledge` gives it that" if name == "search_knowledge" else ""
        raise ValueError(f"{name} is no built-in tool; {own or suggestion(name, BUILT_IN_TOOLS)}")
    return name


def _agent_name(name: str) -> str:
    if not VALID_NAME.fullmatch(name) or name == "auto":
        raise ValueError("use English letters, digits or _, such as office, and not auto")
    return name


OneOrMore = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)


class AgentSettings(Settings):
    """An agent with no Python."""

    name: Annotated[str, AfterValidator(_agent_name)]
    purpose: str = ""
    examples: Annotated[list[str], OneOrMore] = Field(default_factory=list)
    instructions: str = ""
    # With an empty list, it has only the documents that are uploaded in the console.
    knowledge: Annotated[list[Annotated[Path, AfterValidator(_existing)]] | None, OneOrMore] = None
    tools: Annotated[
        list[Annotated[str, AfterValidator(_built_in_tool)]], SplitNames, OneOrMore
    ] = Field(default_factory=list)
    limits: Limits = Limits()
    admins_only: bool = False


def _agent(given: object, info: ValidationInfo) -> object:
    if isinstance(given, dict):
        return AgentSettings.model_validate(given, context=info.context)
    is_module = isinstance(given, str) and not re.match(r"name[:：]|\w+：", given)
    if not (is_module or isinstance(given, AgentSettings)):
        raise ValueError("name a module, or write an agent as `name: ...` and its other keys")
    return given


Agents = list[Annotated[str | AgentSettings, BeforeValidator(_agent)]]


class ServerSettings(Settings):
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8080
    public_url: HttpUrl | None = None  # where users' phones reach it, for links in chats

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


class SiteLimits(Limits):
    """An agent's limits, and the site's own. For each of the latter, 0 turns it off."""

    messages_per_minute: NonNegativeInt = 20
    messages_per_day: NonNegativeInt = 0
    tokens_per_day: NonNegativeInt = 0
    cost_per_day: NonNegativeFloat = 0  # of the whole site
    # How long a bare attachment waits for its question. With 0, no messages are taken together.
    merge_seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 3


class Config(Settings):
    server: ServerSettings = ServerSettings()
    database: Annotated[str, AfterValidator(_database_url), Field(repr=False)] = (
        "sqlite:///data/jobgate.db"
    )
    timezone: ZoneInfo = ZoneInfo("Asia/Shanghai")
    language: Language = "zh"  # of the gateway's own sentences
    models: ModelsSettings = ModelsSettings()
    agents: Annotated[Agents, Field(min_length=1), SplitNames] = Field(default=["agents.jobs"])
    packs: dict[str, dict[str, Any] | None] = Field(default_factory=dict, repr=False)
    admins: Handles = Field(default_factory=list)
    access: Literal["open", "allowlist", "invite"] = "open"
    allowlist: Handles = Field(default_factory=list)
    limits: SiteLimits = SiteLimits()
    fetch: FetchSettings = FetchSettings()
    retention_days: PositiveInt = 14
    logs: LogSettings = LogSettings()
    mcp_servers: list[McpServerSettings] = Field(default_factory=list)
    channels: list[Annotated[ChannelSettings, BeforeValidator(_channel)]] = Field(
        default_factory=list
    )

    _origin: Origin = PrivateAttr(default_factory=Origin)

    @classmethod
    def written_in(cls, origin: Origin, written: object) -> Self:
        try:
            config = cls.model_validate(written, context=origin)
        except ValidationError as error:
            raise origin.explain(error) from None
        config._origin = origin
        return config

    @property
    def origin(self) -> Origin:
        return self._origin

    def uncapped_cost(self) -> str:
        """A warning if `cost_per_day` is set but cannot count some model's calls."""
        billed = [(role, model) for role, model in self.models if model and role != "speech"]
        free = [role for role, model in billed if "price" not in model.model_fields_set]
        if not (self.limits.cost_per_day and free):
            return ""
        return f"limits.cost_per_day counts nothing for the {', '.join(free)} model; set its price"

    @field_validator("channels")
    @classmethod
    def _names_differ(cls, channels: list[ChannelSettings]) -> list[ChannelSettings]:
        names = Counter([TERMINAL, WEB, *(channel.name for channel in channels)])
        if taken := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"the name {taken[0]} is taken; give each channel a name of its own")
        return channels
