"""Trying each part of an installation for real, and naming the fix for each that fails."""

import asyncio
import io
import wave
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import segno

from agents.models.client import Models
from agents.models.settings import ModelSettings, ModelsSettings
from agents.models.wire import ModelError, ModelRequest, image_part
from gateway.app import open_gateway
from gateway.channels.base import Channel
from gateway.channels.health import NeedsOperator
from gateway.config import ConfigError
from gateway.packs.clashes import clash
from gateway.packs.loading import load_agents
from gateway.setup.config_file import load_config
from gateway.setup.storage import probe
from gateway.telemetry.logs import describe, redacted
from tools import tool
from tools.browser import chromium
from tools.errors import ToolError
from tools.mcp.servers import McpServers
from tools.mcp.settings import McpServerSettings
from tools.store.database import Database, StoreUnavailable
from tools.tool import collect_tools

CHECK_SECONDS = 200  # beyond a slow local model's own deadline
MCP_SECONDS = 65

_MODEL_FIXES = {
    "credentials": "set a valid api_key",
    "balance": "top up the account at the provider",
    "rejected": "check the model's name, base_url, and that it supports this kind of request",
    "unavailable": "check base_url, and that this machine can reach it",
    "moderation": "try another model",
}


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "failed", "off"]
    detail: str  # of a failure, with its fix


class _Failed(Exception):
    """The text names the cause and the fix."""


async def examine(path: Path | None) -> AsyncIterator[Finding]:
    try:
        loaded = load_config(path)
        config, agents = loaded.config, load_agents(loaded.config.agents)
    except ConfigError as error:
        yield Finding("configuration", "failed", str(error))
        return
    source = loaded.path if await asyncio.to_thread(loaded.path.exists) else "built-in defaults"
    yield Finding("configuration", "ok", f"{source}; agents: {', '.join(a.name for a in agents)}")
    if problem := clash():
        yield Finding("modules", "warning", problem)
    for line in loaded.skipped:
        what, _, how = line.partition(" is off; ")
        yield Finding(what.removeprefix("the "), "off", how)

    checks: dict[str, Awaitable[str]] = {}
    checks |= {f"{role} model": _model(role, model) for role, model in config.models if model}
    checks |= {f"MCP server {server.name}": _mcp(server) for server in config.mcp_servers}
    async with AsyncExitStack() as stack:
        try:
            gateway = await stack.enter_async_context(open_gateway(config, agents, config.channels))
        except ConfigError as error:
            where, _, cause = str(error).partition(": ")
            where, cause = (where, cause) if where.isalpha() else ("configuration", str(error))
            yield Finding(where, "failed", f"{cause}; correct it, so that channels can be checked")
        else:
            checks = {"database": _database(gateway.database), **checks}
            checks |= {f"channel {n}": _channel(each) for n, each in gateway.channels.items()}
            for pack in gateway.packs:
                checks |= {f"{pack.name} {n}": c(gateway.services) for n, c in pack.checks.items()}
        if find_spec("playwright"):
            checks["browser"] = _browser()
        else:
            yield Finding("browser", "off", "for pages that need JavaScript, install '.[browser]'")
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(_finding(name, check)) for name, check in checks.items()]
    for task in tasks:
        yield task.result()


async def _finding(name: str, check: Awaitable[str]) -> Finding:
    try:
        async with asyncio.timeout(CHECK_SECONDS):
            return Finding(name, "ok", await check)
    except (_Failed, NeedsOperator, ToolError) as error:
        return Finding(name, "failed", redacted(str(error)))
    except Exception as error:
        return Finding(name, "failed", f"{describe(error)}; check its address and the network")


async def _database(database: Database) -> str:
    try:
        await probe(database)
    except StoreUnavailable as error:
        raise _Failed(f"{error}; check the disk's space and the file's permissions") from None
    return "it takes writes, and its schema is current"


async def _channel(channel: Channel) -> str:
    await channel.check()
    return "the platform accepts its credentials"


@tool
def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


async def _model(role: str, settings: ModelSettings) -> str:
    alone = settings.model_copy(update={"retries": 0})
    models = Models(ModelsSettings(chat=alone, speech=alone))
    try:
        if role == "speech":
            await models.transcribe(_silence())
        elif role == "vision":
            question = [
                {"type": "text", "text": "What is this, in a word?"},
                image_part(_picture()),
            ]
            await models.complete(ModelRequest([{"role": "user", "content": question}]))
        elif role == "router":
            await models.complete(ModelRequest([{"role": "user", "content": "Say OK."}]))
        else:
            await _call_a_tool(models)
            return f"{settings.model} called a tool and answered from it"
    except ModelError as error:
        raise _Failed(f"{error}; under models.{role}, {_MODEL_FIXES[error.kind]}") from None
    finally:
        await models.close()
    return f"{settings.model} answered"


async def _call_a_tool(models: Models) -> None:
    offered = [each.definition for each in collect_tools([multiply])]
    asked = {"role": "user", "content": "Use the multiply tool to work out 1234 times 5678."}
    reply = await models.complete(ModelRequest([asked], offered))
    if not reply.calls:
        fix = "choose a model that supports tools (llama.cpp needs --jinja)"
        raise _Failed(f"the model answered without calling the tool; {fix}")
    result = {"role": "tool", "content": str(multiply(1234, 5678))}
    results = [result | {"tool_call_id": call.id} for call in reply.calls]
    await models.complete(ModelRequest([asked, reply.for_history(), *results], offered))


async def _mcp(settings: McpServerSettings) -> str:
    servers = McpServers([settings])
    async with servers.connected(MCP_SECONDS):
        (link,) = servers.links
        if link.tools is None:
            fix = "start it, and check its url" if settings.url else "check that its command runs"
            raise _Failed(f"{link.problem or 'no answer'}; {fix}")
        return f"tools: {', '.join(each.name for each in link.tools) or 'none'}"


async def _browser() -> str:
    return f"Chromium {await chromium.check()}"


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
