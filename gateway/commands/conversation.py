"""Commands about the conversation: help, which agent answers, and starting over."""

from collections.abc import Iterable
from difflib import get_close_matches

from sqlalchemy import select

from gateway import texts
from gateway.commands.stores import Conversation
from gateway.engine.inbox import inbox
from gateway.packs.roster import Roster
from gateway.people.identity import session_of, update_session
from gateway.people.transcript import transcript
from tools.context import ToolContext
from tools.store.notes import Notes
from tools.store.owned import Rows
from tools.text import shortened


async def show_help(ctx: ToolContext, _: str) -> str:
    roster = ctx.shared(Roster)
    agents = (f"- {agent.purpose or name}" for name, agent in roster.agents_for(ctx.user).items())
    commands = (
        _entry(f"/{name} {command.argument}".strip(), command.help)
        for name, command in roster.commands_for(ctx.user).items()
        if command.listed
    )
    return texts.HELP.format(agents="\n".join(agents), commands="\n".join(commands))


async def list_agents(ctx: ToolContext, _: str) -> str:
    agents = ctx.shared(Roster).agents_for(ctx.user)
    lines = (_entry(name, agent.purpose) for name, agent in agents.items())
    return texts.AGENTS.format(agents="\n".join(lines))


async def pin_agent(ctx: ToolContext, wanted: str) -> str:
    if not wanted:
        return await list_agents(ctx, "")
    names = {name.lower(): name for name in ctx.shared(Roster).agents_for(ctx.user)}
    name = names.get(wanted.lower())
    if name is None and wanted.lower() != "auto":
        known = texts.AND.join(names.values())
        return texts.UNKNOWN_AGENT.format(name=shortened(wanted, 40), names=known)
    await ctx.mine(Conversation).write(
        lambda rows: update_session(rows.connection, ctx.session.id, pinned_agent=name)
    )
    return texts.PINNED.format(name=name) if name else texts.UNPINNED


async def current_agent(ctx: ToolContext, _: str) -> str:
    session = await ctx.mine(Conversation).read(
        lambda rows: session_of(rows.connection, ctx.session.id)
    )
    if session.pinned_agent in ctx.shared(Roster).agents_for(ctx.user):
        return texts.CURRENT_PINNED.format(name=session.pinned_agent)
    last = session.last_agent
    return texts.CURRENT_AUTO + (texts.CURRENT_LAST.format(name=last) if last else "")


async def reset(ctx: ToolContext, _: str) -> str:
    def clear(rows: Rows) -> None:
        rows.delete(transcript, transcript.c.session_id == ctx.session.id)
        update_session(rows.connection, ctx.session.id, last_agent=None, held_by=None)

    await ctx.mine(Conversation).write(clear)
    await ctx.mine(Notes).clear()
    return texts.RESET


async def stop(ctx: ToolContext, _: str) -> str:
    """The intake has stopped the turns before this one; it only remains to say so."""

    def stopped_any(rows: Rows) -> bool:
        asked_at = select(inbox.c.received_at).filter_by(key=ctx.message.id).correlate(None)
        since = inbox.c.finished_at >= asked_at.scalar_subquery()
        here = inbox.c.session_id == ctx.session.id
        return rows.first(inbox, here, since, inbox.c.outcome == "stopped") is not None

    return texts.STOP if await ctx.mine(Conversation).read(stopped_any) else texts.NOTHING_TO_STOP


def unknown_command(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, known, 1)
    guess = texts.GUESS.format(name=close[0]) if close else ""
    return texts.UNKNOWN_COMMAND.format(name=shortened(name, 40), guess=guess)


def _entry(name: str, meaning: str) -> str:
    return texts.ENTRY.format(name=name, meaning=meaning) if meaning else f"- {name}"
