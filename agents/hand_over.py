"""`hand_over`, by which an agent passes a message, or the rest of it, to another in one turn."""

from collections.abc import Sequence

from agents import texts
from agents.agent import Agent
from agents.history import Journal
from tools.context import ToolContext
from tools.errors import ToolError
from tools.reply import Reply
from tools.signature import Arguments, refuse_arguments
from tools.tool import Options, Tool

NAME = "hand_over"
MAX_AGENTS = 3  # in a turn


def hand_over_tools(journal: Journal, colleagues: Sequence[Agent]) -> list[Tool]:
    """The tool, unless the turn has had its most agents. No agent takes part twice."""
    others = {each.name: each for each in colleagues if each.name not in journal.taken_over_by}
    if not others or len(journal.taken_over_by) + 1 >= MAX_AGENTS:
        return []

    def parse(given: Arguments) -> Arguments:
        agent, request = given.get("agent"), given.get("request")
        if not (isinstance(agent, str) and agent in others):
            refuse_arguments([texts.NO_SUCH_COLLEAGUE.format(names="、".join(others))])
        if not (isinstance(request, str) and request.strip()):
            refuse_arguments([texts.NO_REQUEST])
        return {"agent": agent, "request": request}

    async def invoke(_: ToolContext, arguments: Arguments) -> Reply:
        if len({*journal.handed, arguments["agent"]}) >= MAX_AGENTS:
            raise ToolError(texts.TOO_MANY_AGENTS)
        requests = journal.handed.setdefault(arguments["agent"], [])
        if arguments["request"] not in requests:  # a resumed call has added it already
            requests.append(arguments["request"])
        return Reply("")

    listed = "\n".join(f"{name}：{each.purpose}" for name, each in others.items())
    properties = {
        "agent": {"type": "string", "enum": [*others]},
        "request": {"type": "string", "description": texts.HAND_OVER_REQUEST},
    }
    schema = {"type": "object", "properties": properties, "required": [*properties]}
    options = Options(idempotent=True, writes=False, max_calls=MAX_AGENTS)
    return [Tool(NAME, texts.HAND_OVER.format(agents=listed), schema, parse, invoke, options)]
