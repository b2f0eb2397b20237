"""The files that `jobgate init` writes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import yaml
from pydantic import ValidationError

from agents.models.settings import ModelSettings
from gateway.channels import SETTINGS_OF_TYPE
from gateway.config import ConfigError
from gateway.setup.config_file import load_config, set_variables

Ask = Callable[[str], str]

_HEADER = "# jobgate's configuration. Each ${NAME} is read from the environment or from .env.\n"
_BY_QR_CODE = ("feishu", "wechat")


@dataclass
class Choices:
    provider: str
    access: str = "open"
    models: dict[str, Any] = field(default_factory=dict)
    channels: list[dict[str, str]] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)

    def choose_model(self, url: str | None, name: str | None, key: str | None, ask: Ask) -> None:
        if self.provider == "none":
            return
        url = url or (ask("The provider's base URL") if self.provider == "other" else None)
        name = name or (None if self.provider == "deepseek" else ask("The model's name"))
        for flag, answer in (("--base-url", url), ("--model", name)):
            if answer == "":
                raise ConfigError(f"provider {self.provider} needs {flag}")
        try:
            settings = ModelSettings.model_validate(
                {"provider": self.provider, "base_url": url, "model": name}
            )
        except ValidationError:
            raise ConfigError("the base URL must start with http:// or https://") from None
        chat = {"provider": self.provider, "base_url": settings.url, "model": settings.model}
        if key or settings.missing() or self.provider == "other":
            variable = f"{'DEEPSEEK' if self.provider == 'deepseek' else 'MODEL'}_API_KEY"
            self.variables |= {variable: key} if key else {}
            chat["api_key"] = self._variable(variable, ask)
        reads_images = settings.model == "deepseek-flash"
        self.models = {"chat": chat} | ({"vision": dict(chat)} if reads_images else {})

    def add_channel(self, kind: str, ask: Ask) -> None:
        unset = resolve_name(SETTINGS_OF_TYPE[kind])(type=kind, name=kind).missing()
        credentials = {key: self._variable(f"{kind}_{key}".upper(), ask) for key in unset}
        self.channels.append({"type": kind, "name": kind, **credentials})

    def _variable(self, name: str, ask: Ask) -> str:
        if name not in self.variables:
            self.variables[name] = ask(f"{name} (Enter leaves it for later)")
        return f"${{{name}}}"


def write(choices: Choices, path: Path) -> list[str]:
    """Returns what to tell the operator. What .env already holds is kept."""
    content = {
        "server": {"host": "127.0.0.1", "port": 8080},
        "database": "sqlite:///data/jobgate.db",
        "models": choices.models,
        "admins": [],
        "access": choices.access,
        "channels": choices.channels,
    }
    env_file = path.with_name(".env")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        set_variables(env_file, choices.variables)
        path.write_text(
            _HEADER + yaml.safe_dump(content, sort_keys=False, allow_unicode=True), "utf-8"
        )
    except OSError as error:
        raise ConfigError(f"cannot write {error.filename}: {error.strerror}") from None
    except UnicodeError:
        raise ConfigError(f"{env_file} is not UTF-8; save it as UTF-8") from None
    loaded = load_config(path)
    ready = {channel.type for channel in loaded.config.channels} - {"wechat"}
    to_log_in = [
        c["type"] for c in choices.channels if c["type"] in _BY_QR_CODE and c["type"] not in ready
    ]
    steps = [*(f"login {kind}" for kind in to_log_in), "doctor", "serve"]
    where = "" if path == Path("channels.yaml") else f" --config {path}"
    return [
        f"Wrote {path} and {env_file}.",
        *loaded.skipped,
        "Next:",
        *(f"  jobgate {step}{where}" for step in steps),
    ]
