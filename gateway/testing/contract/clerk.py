"""The one agent of the channels' tests."""

from agents import Agent, Command
from tools import Choice, Reply, ToolContext, tool
from tools.conversation import MediaKind
from tools.store.files import Files

ODD_LABEL, ODD_SENDS = "C++ [急] <a>", '#7 a&b=c+d "50%" (北京)'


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


async def menu(ctx: ToolContext, text: str) -> Reply:
    choices = [Choice("下一页", "/pick next"), Choice(ODD_LABEL, f"/pick {ODD_SENDS}")]
    return Reply(text or "which?", choices)


async def pick(ctx: ToolContext, picked: str) -> str:
    return f"picked {picked.encode().hex()} for {ctx.user.id}"


async def shred(ctx: ToolContext, what: str) -> str:
    ctx.confirm(f"shred {what}?")
    return f"shredded {what}"


clerk = Agent(
    name="clerk",
    tools=[hand_out, confide],
    commands=[Command(each.__name__, "For the tests.", each) for each in (menu, pick, shred)],
)
