"""A question that a tool or a command puts to the model by itself, apart from the conversation."""

import asyncio

from agents.jobs.resources import prompt
from agents.models.client import Models
from agents.models.wire import ModelError, ModelRequest
from tools import ToolContext
from tools.text import Json

SECONDS = 50  # a command has 60


async def ask_aside(ctx: ToolContext, name: str, *turns: str, json: bool = False) -> str:
    """The answer under `prompts/NAME.md`, or nothing if the model fails.

    turns: the user's and the model's messages in alternation, with the user's first and last.
    """
    messages: list[Json] = [{"role": "system", "content": prompt(name)}]
    for place, content in enumerate(turns):
        messages.append({"role": "assistant" if place % 2 else "user", "content": content})
    try:
        async with asyncio.timeout(SECONDS):
            reply = await ctx.shared(Models).complete(ModelRequest(messages, json=json))
    except (ModelError, TimeoutError):
        return ""
    return reply.text.strip()
