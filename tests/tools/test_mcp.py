import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import unused_port

from agents import Agent
from gateway.config import ConfigError
from gateway.testing.model import calls, calls_together
from gateway.testing.server import FakeServer
from tests.fakes import mcp_server
from tests.support import until
from tools import tool


@tool(idempotent=True)
def local_time() -> str:
    """The time, from us."""
    return "ours"


@tool(idempotent=True)
def count_to(n: int) -> str:
    """Count, here."""
    return "ours"


AGENTS = [Agent("clock", tools=[local_time, count_to]), Agent("other", tools=[local_time])]


def link_of(bot):
    return bot.gateway.mcp_servers.links[0]


async def offered(bot, agent="clock"):
    await bot.user("lin").say("?", to=agent)
    return bot.model.requests[-1].tool_names


@asynccontextmanager
async def http_server(port):
    process = await asyncio.create_subprocess_exec(*mcp_server.COMMAND, str(port))
    try:
        yield
    finally:
        process.kill()
        await process.wait()


async def test_a_real_server_is_used_killed_and_comes_back(make_bot, model, tmp_path):
    pid, gate = tmp_path / "pid", tmp_path / "gate"
    start = f'test -e {gate} && exit 1; echo $$ > {pid}; exec "$0" -m mcp_server_time'
    server = {"name": "time", "command": ["sh", "-c", start, sys.executable]}
    server |= {"agents": ["clock"], "replaces": ["local_time"], "timeout": 30}
    bot = await make_bot(agents=AGENTS, mcp_servers=[server])

    async def asks_the_server():
        await until(lambda: link_of(bot).tools, timeout=90)
        model.script(calls("get_current_time", timezone="Asia/Tokyo"))
        turn = await bot.user("lin").say("几点", to="clock")
        assert turn.result_of("get_current_time")["datetime"].endswith("+09:00")
        assert await offered(bot) == ["count_to", "get_current_time", "convert_time"]

    await asks_the_server()
    assert await offered(bot, "other") == ["local_time"]

    gate.touch()
    os.kill(int(pid.read_text()), signal.SIGKILL)
    await until(lambda: not link_of(bot).tools, timeout=2)  # sooner than any probe
    assert await offered(bot) == ["local_time", "count_to"]

    gate.unlink()
    await asks_the_server()
    await bot.stop()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


async def test_its_tools_pass_our_checks_and_know_the_user(make_bot, model):
    command = mcp_server.COMMAND
    server = {"name": "fake", "command": command, "replaces": ["local_time"], "timeout": 2}
    bot = await make_bot(agents=AGENTS[:1], mcp_servers=[server])
    await until(lambda: link_of(bot).tools, timeout=90)
    lin = bot.user("lin")

    model.script(calls("browser_context"))
    session = await lin.session()
    assert (await lin.say("我是谁")).result_of("browser_context") == {
        "jobgate/user": session.user_id,
        "jobgate/session": session.id,
        "jobgate/channel": "test",
    }

    given = [{"n": "25"}, {"n": 25}, {}, {"n": "x"}, {"n": -1}, {"n": 1}, {"n": 2}]
    model.script(calls_together(*(("fake_count_to", each) for each in given)))
    cut, repeat, missing, wrong, failed, _, fourth = (await lin.say("数")).results_of(
        "fake_count_to"
    )
    assert cut["data"] == {"result": list(range(10))}
    assert "已经用同样的参数" in repeat["error"]
    assert "'n' is a required property" in missing["error"]
    assert "n: 'x' is not of type 'integer'" in wrong["error"]
    assert "only upwards" in failed["error"]
    assert "3 次的上限" in fourth["error"]

    model.script(calls("hang"), calls("die"), calls("local_time"))
    turn = await lin.say("然后")
    assert "已超时" in turn.error_of("hang")
    assert "中断" in turn.error_of("die")
    assert turn.result_of("local_time") == "ours"


async def test_an_http_server_may_start_late_and_restart(make_bot, model, monkeypatch):
    monkeypatch.setattr("tools.mcp.link.back_off", lambda *_, **__: 0.1)
    port = unused_port()
    server = {"name": "fake", "url": f"http://127.0.0.1:{port}/mcp", "replaces": ["count_to"]}
    bot = await make_bot(agents=AGENTS[:1], mcp_servers=[server | {"timeout": 30}])

    async def counted():
        model.script(calls("count_to", n=2), calls("count_to", n=1))
        results = (await bot.user("lin").say("数")).results_of("count_to")
        return results[-1]["data"]

    assert await counted() == "ours"
    for _ in range(2):
        async with http_server(port):
            await until(lambda: link_of(bot).tools, timeout=90)
            assert await counted() == {"result": [0]}
        assert await counted() == "ours"


async def test_a_bad_server_is_tried_with_a_back_off_and_not_for_each_message(make_bot):
    class Broken(FakeServer):
        asked = 0

        def routes(self):
            return [web.route("*", "/mcp", self.refuse)]

        async def refuse(self, _):
            self.asked += 1
            return web.Response(status=530)

    async with Broken() as broken:
        servers = [
            {"name": "bad", "url": f"{broken.url}/mcp"},
            {"name": "no", "command": ["/no/such"]},
        ]
        bot = await make_bot(agents=AGENTS[:1], mcp_servers=servers)
        for _ in range(30):
            assert await offered(bot) == ["local_time", "count_to"]

        assert 0 < broken.asked < 15
        assert all(link.problem for link in bot.gateway.mcp_servers.links)


async def test_a_misspelt_agent_or_tool_stops_the_start(make_bot):
    server = {"name": "s", "command": ["true"], "replaces": ["local_tim"]}

    with pytest.raises(ConfigError, match=r"mcp_servers\[0\].replaces.*did you mean local_time"):
        await make_bot(agents=AGENTS, mcp_servers=[server])
