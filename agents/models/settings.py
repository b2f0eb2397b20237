"""The `models` section of the configuration, and what each known provider needs."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    field_validator,
)

from tools.settings import HttpUrl, Seconds, Settings
from tools.text import Json

ProviderName = Literal["deepseek", "qwen", "glm", "kimi", "ollama", "llama.cpp", "other"]


@dataclass(frozen=True)
class Provider:
    base_url: str
    needs_key: bool = True
    timeout: float = 60
    first_token_timeout: float = 20
    needs_reasoning: bool = False  # on every assistant message
    fields: Json = field(default_factory=dict)
    fields_with_tools: Json = field(default_factory=dict)
    fields_when_streaming: Json = field(default_factory=dict)


_ON_A_CPU = 170  # seconds; reading even a short prompt can take more than a minute

# Thinking is turned off where that is possible: it makes a chat slow and dear.
PROVIDERS: dict[ProviderName, Provider] = {
    "deepseek": Provider(
        "https://api.deepseek.com", needs_reasoning=True, fields={"thinking": {"type": "disabled"}}
    ),
    "qwen": Provider(
        "https://dashscope.aliyuncs.com/compatible-mode/v1", fields={"enable_thinking": False}
    ),
    "glm": Provider(
        "https://open.bigmodel.cn/api/paas/v4", fields_when_streaming={"tool_stream": True}
    ),
    "kimi": Provider("https://api.moonshot.ai/v1", needs_reasoning=True),
    "ollama": Provider(
        "http://localhost:11434/v1",
        needs_key=False,
        timeout=_ON_A_CPU,
        first_token_timeout=_ON_A_CPU,
        fields={"reasoning_effort": "none"},
    ),
    "llama.cpp": Provider(
        "http://localhost:8080/v1",
        needs_key=False,
        timeout=_ON_A_CPU,
        first_token_timeout=_ON_A_CPU,
        fields_with_tools={"parallel_tool_calls": True},
    ),
    "other": Provider("https://api.openai.com/v1", needs_key=False),
}
_SAME_AS = {
    "api.moonshot.cn": "api.moonshot.ai",
    "api.z.ai": "open.bigmodel.cn",
    "dashscope-intl.aliyuncs.com": "dashscope.aliyuncs.com",
}


class Price(Settings):
    """Per million tokens, in any one currency."""

    input: NonNegativeFloat = 0
    cached: NonNegativeFloat | None = None
    output: NonNegativeFloat = 0

    def of(self, prompt: int, cached: int, completion: int) -> float:
        cached_price = self.input if self.cached is None else self.cached
        total = (prompt - cached) * self.input + cached * cached_price + completion * self.output
        return total / 1e6


class ModelSettings(Settings):
    provider: ProviderName | None = None  # by default, told from `base_url`
    base_url: HttpUrl | None = None
    api_key: SecretStr | None = None
    model: Annotated[str, Field(min_length=1)] = "deepseek-flash"
    extra: dict[str, Any] = Field(default_factory=dict)  # a null removes the provider's own field
    timeout: Seconds | None = None
    first_token_timeout: Seconds | None = None
    retries: NonNegativeInt = 2
    concurrency: PositiveInt = 1000
    price: Price = Price()

    @field_validator("api_key")
    @classmethod
    def _can_be_sent(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[ -~]*", key.get_secret_value()):
            raise ValueError("it holds a Chinese or invisible character; paste the key alone")
        return key and SecretStr(key.get_secret_value().strip().removeprefix("Bearer "))

    @field_validator("base_url")
    @classmethod
    def _without_the_path_of_a_call(cls, url: str | None) -> str | None:
        """Providers' manuals show the whole address, and people paste that."""
        return url and url.removesuffix("/chat/completions")

    @property
    def preset(self) -> Provider:
        if self.provider or not self.base_url:
            return PROVIDERS[self.provider or "deepseek"]
        known = (p for p in PROVIDERS.values() if _host(p.base_url) == _host(self.base_url))
        return next(known, PROVIDERS["other"])

    @property
    def url(self) -> str:
        return self.base_url or self.preset.base_url

    @property
    def seconds(self) -> float:
        return self.timeout or self.preset.timeout

    @property
    def first_token_seconds(self) -> float:
        """Whoever sets only `timeout` does so for a slow model."""
        seconds = self.first_token_timeout or self.timeout or self.preset.first_token_timeout
        return min(seconds, self.seconds)

    def missing(self) -> list[str]:
        """A local server needs no key, but one that is named and empty was meant to be set."""
        unset = self.preset.needs_key if self.api_key is None else not self.api_key
        return ["api_key"] if unset else []


class ModelsSettings(Settings):
    chat: ModelSettings | None = None
    fallback: ModelSettings | None = None
    router: ModelSettings | None = None
    vision: ModelSettings | None = None
    speech: ModelSettings | None = None


def _host(url: str) -> str:
    host = url.split("/")[2].replace("127.0.0.1", "localhost")
    return _SAME_AS.get(host, host)
