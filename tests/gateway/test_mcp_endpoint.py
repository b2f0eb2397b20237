import json
import re
from contextlib import asynccontextmanager

import aiohttp
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from agents import Agent
from gateway.people.identity import update_user
from tools import ToolContext, tool
from tools.store.files import Files


@tool(idempotent=True)
async def my_files(ctx: ToolContext, limit: int = 10) -> list[str]:
    """List."""
    return [file.name for file in await ctx.mine(Files).recent(limit)]


@tool
async def make_file(ctx: ToolContext, name: str) -> None:
    """Write."""
    ctx.chat.attach(await ctx.mine(Files).save(name, b"content"))


@tool
async def wipe() -> None:
    """For admins."""


AGENTS = [Agent("files", tools=[my_files, make_file]), Agent("ops", tools=[wipe], admins_only=True)]


async def token_of(person):
    return re.search(r"Bearer (\w+)", (await person.say("/token")).text)[1]


@asynccontextmanager
async def connected(bot, token, mode="auto"):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http:
        transport = streamable_http_client(f"{bot.url}/mcp", http_client=http)
        async with Client(transport, mode=mode) as client:
            yield client


async def status_with(bot, token):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.request("GET", f"{bot.url}/mcp", headers=headers) as response:
        return response.status


def body_of(result):
    return json.loads(result.content[0].text)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_works_as_the_tokens_user_and_no_other(make_bot, mode):
    bot = await make_bot(agents=AGENTS)
    lin, zhou = await token_of(bot.user("lin")), await token_of(bot.user("zhou"))

    async with connected(bot, lin, mode) as client:
        assert [each.name for each in (await client.list_tools()).tools] == [
            "my_files",
            "make_file",
        ]
        made = await client.call_tool("make_file", {"name": "简历.txt"})
        assert body_of(await client.call_tool("my_files", {"limit": "5"}))["data"] == ["简历.txt"]
        assert "缺少必填参数 name" in body_of(await client.call_tool("make_file", {}))["error"]
        assert (await client.call_tool("wipe", {})).is_error
    async with connected(bot, zhou, mode) as client:
        assert body_of(await client.call_tool("my_files", {}))["data"] == []

    path = made.content[1].uri[made.content[1].uri.index("/files/") :]
    async with aiohttp.request("GET", bot.url + path) as response:
        assert await response.read() == b"content"


async def test_a_token_stops_working_when_revoked_replaced_or_its_user_is_blocked(make_bot):
    bot = await make_bot(agents=AGENTS)
    lin = bot.user("lin")
    first, second = await token_of(lin), await token_of(lin)
    assert [await status_with(bot, each) for each in ("", "guess", first, second)] == [
        401,
        401,
        401,
        405,
    ]

    await lin.say("/token revoke")
    assert await status_with(bot, second) == 401

    third, user_id = await token_of(lin), (await lin.session()).user_id
    await bot.database.write(lambda connection: update_user(connection, user_id, blocked=True))
    assert await status_with(bot, third) == 403


async def test_calls_count_against_the_users_rate(make_bot):
    bot = await make_bot(agents=AGENTS, limits={"messages_per_minute": 3})

    async with connected(bot, await token_of(bot.user("lin"))) as client:
        refused = [(await client.call_tool("my_files", {})).is_error for _ in range(3)]

    assert refused == [False, False, True]


async def test_a_reply_gives_its_data_or_else_its_text(shop_bot):
    async with connected(shop_bot, await token_of(shop_bot.user("lin"))) as client:
        listed = {each.name: each for each in (await client.list_tools()).tools}
        status = await client.call_tool("status", {"number": 1})
        found = await client.call_tool("find", {"words": "灯"})

    assert [*listed["status"].input_schema["properties"]] == ["number"]
    assert "confirm_call" in listed
    assert body_of(status) == {"success": True, "data": {"number": 1}}
    assert body_of(found) == {"success": True, "data": "找到 灯"}


async def test_a_call_that_asks_runs_once_on_its_own_users_code(shop_bot, shop):
    lin, zhou = await token_of(shop_bot.user("lin")), await token_of(shop_bot.user("zhou"))

    async def call(token, name, **arguments):
        async with connected(shop_bot, token) as client:
            return body_of(await client.call_tool(name, arguments))

    asked = await call(lin, "refund", number=1)
    assert (asked["success"], asked["question"]) == (False, "退回订单 1，共 10 元？")
    assert not (await call(zhou, "confirm_call", code=asked["code"]))["success"]
    assert shop.refunded == []
    assert (await call(lin, "confirm_call", code=asked["code"]))["data"] == "已退回订单 1"
    assert not (await call(lin, "confirm_call", code=asked["code"]))["success"]
    assert len(shop.refunded) == 1


async def test_tools_for_admins_are_hidden_and_unlisted_ones_only_from_the_model(make_bot, model):
    @tool(admins_only=True)
    async def purge() -> None:
        """For admins."""

    @tool(listed=False)
    async def older() -> None:
        """For older clients."""

    bot = await make_bot(agents=[Agent("a", tools=[purge, older, my_files])])
    await bot.user("lin").say("问")

    async with connected(bot, await token_of(bot.user("lin"))) as client:
        assert [each.name for each in (await client.list_tools()).tools] == ["older", "my_files"]
        assert (await client.call_tool("purge", {})).is_error
    assert model.requests[0].tool_names == ["my_files"]
