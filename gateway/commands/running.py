"""Running a command or a timer's action, neither of which needs the router or a model."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from agents.history import StoredCall
from agents.models.wire import ToolCall
from gateway import texts
from gateway.commands.conversation import unknown_command
from gateway.engine.claimed import Result, Turn
from gateway.engine.confirmation import Question
from gateway.packs.roster import Roster
from tools.context import ToolContext
from tools.errors import ToolError, Unconfirmed
from tools.reply import Reply, Secret, as_reply
from tools.text import Json

COMMAND_SECONDS = 60


async def run_command(
    turn: Turn, ctx: ToolContext, name: str, argument: str, agreed: Sequence[str] = ()
) -> Result:
    roster = ctx.shared(Roster)
    commands = roster.commands_for(ctx.user)
    if name not in commands:
        return Result("answered", unknown_command(name, commands))
    work = _said_by(partial(commands[name].run, replace(ctx, _agreed=agreed), argument))
    question = None
    try:
        async with asyncio.timeout(COMMAND_SECONDS):
            reply = await turn.chat.stopper.unless_stopped(work)
    except Unconfirmed as asked:
        reply = Reply(f"{asked.question}\n\n{asked.postscript}".strip())
        stored = StoredCall("", ToolCall("", name, argument), (*agreed, asked.question))
        question = Question.new(ctx.user.id, ctx.message, [stored])
    if reply is None:
        return Result("stopped")
    result = Result("answered", reply.text, choices=reply.choices, question=question)
    if isinstance(reply, Secret):
        return replace(result, secret=True)
    if owner := roster.owners.get(name):  # a follow-up may refer to what it showed
        return replace(result, agent=owner.name, remembered=_exchange(ctx.message.text, reply.text))
    return result


async def run_action(turn: Turn, ctx: ToolContext) -> Result:
    """What the action returns is pushed."""
    name, arguments = turn.row.payload["action"], turn.row.payload["with"]
    if not turn.standing.admitted:
        return Result("refused", problem="the user has no access", cause="no_access")
    if not (action := ctx.shared(Roster).actions.get(name)):
        problem = f"no configured agent has the action {name}"
        return Result("failed", texts.ACTION_FAILED, problem=problem)
    reply = await _said_by(partial(action, ctx, **arguments))
    exchange = _exchange(texts.PUSHED, reply.text)
    return Result("answered", reply.text, remembered=exchange, choices=reply.choices)


def is_open_to_all(name: str, argument: str) -> bool:
    """These need no access: `/link CODE` is a way in, and anyone may export or erase their data."""
    return name in ("export", "forget") or (name == "link" and bool(argument))


async def _said_by(work: Callable[[], Awaitable[Reply | str | None]]) -> Reply:
    try:
        return as_reply(await work())
    except ToolError as error:
        return Reply(str(error))


def _exchange(asked: str, said: str) -> list[Json]:
    pair = [{"role": "user", "content": asked}, {"role": "assistant", "content": said}]
    return pair if said else []
