"""The base of every section of the configuration."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, model_validator
from pydantic_core import PydanticCustomError


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        """A key with nothing after it counts as absent."""
        if not isinstance(given, dict):
            return given
        for key in given.keys() - cls.model_fields.keys():
            context = {"key": key, "advice": suggestion(str(key), cls.model_fields)}
            raise PydanticCustomError("unknown_key", "unknown key; {advice}", context)
        return {key: value for key, value in given.items() if value is not None}

    def missing(self) -> list[str]:
        """The credentials that are unset. A section that misses any is skipped at the start."""
        return []


def secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, BaseModel | dict):
        yield from secrets_in(list(dict(value).values()))
    elif isinstance(value, list):
        for item in value:
            yield from secrets_in(item)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    options = list(known)
    close = get_close_matches(wrong.lower(), options, n=1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(options)}"


def _http_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must be an address that starts with http:// or https://")
    return url.rstrip("/")


HttpUrl = Annotated[str, AfterValidator(_http_url)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
