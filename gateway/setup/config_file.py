"""Reading `channels.yaml`.

Variables are filled in, a mistake is reported with its line, and a model or a channel that has no
credentials is left out.
"""

import codecs
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

import yaml
from dotenv import dotenv_values, set_key
from pydantic_core import ErrorDetails
from sqlalchemy import make_url

from gateway.channels.base import ChannelSettings
from gateway.config import Config, ConfigError, Origin, Place
from gateway.setup.typing_slips import as_meant, hint
from gateway.telemetry.logs import keep_secret
from tools.settings import Settings, secrets_in

DEFAULT_PATH = Path("channels.yaml")

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


@dataclass(frozen=True)
class Loaded:
    config: Config
    path: Path  # it need not exist
    skipped: list[str]  # a line for each section whose credentials are unset
    off: list[ChannelSettings] = field(default_factory=list)  # the channels among those


def load_config(given: Path | None) -> Loaded:
    """Relative paths in the file, `.env` and the modules of agents are found beside it."""
    path = given or DEFAULT_PATH
    source, written = _read(path, required=given is not None)
    config = Config.written_in(source, written)
    keep_secret(*secrets_in(config), make_url(config.database).password or "")
    if str(source.folder) not in sys.path:
        sys.path.append(str(source.folder))
    off = [channel for channel in config.channels if channel.missing()]
    config, skipped = _without_unset(config, source)
    database = _anchored(config.database, source.folder)
    return Loaded(config.model_copy(update={"database": database}), path, skipped, off)


def set_variables(env_file: Path, variables: Mapping[str, str]) -> None:
    """Write them to `.env`, which only its owner may read.

    An empty value adds a line to fill in later, and never replaces an existing one.
    """
    env_file = env_file.resolve()  # in the Docker image it is a link into the volume
    env_file.touch(mode=0o600)
    env_file.write_text(_text_of(env_file), "utf-8")
    env_file.chmod(0o600)
    known = dotenv_values(env_file)
    for name, value in variables.items():
        if value or name not in known:
            set_key(env_file, name, value)


def _read(path: Path, *, required: bool) -> tuple["_Source", object]:
    try:
        text = _text_of(path) if required or path.exists() else ""
        variables = _variables(path.resolve().with_name(".env"))
        source = _Source(path, text, yaml.compose(text, yaml.SafeLoader), variables)
        source.refuse_repeated_keys(source.root)
        return source, source.filled(yaml.safe_load(text) or {}, ())
    except OSError as error:
        raise ConfigError(f"cannot read {error.filename}: {error.strerror}") from None
    except (UnicodeError, yaml.reader.ReaderError):
        raise ConfigError(f"{path} or the .env beside it is not UTF-8; save it as UTF-8") from None
    except yaml.MarkedYAMLError as error:
        raise ConfigError(_syntax_mistake(path, text, error)) from None
    except ValueError as error:  # a value that looks like a date but is not one
        raise ConfigError(f"{path}: not valid YAML ({error}); quote the value") from None
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply") from None


def _text_of(path: Path) -> str:
    """PowerShell's `>>` writes UTF-16."""
    content = path.read_bytes()
    text = content.decode("utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    if "\0" in text:  # UTF-16 added to UTF-8
        raise UnicodeError
    return text.replace("\r\n", "\n")


def _variables(env_file: Path) -> dict[str, str]:
    """Those of `.env`, overridden by the environment's.

    Empty ones are ignored, since Docker Compose exports even the lines that are not filled in.
    """
    text = _text_of(env_file) if env_file.is_file() else ""
    pairs = (*dotenv_values(stream=StringIO(text), interpolate=False).items(), *os.environ.items())
    return {name: as_meant(value) for name, value in pairs if value}


@dataclass
class _Source(Origin):
    path: Path
    text: str
    root: yaml.Node | None
    variables: Mapping[str, str]
    unset: dict[Place, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.folder = self.path.resolve().parent

    def filled(self, value: object, place: Place) -> object:
        """Variables are filled in after parsing, so that no secret is read as YAML."""
        if isinstance(value, dict):
            return {key: self.filled(item, (*place, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self.filled(item, (*place, index)) for index, item in enumerate(value)]
        if not isinstance(value, str):
            return value

        def lookup(found: re.Match[str]) -> str:
            if not (text := self.variables.get(found[1]) or found[2]):
                self.unset[place] = found[1]
            return text or ""

        return _VARIABLE.sub(lookup, as_meant(value))

    def refuse_repeated_keys(self, node: yaml.Node | None) -> None:
        """YAML would keep the last and silently drop the other."""
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self.refuse_repeated_keys(item)
        elif isinstance(node, yaml.MappingNode):
            seen = []
            for key, item in node.value:
                if key.value in seen:
                    where = f"{self.path}:{key.start_mark.line + 1}"
                    raise ConfigError(f"{where}: {key.value} is given twice; merge the two")
                seen.append(key.value)
                self.refuse_repeated_keys(item)

    def where(self, place: Place) -> str:
        return f"{self.path}:{self._line(place)}: {super().where(place)}"

    def advice(self, place: Place, error: ErrorDetails) -> str:
        if place in self.unset:
            return f"{self.unset[place]} is not set; add it to .env"
        return super().advice(place, error) + _hint(self.text, self._line(place))

    def how_to_turn_on(self, what: str, place: Place, section: Settings) -> str:
        by_file: dict[str, list[str]] = {".env": [], str(self.path): []}
        for key in section.missing():
            variable = self.unset.get((*place, key))
            by_file[".env" if variable else str(self.path)].append(variable or key)
        steps = [f"{', '.join(names)} in {file}" for file, names in by_file.items() if names]
        return f"{what} is off; to turn it on, set {' and '.join(steps)}"

    def _line(self, place: Place) -> int:
        node, line = self.root, 0
        for step in place:
            if isinstance(node, yaml.MappingNode):
                pairs = [(key, item) for key, item in node.value if key.value == str(step)]
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                pairs = [(node.value[step], node.value[step])]
            else:
                break
            if not pairs:
                break
            line, node = pairs[0][0].start_mark.line, pairs[0][1]
        return line + 1


def _without_unset(config: Config, source: _Source) -> tuple[Config, list[str]]:
    models = {role: model for role, model in config.models if model and model.missing()}
    skipped = [
        source.how_to_turn_on(f"the {role} model", ("models", role), model)
        for role, model in models.items()
    ] + [
        source.how_to_turn_on(f"channel {channel.name}", ("channels", index), channel)
        for index, channel in enumerate(config.channels)
        if channel.missing()
    ]
    remaining = {
        "models": config.models.model_copy(update=dict.fromkeys(models)),
        "channels": [channel for channel in config.channels if not channel.missing()],
    }
    return config.model_copy(update=remaining), skipped


def _anchored(database: str, folder: Path) -> str:
    url = make_url(database)
    if url.get_backend_name() != "sqlite":
        return database
    path = folder / Path(url.database or "").expanduser()
    return url.set(database=str(path)).render_as_string()


def _hint(text: str, *lines: int) -> str:
    return next(filter(None, (hint("".join(text.split("\n")[n - 1 : n])) for n in lines)), "")


def _syntax_mistake(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    """The message does not quote the line, which may hold a secret."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    advice = 'indent with spaces, put a space after ":", and quote a value such as "${NAME}"'
    begun = error.context_mark.line + 1 if error.context_mark else line - 1
    return f"{path}:{line}: not valid YAML ({error.problem}); {advice}{_hint(text, line, begun)}"
