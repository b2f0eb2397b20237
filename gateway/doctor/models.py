"""Trying a model as the gateway will use it."""

import io
import wave
from contextlib import suppress

import aiohttp
import segno

from agents.models.client import Models
from agents.models.settings import PROVIDERS, ModelSettings, ModelsSettings
from agents.models.wire import ModelError, ModelRequest, image_part
from agents.router import MAX_TOKENS
from tools import tool
from tools.errors import ToolError
from tools.tool import collect_tools

MIN_CONTEXT = 16_000  # tokens, for an agent's prompt, its tools and some history

_FIXES = {
    "credentials": "set a valid api_key",
    "balance": "top up the account at the provider",
    "rejected": "check the model's name, base_url, and that it supports this kind of request",
    "unavailable": "check base_url, and that this machine can reach it",
    "moderation": "try another model",
}


class Caveat(Exception):
    """It works, but not well. The text names the fix."""


@tool
def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


async def check_model(role: str, settings: ModelSettings) -> str:
    alone = settings.model_copy(update={"retries": 0, "first_token_timeout": settings.seconds})
    models = Models(ModelsSettings(chat=alone, speech=alone))
    try:
        found = f"{settings.model} {await _try(role, models)}"
    except ModelError as error:
        raise ToolError(f"{error}; under models.{role}, {_FIXES[error.kind]}") from None
    finally:
        await models.close()
    if adapted := models.adapted_fields("chat"):
        found += f", once {', '.join(adapted)} had been adapted to it"
    if role != "speech" and (caveat := _thinking(settings) or await _short_context(settings)):
        raise Caveat(f"{found}, but {caveat}")
    return found


async def _try(role: str, models: Models) -> str:
    if role == "speech":
        await models.transcribe(_silence())
    elif role == "vision":
        question = [{"type": "text", "text": "What is this, in a word?"}, image_part(_picture())]
        await models.complete(ModelRequest([{"role": "user", "content": question}]))
    elif role == "router":
        asked = [{"role": "user", "content": "Say OK."}]
        await models.complete(ModelRequest(asked, max_tokens=MAX_TOKENS))
    else:
        await _call_a_tool(models)
        return "called a tool and answered from it"
    return "answered"


async def _call_a_tool(models: Models) -> None:
    """One request is streamed and the other is not, since channels use both kinds."""
    offered = [each.definition for each in collect_tools([multiply])]
    asked = {"role": "user", "content": "Use the multiply tool to work out 1234 times 5678."}
    reply = await models.complete(ModelRequest([asked], offered, watcher=lambda _: None))
    if not reply.calls:
        fix = "choose a model that supports tools (llama.cpp needs --jinja)"
        raise ToolError(f"the model answered without calling the tool; {fix}")
    result = {"role": "tool", "content": str(multiply(1234, 5678))}
    results = [result | {"tool_call_id": call.id} for call in reply.calls]
    await models.complete(ModelRequest([asked, reply.for_history(), *results], offered))


def _thinking(settings: ModelSettings) -> str:
    is_glm = settings.preset is PROVIDERS["glm"] or settings.model.lower().startswith("glm")
    if not is_glm or "thinking" in settings.extra:
        return ""
    return (
        "GLM thinks before each answer by default, which is slow and dear; "
        "set extra: {thinking: {type: disabled}}"
    )


async def _short_context(settings: ModelSettings) -> str:
    if settings.preset is not PROVIDERS["ollama"] and ":11434" not in settings.url:
        return ""
    tokens = await _context_of_ollama(settings)
    if tokens and tokens >= MIN_CONTEXT:
        return ""
    return (
        f"Ollama's context is {f'{tokens} tokens' if tokens else '4096 tokens (4k) by default'}, "
        "and it cuts a longer prompt in silence; start it with OLLAMA_CONTEXT_LENGTH=32768"
    )


async def _context_of_ollama(settings: ModelSettings) -> int | None:
    """The context length of the model that the check has just loaded, if Ollama reports it."""
    url = f"{settings.url.removesuffix('/v1')}/api/ps"
    names = settings.model, f"{settings.model}:latest"
    with suppress(aiohttp.ClientError, TimeoutError, ValueError, TypeError, KeyError):
        async with aiohttp.request("GET", url, timeout=aiohttp.ClientTimeout(5)) as response:
            for loaded in (await response.json())["models"]:
                if loaded["name"] in names:
                    return int(loaded["context_length"])
    return None


def _picture() -> bytes:
    buffer = io.BytesIO()
    segno.make_qr("jobgate").save(buffer, kind="png", scale=4)
    return buffer.getvalue()


def _silence() -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(bytes(32000))
    return buffer.getvalue()
