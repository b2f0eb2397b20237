"""Answering one MCP request. A call passes the checks that a model's call does."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import httpx
from aiohttp import web
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from sqlalchemy import Connection

from agents.agent import Agent
from agents.history import StoredCall
from agents.models.wire import ToolCall
from gateway import texts
from gateway.app import Gateway
from gateway.engine.turn_chat import TurnChat
from gateway.http import mcp_confirmation as confirmation
from gateway.people import rate
from gateway.people.file_links import link_to
from gateway.people.identity import session_of
from gateway.people.mcp_tokens import PATH, Bearer
from gateway.people.usage import quota_reached, record_usage
from gateway.telemetry.trace import Trace, current_trace
from tools.context import ToolContext
from tools.conversation import Attachment, ChannelInfo, Message, Session
from tools.errors import ToolError
from tools.result import ToolResult
from tools.store.database import T
from tools.store.owned import Rows
from tools.text import compact_json
from tools.tool import Tool


async def answer(gateway: Gateway, bearer: Bearer, request: web.Request) -> web.Response:
    """The SDK serves ASGI, so the request is handed over in memory, to a server for this user."""
    tools = _UsersTools(gateway, bearer)
    server: Server[Any] = Server("jobgate", on_list_tools=tools.listing, on_call_tool=tools.call)
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    headers = [pair for pair in request.raw_headers if pair[0].lower() != b"transfer-encoding"]
    inner = httpx.Request(
        "POST", f"http://jobgate{PATH}", headers=headers, content=await request.read()
    )
    async with manager.run():
        served = await httpx.ASGITransport(manager.handle_request).handle_async_request(inner)
        body = await served.aread()
    kept = {name: value for name, value in served.headers.items() if name != "content-length"}
    return web.Response(status=served.status_code, headers=kept, body=body)


@dataclass(frozen=True)
class _UsersTools:
    gateway: Gateway
    bearer: Bearer

    async def listing(self, *_: object) -> types.ListToolsResult:
        """`confirm_call` is listed if some tool returns a `Reply`, or a question is open."""
        available = [tool for tool, _ in self._available().values()]
        tools = {tool.name: _described(tool) for tool in available}
        if any(tool.replies for tool in available) or await self._write(confirmation.is_open):
            tools.setdefault(confirmation.TOOL, confirmation.described())
        return types.ListToolsResult(tools=[*tools.values()])

    async def call(self, _: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        gateway, user = self.gateway, self.bearer.standing.user
        chat = TurnChat(gateway.database, gateway.channels, user, "mcp")
        try:
            result = await self._run(params, chat)
        except ToolError as error:
            result = ToolResult.failure(str(error))
        content: list[types.ContentBlock] = [types.TextContent(text=result.content)]
        for file in chat.attached:
            content.append(await self._link(file))
        return types.CallToolResult(content=content, is_error=not result.success)

    async def _run(self, params: types.CallToolRequestParams, chat: TurnChat) -> ToolResult:
        gateway, session = self.gateway, self.bearer.session
        stored = await self._call_meant(params)
        if stored.call.name not in self._available():
            raise ToolError(texts.UNKNOWN_TOOL.format(names=texts.AND.join(self._available())))
        tool, agent = self._available()[stored.call.name]
        trace = await gateway.database.write(self._admit)
        current_trace.set(trace)
        where = Session(session.id), ChannelInfo("mcp", "mcp"), Message(stored.call.id, "")
        ctx = ToolContext(chat.user, *where, chat, gateway.database, gateway.services)
        result = await gateway.controller.call_once(agent, ctx, stored.call, stored.questions)
        if trace.usage.total:
            await gateway.database.write(
                lambda c: record_usage(c, gateway.config, session, agent.name, trace.usage)
            )
        if result.question:
            return await self._write(
                partial(confirmation.ask, stored=stored.asking(result.question))
            )
        if reply := result.reply:
            data, options = reply.text if reply.data is None else reply.data, tool.options
            return ToolResult.of(data, max_items=options.max_items, max_chars=options.max_chars)
        return result

    async def _call_meant(self, params: types.CallToolRequestParams) -> StoredCall:
        """The one asked for, or the one that a confirmation's code stands for."""
        arguments = params.arguments or {}
        if params.name == confirmation.TOOL and params.name not in self._available():
            return await self._write(partial(confirmation.take, code=str(arguments.get("code"))))
        return StoredCall("", ToolCall(secrets.token_hex(8), params.name, compact_json(arguments)))

    async def _write(self, work: Callable[[Rows], T]) -> T:
        user_id = self.bearer.session.user_id
        return await self.gateway.database.write(lambda c: work(Rows(c, user_id)))

    async def _link(self, file: Attachment) -> types.ResourceLink:
        path = await self._write(lambda rows: link_to(rows, file.id))
        return types.ResourceLink(name=file.name, uri=self.gateway.config.server.url + path)

    def _admit(self, connection: Connection) -> Trace:
        config, session = self.gateway.config, session_of(connection, self.bearer.session.id)
        if not rate.within_rate(session, limit := config.limits.messages_per_minute):
            raise ToolError(texts.TOO_FAST.format(limit=limit))
        rate.count_message(connection, session, limit)
        return Trace(quota=quota_reached(connection, config, session.user_id))

    def _available(self) -> dict[str, tuple[Tool, Agent]]:
        """Where two agents have a tool of one name, the first has it."""
        available: dict[str, tuple[Tool, Agent]] = {}
        user = self.bearer.standing.user
        for agent in self.gateway.roster.agents_for(user).values():
            for tool in agent.tools_for(user):
                available.setdefault(tool.name, (tool, agent))
        return available


def _described(tool: Tool) -> types.Tool:
    options = tool.options
    hints = types.ToolAnnotations(
        read_only_hint=not options.writes, idempotent_hint=options.idempotent
    )
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints
    )
