"""Trying each part of an installation for real, and naming the fix for each that fails."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from gateway.app import Gateway, open_gateway
from gateway.channels.base import ChannelSettings
from gateway.channels.health import NeedsOperator
from gateway.channels.wechat.ilink.accounts import Accounts
from gateway.config import ConfigError
from gateway.doctor.models import Caveat, check_model
from gateway.engine import refusals
from gateway.packs.clashes import clash
from gateway.packs.loading import load_agents
from gateway.setup.config_file import load_config
from gateway.setup.open_files import raise_limit
from gateway.setup.storage import probe
from gateway.telemetry.logs import describe, redacted
from tools.browser import chromium
from tools.errors import ToolError
from tools.mcp.servers import McpServers
from tools.mcp.settings import McpServerSettings
from tools.store.database import Database, StoreUnavailable

CHECK_SECONDS = 200  # beyond a slow local model's own deadline
MCP_SECONDS = 65


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "failed", "off"]
    detail: str  # of a failure, with its fix


class _Unused(Exception):
    """A part is not set up yet, which is no failure. The text says how to set it up."""


async def examine(path: Path | None) -> AsyncIterator[Finding]:
    try:
        loaded = load_config(path)
        config, agents = loaded.config, load_agents(loaded.config.agents)
    except ConfigError as error:
        yield Finding("configuration", "failed", str(error))
        return
    source = loaded.path if await asyncio.to_thread(loaded.path.exists) else "built-in defaults"
    yield Finding("configuration", "ok", f"{source}; agents: {', '.join(a.name for a in agents)}")
    warnings = {"modules": clash(), "open files": raise_limit(), "cost": config.uncapped_cost()}
    for name, warning in warnings.items():
        if warning:
            yield Finding(name, "warning", warning)
    for line in loaded.skipped:
        what, _, how = line.partition(" is off; ")
        yield Finding(what.removeprefix("the "), "off", how)

    checks: dict[str, Awaitable[str]] = {}
    checks |= {f"{role} model": check_model(role, model) for role, model in config.models if model}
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
            checks |= {f"channel {s.name}": _channel(gateway, s) for s in config.channels}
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
    except _Unused as how:
        return Finding(name, "off", str(how))
    except Caveat as caveat:
        return Finding(name, "warning", str(caveat))
    except (NeedsOperator, ToolError) as error:
        return Finding(name, "failed", redacted(str(error)))
    except Exception as error:
        return Finding(name, "failed", f"{describe(error)}; check its address and the network")


async def _database(database: Database) -> str:
    try:
        await probe(database)
    except StoreUnavailable as error:
        raise ToolError(f"{error}; check the disk's space and the file's permissions") from None
    return "it takes writes, and its schema is current"


async def _channel(gateway: Gateway, settings: ChannelSettings) -> str:
    channel = gateway.channels[settings.name]
    accounts = getattr(channel, "accounts", None)
    if isinstance(accounts, Accounts) and not await accounts.all():
        raise _Unused("it has no account; to add one, run `jobgate login wechat`")
    await channel.check()
    port = channel.port
    if found := await port.database.read(lambda c: refusals.repeated(c, port.name)):
        raise ToolError(str(found))
    if settings.type == "wecom":  # trying its secret would displace a running gateway
        return "the platform answers; a wrong secret shows only once the gateway runs"
    return "the platform accepts its credentials"


async def _mcp(settings: McpServerSettings) -> str:
    servers = McpServers([settings])
    async with servers.connected(MCP_SECONDS):
        (link,) = servers.links
        if link.tools is None:
            fix = "start it, and check its url" if settings.url else "check that its command runs"
            raise ToolError(f"{link.problem or 'no answer'}; {fix}")
        return f"tools: {', '.join(each.name for each in link.tools) or 'none'}"


async def _browser() -> str:
    return f"Chromium {await chromium.check()}"
