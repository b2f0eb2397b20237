"""Commands about the person: their identities, their clock and their data."""

import asyncio
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from gateway import texts
from gateway.commands import linking, personal_data
from gateway.commands.stores import Account, Conversation
from gateway.config import Config
from gateway.engine.intake import Intake
from gateway.people import access, codes, mcp_tokens
from gateway.people.identity import handle_of, handles_of, session_of, update_user
from tools.context import ToolContext
from tools.errors import Unconfirmed
from tools.reply import Reply, Secret
from tools.store import timers
from tools.store.files import MAX_FILE_BYTES, Files
from tools.store.owned import Rows
from tools.text import shortened, spelled_date

CODE_MINUTES = 10
CONFIRMATION_CHARS = 8


async def whoami(ctx: ToolContext, _: str) -> str:
    def describe(rows: Rows) -> str:
        session = session_of(rows.connection, ctx.session.id)
        here = handle_of(ctx.channel.name, session.address["sender"])
        others = [handle for handle in handles_of(rows.connection, rows.user_id) if handle != here]
        linked = texts.LINKED_TO.format(handles=texts.AND.join(others)) if others else ""
        role = texts.ADMIN if ctx.user.is_admin else texts.USER
        return texts.WHOAMI.format(handle=here, role=role) + linked

    return await ctx.mine(Account).read(describe)


async def timezone(ctx: ToolContext, wanted: str) -> str:
    def change(rows: Rows) -> None:
        update_user(rows.connection, rows.user_id, timezone=zone.key)
        timers.follow_the_clock(rows, ctx.user.timezone, zone)

    zone = ctx.user.timezone
    if wanted:
        known = {name.lower(): name for name in await asyncio.to_thread(available_timezones)}
        if not (name := known.get(wanted.lower().replace(" ", "_"))):
            return texts.BAD_TIMEZONE.format(zone=shortened(wanted, 40))
        zone = ZoneInfo(name)
        await ctx.mine(Conversation).write(change)
    return texts.TIMEZONE.format(zone=zone, now=spelled_date(datetime.now(zone)))


async def link(ctx: ToolContext, code: str) -> Reply | str:
    def offer(rows: Rows) -> Reply | str:
        fresh = _new_code(rows, "link", codes.TYPED, data=ctx.channel.name)
        return Secret(texts.LINK_CODE.format(code=fresh, minutes=CODE_MINUTES))

    def take(rows: Rows) -> Reply | str:
        offered = codes.look_up(rows.connection, "link", code, lock=True)
        if offered is None:
            return texts.LINK_DIRECT_ONLY if ctx.session.is_group else texts.LINK_BAD_CODE
        if not ctx.session.is_group and (
            offered.user_id == rows.user_id or offered.data == ctx.channel.name
        ):
            return texts.LINK_SAME
        codes.revoke(Rows(rows.connection, offered.user_id), "link")
        if ctx.session.is_group:
            return texts.LINK_CODE_EXPOSED
        dispatcher = ctx.shared(Intake).dispatcher
        linking.merge(rows.connection, dispatcher, gone=offered.user_id, kept=rows.user_id)
        return texts.LINKED

    if ctx.session.is_group and not code:
        return texts.LINK_DIRECT_ONLY
    return await ctx.mine(Conversation).write(take if code else offer)


async def unlink(ctx: ToolContext, named: str) -> str:
    channel, dispatcher = named.partition(":")[0] or ctx.channel.name, ctx.shared(Intake).dispatcher
    parted = await ctx.mine(Account).write(
        lambda rows: linking.split(
            rows.connection, dispatcher, rows.user_id, channel, ctx.session.id
        )
    )
    return texts.UNLINKED.format(channel=channel) if parted else texts.NOT_LINKED


async def token(ctx: ToolContext, argument: str) -> Reply | str:
    def renew(rows: Rows) -> Reply | str:
        codes.revoke(rows, mcp_tokens.TOKEN)
        if argument:
            return texts.TOKEN_REVOKED
        fresh = codes.issue(rows, mcp_tokens.TOKEN, seconds=None, data=ctx.session.id)
        url = ctx.shared(Config).server.url + mcp_tokens.PATH
        return Secret(texts.TOKEN.format(url=url, token=fresh))

    if argument.lower() not in ("", "revoke"):
        return texts.TOKEN_USAGE
    return await ctx.mine(Account).write(renew)


async def export(ctx: ToolContext, _: str) -> str:
    made = await ctx.mine(Account).read(
        lambda rows: personal_data.export(rows.connection, rows.user_id, texts.EXPORT_NAME)
    )
    if len(made.archive) > MAX_FILE_BYTES:
        return texts.EXPORT_TOO_BIG
    for file in (await ctx.mine(Files).save(texts.EXPORT_NAME, made.archive), *made.apart):
        ctx.chat.attach(file)
    return texts.EXPORTED


async def forget(ctx: ToolContext, code: str) -> str:
    """The user confirms with a yes, or with `/forget CODE`, whose code comes with the question."""

    def has_the_code(rows: Rows) -> bool:
        typed = codes.look_up(rows.connection, "forget", code)
        return bool(typed and typed.user_id == rows.user_id)

    account = ctx.mine(Account)
    try:
        if not code:
            ctx.confirm(texts.FORGET_QUESTION)
    except Unconfirmed as asked:
        fresh = await account.write(lambda rows: _new_code(rows, "forget", CONFIRMATION_CHARS))
        asked.postscript = texts.FORGET_CODE.format(code=fresh, minutes=CODE_MINUTES)
        raise
    if code and not await account.read(has_the_code):
        return texts.FORGET_BAD_CODE
    await personal_data.forget(account)
    return texts.FORGOTTEN


async def invite(ctx: ToolContext, count: str) -> Reply | str:
    count = count or "1"
    uses = int(count) if count.isdecimal() and len(count) < 9 else 0
    if not 1 <= uses <= access.MAX_INVITED:
        return texts.BAD_USES.format(most=access.MAX_INVITED)
    code = await ctx.mine(Account).write(lambda rows: access.invite(rows, uses))
    return Secret(texts.INVITATION.format(code=code, days=access.INVITATION_DAYS, uses=uses))


def _new_code(rows: Rows, purpose: str, length: int, data: object = None) -> str:
    codes.revoke(rows, purpose)
    return codes.issue(rows, purpose, seconds=CODE_MINUTES * 60, length=length, data=data)
