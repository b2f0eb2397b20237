"""Commands between the users and the operator: questions for a person, and announcements."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from agents.agent import Command
from gateway import texts as gateway_texts
from gateway.commands.stores import Account
from gateway.engine import announcements, help_desk
from gateway.engine.announcements import Announcer
from gateway.engine.help_desk import Line, human_requests
from gateway.engine.inbox import inbox
from gateway.messages import as_command
from gateway.people import labels, texts
from gateway.people.identity import update_session
from tools.context import ToolContext
from tools.conversation import Attachment
from tools.errors import ToolError
from tools.reply import Reply
from tools.store.owned import Record, Rows
from tools.text import shortened

QUEUE_SHOWN = 20
ALERT_CHARS = 1000

_NUMBERED = re.compile(r"[#＃]?(\d{1,12})(?:[\s：:，,]+(.*))?", re.DOTALL)
_TAGS = re.compile(r"(?:[#＃][^\s#＃]++\s*+)*+")
_IS_OFF = {"off": True, "关": True, "关闭": True, "on": False, "开": False, "开启": False}


async def human(ctx: ToolContext, question: str) -> Reply:
    """Ask for a person. With no question, the user's last message is passed on instead."""
    is_stated = bool(question or ctx.message.attachments)
    number, _ = await _pass_on(ctx, question if is_stated else await _last_message(ctx))
    text = texts.ASKED.format(number=number) + ("" if is_stated else texts.SAY_THE_QUESTION)
    return Reply(text, [help_desk.way_back()])


async def to_a_person(ctx: ToolContext, text: str) -> Reply | str:
    """Pass a further message on. The bot confirms that only until a person has answered."""
    if not (text or ctx.message.attachments):  # such as a sticker
        return texts.SAY_THE_QUESTION.strip()
    _, is_joined = await _pass_on(ctx, text)
    return "" if is_joined else Reply(texts.ADDED, [help_desk.way_back()])


async def back_to_the_bot(ctx: ToolContext, _: str) -> str:
    def leave(rows: Rows) -> str:
        update_session(rows.connection, ctx.session.id, held_by=None)
        request = help_desk.open_in(rows, ctx.session.id)
        if request and request.state == "answered":
            rows.update(human_requests, human_requests.c.id == request.id, state="closed")
        is_waiting = request and request.state == "waiting"
        return texts.BACK_AGAIN + (texts.STILL_QUEUED if is_waiting else "")

    return await ctx.mine(Account).write(leave)


async def reply(ctx: ToolContext, argument: str) -> str:
    def send(rows: Rows) -> str:
        request, text = _named(rows, argument)
        if request.blocked or not text:
            return (
                texts.BLOCKED if request.blocked else texts.NOTHING_TO_SAY.format(number=request.id)
            )
        help_desk.answer(rows.connection, request, Line(ctx.message.id, text))
        return texts.ANSWERED.format(name=_name(request.name, request.user_id), number=request.id)

    return await (ctx.mine(Account).write(send) if argument else ctx.mine(Account).read(_queue))


async def close(ctx: ToolContext, argument: str) -> str:
    def end(rows: Rows) -> str:
        request, _ = _named(rows, argument)
        help_desk.close(rows.connection, request)
        return texts.WAS_CLOSED.format(number=request.id)

    return await ctx.mine(Account).write(end)


async def notices(ctx: ToolContext, switch: str) -> str:
    if (is_off := _IS_OFF.get(switch.lower())) is None:
        return texts.NOTICES_USAGE
    await ctx.mine(Account).write(lambda rows: announcements.set_opted_out(rows, is_off))
    return texts.NOTICES_OFF if is_off else texts.NOTICES_ON


async def announce(ctx: ToolContext, argument: str) -> str:
    account, announcer = ctx.mine(Account), ctx.shared(Announcer)
    named = next(_TAGS.finditer(argument))[0]
    tags, text = labels.tags_in(named), argument.removeprefix(named)
    if not text:
        return texts.ANNOUNCE_USAGE
    if len(text) > announcements.MAX_CHARS:
        return texts.ANNOUNCE_TOO_LONG.format(limit=announcements.MAX_CHARS)
    known = await account.read(lambda rows: labels.all_tags(rows.connection))
    if unknown := [tag for tag in tags if tag not in known]:
        return texts.NO_SUCH_TAG.format(tag=shortened(unknown[0], 40))
    audience = await account.read(lambda rows: announcer.audience(rows.connection, tags))
    if not audience.chats:
        return texts.NOBODY
    whom = texts.THOSE_TAGGED.format(tags=gateway_texts.AND.join(tags)) if tags else texts.EVERYBODY
    ctx.confirm(texts.ANNOUNCE_QUESTION.format(whom=whom, count=len(audience.chats), text=text))
    count = await account.write(lambda r: announcer.send(r.connection, ctx.message.id, text, tags))
    return texts.ANNOUNCED.format(count=count)


def commands() -> list[Command]:
    for_admins = (announce, reply, close)
    runs = {run.__name__: run for run in (human, notices, *for_admins)}
    return [
        *(
            Command(name, meaning, runs[name], argument, admins_only=runs[name] in for_admins)
            for name, (argument, meaning) in texts.COMMANDS.items()
        ),
        Command(help_desk.LEAVE, "", back_to_the_bot, listed=False),
        Command(help_desk.HOLD, "", to_a_person, listed=False),
    ]


async def _pass_on(ctx: ToolContext, text: str) -> tuple[int, bool]:
    """The request's number, and whether a person has answered in it."""

    def ask(rows: Rows) -> tuple[int, bool]:
        (turn,) = rows.select(inbox, inbox.c.key == ctx.message.id, columns=[inbox.c.id])
        line = Line(ctx.message.id, text, ctx.message.attachments)
        number, lines = help_desk.ask(rows, ctx.session.id, turn.id, line), help_desk.human_lines
        return number, bool(rows.first(lines, lines.c.request_id == number, lines.c.is_answer))

    number, is_joined = await ctx.mine(Account).write(ask)
    said = _in_words(shortened(text, ALERT_CHARS), ctx.message.attachments)
    name = _name(ctx.user.name, ctx.user.id)
    ctx.chat.alert_admins(texts.ALERT.format(name=name, number=number, text=said))
    return number, is_joined


async def _last_message(ctx: ToolContext) -> str:
    def read(rows: Rows) -> str:
        own = select(inbox.c.id).filter_by(key=ctx.message.id).correlate(None).scalar_subquery()
        earlier = inbox.c.session_id == ctx.session.id, inbox.c.kind == "message", inbox.c.id < own
        last = rows.select(inbox, *earlier, order_by=[inbox.c.id.desc()], limit=1)
        text = last[0].payload["text"] if last and last[0].payload else ""
        return texts.EARLIER.format(text=text) if text and not as_command(text) else ""

    return await ctx.mine(Account).read(read)


def _queue(rows: Rows) -> str:
    def entry(request: Record) -> str:
        asked = [
            each for each in help_desk.lines_of(rows.connection, request) if not each.is_answer
        ]
        said = (
            _in_words(asked[-1].text, [Attachment(**f) for f in asked[-1].files]) if asked else ""
        )
        return texts.IN_QUEUE.format(
            number=request.id,
            name=_name(request.name, request.user_id),
            state=texts.STATES[request.state],
            text=shortened(" ".join(said.split()), 60) or texts.NO_QUESTION_YET,
        )

    waiting = rows.connection.execute(help_desk.QUEUE.where(help_desk.IS_OPEN).limit(QUEUE_SHOWN))
    entries = [entry(request) for request in waiting.all()]
    return texts.QUEUE.format(lines="\n".join(entries)) if entries else texts.EMPTY_QUEUE


def _named(rows: Rows, argument: str) -> tuple[Record, str]:
    found = _NUMBERED.fullmatch(argument)
    if not (found and (request := help_desk.find(rows.connection, int(found[1])))):
        raise ToolError(texts.NO_SUCH_REQUEST)
    return request, found[2] or ""


def _in_words(text: str, files: Sequence[Attachment]) -> str:
    markers = (gateway_texts.KINDS[file.kind].format(name=file.name) for file in files)
    return "\n".join(filter(None, [text, *markers])) or texts.NO_QUESTION_YET


def _name(name: str, user_id: str) -> str:
    return name or texts.UNNAMED.format(id=user_id[:6])
