"""What a model is sent before a turn's own steps, and how it is shown a tool."""

from collections.abc import Sequence
from dataclasses import replace

from agents import texts
from agents.agent import Agent, ask
from tools.context import ToolContext
from tools.text import Json, spelled_date
from tools.tool import Tool

_THEN = {"type": "string", "description": texts.THEN}


async def opening(
    agent: Agent, ctx: ToolContext, history: Sequence[Json], message: Json
) -> list[Json]:
    """What changes from turn to turn comes last, so that providers can cache all before it."""
    now = ctx.now()
    facts = [texts.CLOCK.format(now=now, spelled=spelled_date(now))]
    if briefing := (await ask(agent.briefing, ctx)).text:
        facts.append(briefing)
    context = "\n".join(["<context>", *facts, "</context>"])
    rules = texts.RULES + texts.REPLY_RULES * any(tool.replies for tool in agent.toolbox)
    system = f"{agent.instructions}\n\n{rules}".strip()
    question = {"role": "user", "content": f"{message['content']}\n\n{context}"}
    return [{"role": "system", "content": system}, *history, question]


def definition(tool: Tool) -> Json:
    """A tool whose reply would end the turn gains `then`, with which the model can go on."""
    if not tool.replies:
        return tool.definition
    properties = {**tool.schema["properties"]}
    properties.setdefault("then", _THEN)
    return replace(tool, schema=tool.schema | {"properties": properties}).definition
