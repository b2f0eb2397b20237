"""The one agent of the channels' tests. It hands out files, and answers in private if asked."""

from agents import Agent
from tools import ToolContext, tool
from tools.conversation import MediaKind
from tools.store.files import Files


@tool
async def hand_out(ctx: ToolContext, name: str, content: str, kind: MediaKind = "file") -> str:
    """Send the user a file."""
    ctx.chat.attach(await ctx.mine(Files).save(name, content.encode(), kind))
    return "attached"


@tool
async def confide(ctx: ToolContext) -> str:
    """Answer in the direct chat."""
    if ctx.session.is_group:
        ctx.chat.move_to_direct()
    return "private"


clerk = Agent(name="clerk", tools=[hand_out, confide])
