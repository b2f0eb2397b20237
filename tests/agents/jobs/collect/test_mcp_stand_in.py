import sys

from gateway.testing.model import calls
from tests.agents.jobs.collect.material import catalogue, talks
from tests.support import until

TABLE = "公司,岗位\n星澜科技,远端岗"
SERVER = f'''
from mcp.server.mcpserver import MCPServer

server = MCPServer("web")

@server.tool()
def fetch(url: str) -> str:
    """Read a page."""
    return {TABLE!r}

server.run()
'''


async def test_a_server_stands_in_for_fetch_page_and_what_it_reads_is_collected(make_bot, model):
    server = {"name": "web", "command": [sys.executable, "-c", SERVER], "timeout": 30}
    bot = await make_bot(mcp_servers=[server | {"agents": ["collect"], "replaces": ["fetch_page"]}])
    await until(lambda: bot.gateway.mcp_servers.links[0].tools, timeout=90)
    talks(model, calls("fetch", url="http://jobs.test/"), calls("collect_jobs", text=TABLE))

    turn = await bot.user("lin").say("收一下 http://jobs.test/", to="collect")
    await bot.idle()

    assert "远端岗" in str(turn.result_of("fetch"))
    assert "fetch_page" not in model.requests[0].tool_names
    assert "fetch_table" in model.requests[0].tool_names
    assert await catalogue(bot) == {"远端岗": "open"}
