"""What an agent says when it has no model to ask."""

from agents import texts
from agents.agent import Agent, ask
from agents.models.wire import Failure
from tools.context import ToolContext
from tools.reply import Reply
from tools.store.notes import Note, Notes

_TOLD_ON = Note("told_of_no_model", str)


async def without_model(agent: Agent, ctx: ToolContext, failure: Failure) -> Reply:
    """The agent's offline answer, and why. That no model is configured is said once a day."""
    found, notice = await ask(agent.offline, ctx), texts.MODEL_FAILURES[failure]
    text = found.text
    if failure == "unset" and agent.offline:
        text = text or texts.NOT_UNDERSTOOD
        notice = "" if await _was_told_today(ctx) else notice
    return Reply(f"{text}\n\n{notice}".strip(), found.choices)


async def _was_told_today(ctx: ToolContext) -> bool:
    notes, today = ctx.mine(Notes), ctx.now().date().isoformat()
    if await notes.get(_TOLD_ON) == today:
        return True
    await notes.put(_TOLD_ON, today)
    return False
