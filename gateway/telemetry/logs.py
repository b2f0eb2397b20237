"""The log: a line of text or JSON for each record, with its turn and without secrets."""

import json
import logging
import sys
from contextvars import ContextVar
from typing import Literal

from tools.settings import Settings
from tools.text import shortened, storable, without_url_secrets

turn_id: ContextVar[int | None] = ContextVar("turn_id", default=None)

_OURS = ("gateway", "agents", "tools")
_MIN_SECRET_CHARS = 4
_secrets: set[str] = set()


class LogSettings(Settings):
    level: Literal["debug", "info", "warning", "error"] = "info"
    format: Literal["text", "json"] = "text"


def keep_secret(*secrets: str) -> None:
    _secrets.update(secret for secret in secrets if len(secret) >= _MIN_SECRET_CHARS)


def redacted(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return without_url_secrets(text)


def describe(error: BaseException) -> str:
    """An error in one line that may be stored and shown to the operator."""
    ours = type(error).__module__.startswith(_OURS)
    text = str(error) if ours else f"{type(error).__name__}: {error}".removesuffix(": ")
    return shortened(storable(redacted(text)), 500)


def set_up_logging(settings: LogSettings) -> None:
    """Libraries are heard only from warnings up: below that they print requests."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(as_json=settings.format == "json"))
    level = logging.getLevelNamesMapping()[settings.level.upper()]
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    for package in _OURS:
        logging.getLogger(package).setLevel(level)


class _Formatter(logging.Formatter):
    default_msec_format = "%s.%03d"

    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        when, level, turn = self.formatTime(record), record.levelname.lower(), turn_id.get()
        message = redacted(super().format(record))
        if self._as_json:
            fields = {"time": when, "level": level, "logger": record.name, "turn": turn}
            return json.dumps(fields | {"message": message}, ensure_ascii=False)
        return f"{when} {level:7} {f'turn={turn} ' if turn else ''}{message}"
