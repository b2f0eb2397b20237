"""The tracker's commands. With their choices, they reach all of it with no model.

`#123` is a job, `#a12` an application, `#e12` an event and `#r12` a reminder.
"""

import re
import unicodedata
from collections.abc import Awaitable, Callable, Sequence
from typing import get_args

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.last_list import reference
from tools.jobs.listing import joined
from tools.jobs.tracker import applications, planning, recording, texts
from tools.jobs.tracker.agenda import list_plans, plan_card, today
from tools.jobs.tracker.application import (
    ACCEPTED,
    APPLIED,
    OFFER,
    ROUNDS,
    SAVED,
    VERBAL_OFFER,
    Application,
    Post,
    Stage,
    Step,
)
from tools.jobs.tracker.choosing import (
    Ambiguous,
    Plan,
    handle_of,
    item_with,
    listed_post,
    which_application,
    which_plan,
)
from tools.jobs.tracker.debriefing import just_interviewed, take_note
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.export import export_applications
from tools.jobs.tracker.parameters import MAX_LINK_CHARS, MAX_WORDS_CHARS, limited
from tools.jobs.tracker.reviewing import Selection, card, list_applications
from tools.jobs.tracker.signing import sign_and_offer, which_offer
from tools.reply import MAX_SENDS_CHARS, Choice, Reply
from tools.undo_log import read_rows
from tools.when import split_time, upcoming

MAX_AT_ONCE = 15

_REFERENCE = re.compile(r"#a?[0-9]{1,18}|[0-9]{1,2}")
_LISTED = re.compile(r"(?:#?[0-9]++[ ,、]*)+")
_NO_NAME = re.compile(r"[0-9,、]+号?|第.{1,2}个")
_PAGE = re.compile(texts.PAGE.format("([0-9]{1,4})"))


async def save_command(ctx: ToolContext, argument: str) -> Reply:
    return await _track(ctx, argument, SAVED)


async def applied_command(ctx: ToolContext, argument: str) -> Reply:
    return await _track(ctx, argument, APPLIED)


async def today_command(ctx: ToolContext, argument: str) -> Reply:
    return await (plans_command(ctx, argument) if argument.strip() else today(ctx))


async def applications_command(ctx: ToolContext, argument: str) -> Reply:
    words, page = _paged(argument)
    if words == [texts.EXPORT]:
        return await export_applications(ctx)
    stage = next((each for each in get_args(Selection) if each in words), None)
    since = next((word for word in words if word.endswith("起") and _is_time(word)), "")
    keyword = limited(" ".join(word for word in words if word not in (stage, since)))
    return await list_applications(ctx, keyword, stage, since, page)


async def plans_command(ctx: ToolContext, argument: str) -> Reply:
    words, page = _paged(argument)
    return await list_plans(ctx, " ".join(words), page)


async def progress_command(ctx: ToolContext, argument: str) -> Reply:
    verbs, now = (texts.DELETE_IT, texts.RENAME, texts.REDATE, texts.NOTE_IT), ctx.now()
    which, verb, rest = _split(argument, lambda word: word in verbs or bool(Step.named(word, now)))
    if not (which or verb):
        raise ToolError(texts.PROGRESS_USAGE)

    async def work() -> Reply:
        target = await (_offer_named if verb == ACCEPTED else application_named)(ctx, which)
        said = " ".join(rest)
        if step := Step.named(verb, now):
            is_due = step.stage in (VERBAL_OFFER, OFFER) and _is_time(said)
            note, reply_by = ("", said) if is_due else (limited(said, MAX_WORDS_CHARS), "")
            return await recording.update(ctx, target, step.stage, step.round, note, reply_by)
        if verb == texts.DELETE_IT:
            return await recording.remove(ctx, target)
        if not verb:
            return await card(ctx, await read_rows(ctx, lambda r: applications.recorded(r, target)))
        if not rest:
            raise ToolError(texts.PROGRESS_USAGE)
        if verb == texts.NOTE_IT:
            return await recording.update(ctx, target, None, note=limited(said, MAX_WORDS_CHARS))
        if verb == texts.REDATE:
            return await recording.correct(ctx, target, Post("", ""), said)
        return await recording.correct(ctx, target, _post(rest))

    return await asking_which(work(), "/progress", verb, *rest)


async def signed_command(ctx: ToolContext, argument: str) -> Reply:
    """Record a plain 我签了. It cannot ask for a yes as `/progress` does, so it offers that."""

    async def work() -> Reply:
        return await sign_and_offer(ctx, await _offer_named(ctx, _words(argument)))

    return await asking_which(work(), "/progress", ACCEPTED)


async def notes_command(ctx: ToolContext, argument: str) -> Reply:
    """`/notes 公司 内容`. With `-` for the company, it is the one just interviewed with."""
    which, text = [*argument.split(maxsplit=1), "", ""][:2]

    async def work() -> Reply:
        named = application_named(ctx, _words(which)) if which.strip("-") else just_interviewed(ctx)
        return await take_note(ctx, await named, text)

    return await asking_which(work(), "/notes", text)


async def remind_command(ctx: ToolContext, argument: str) -> Reply:
    if not argument.strip():
        return joined(await list_plans(ctx), texts.REMIND_USAGE)
    when, text = _timed(ctx, argument, texts.REMIND_USAGE)
    return await planning.set_reminder(
        ctx, limited(text, MAX_WORDS_CHARS) or texts.TIME_IS_UP, when
    )


async def event_command(ctx: ToolContext, argument: str, leads: list[str] | None = None) -> Reply:
    links = (word for word in argument.split() if word.startswith(("http://", "https://")))
    link = limited(next(links, ""), MAX_LINK_CHARS)
    when, said = _timed(ctx, argument.replace(link, "", 1), texts.EVENT_USAGE)
    steps = {word: Step.named(word, ctx.now()) for word in _words(said)}
    rounds = {word: step for word, step in steps.items() if step and step.stage in ROUNDS}
    which, name, rest = _split(said, rounds.__contains__)
    if not (name or which):
        raise ToolError(texts.EVENT_USAGE)
    place = limited(" ".join(rest), MAX_WORDS_CHARS)
    event = planning.drafted(ctx, name or limited(" ".join(which)), when, link, place, leads)

    async def work() -> Reply:
        target = await application_named(ctx, which) if which and name else None
        return await planning.plan_event(ctx, event, rounds.get(name), target)

    return await asking_which(work(), f"/event {when}", name, *rest, link)


async def plan_command(ctx: ToolContext, argument: str) -> Reply:
    verbs = (texts.MOVE, texts.REMIND, texts.CANCEL, texts.OF, texts.RENAME, texts.PLACE)
    which, verb, rest = _split(argument, verbs.__contains__)
    if not (which or verb) or (verb not in ("", texts.CANCEL) and not rest):
        raise ToolError(texts.PLAN_USAGE)

    async def work() -> Reply:
        plan, said = await _plan_named(ctx, which), limited(" ".join(rest), MAX_WORDS_CHARS)
        if verb == texts.OF:
            owner = await application_named(ctx, rest)
            if not isinstance(plan, Event):
                raise ToolError(texts.ONLY_A_REMINDER)
            return await planning.attach(ctx, plan, owner)
        changes: dict[str, Callable[[], Awaitable[Reply]]] = {
            texts.CANCEL: lambda: planning.drop(ctx, plan),
            texts.MOVE: lambda: planning.revise(ctx, plan, said),
            texts.REMIND: lambda: planning.revise(ctx, plan, leads=rest),
            texts.RENAME: lambda: planning.revise(ctx, plan, text=limited(said)),
            texts.PLACE: lambda: planning.revise(ctx, plan, place=said),
        }
        return await (changes[verb]() if verb else plan_card(ctx, plan))

    if verb == texts.OF:
        return await asking_which(work(), f"/plan {' '.join(which)} {verb}")
    return await asking_which(work(), "/plan", verb, *rest)


async def application_named(ctx: ToolContext, words: Sequence[str]) -> Application | Post:
    """The application that a handle, a position, or a company and title name."""
    if len(words) == 1 and _REFERENCE.fullmatch(words[0]):
        return await _referred_to(ctx, words[0])
    post = _post(words)
    return await which_application(ctx, post.company, post.title)


async def asking_which(work: Awaitable[Reply], before: str, *after: str) -> Reply:
    """Run `work`. If several items fit, offer the same command once with each one's handle."""
    try:
        return await work
    except Ambiguous as error:
        sends = {n: " ".join([before, handle_of(e), *after]) for n, e in error.numbered.items()}
        choices = [Choice(n, each) for n, each in sends.items() if len(each) <= MAX_SENDS_CHARS]
        return Reply(str(error), choices)


def _timed(ctx: ToolContext, argument: str, usage: str) -> tuple[str, str]:
    """The first time that an argument holds, and the rest of it."""
    if (found := split_time(argument)) is None:
        raise ToolError(texts.NO_TIME + usage)
    if split_time(found[1]) and upcoming(found[0], ctx.now()).all_day:  # 周五 交材料 三点
        raise ToolError(texts.TIME_IN_PIECES + usage)
    return found[0], found[1].strip(" ,。")


async def _track(ctx: ToolContext, argument: str, stage: Stage) -> Reply:
    """`/save` and `/applied`. A time at the end is the deadline, or the day of applying."""
    words = _words(argument)
    day = words.pop() if len(words) > 1 and _is_time(words[-1]) else ""
    if _LISTED.fullmatch(listed := " ".join(words)):
        words = re.findall(r"#?[0-9]+", listed)
    if len(words) > MAX_AT_ONCE:
        raise ToolError(texts.TOO_MANY_AT_ONCE.format(limit=MAX_AT_ONCE))
    if all(map(_REFERENCE.fullmatch, words)):
        targets = [await _referred_to(ctx, word) for word in dict.fromkeys(words or [""])]
    else:
        targets = [_post(words)]
    applied_on, closes_on = ("", day) if stage == SAVED else (day, "")
    step = Step(stage, recording.moment_on(ctx, applied_on))

    async def work() -> Reply:
        return together([await recording.track(ctx, each, step, closes_on) for each in targets])

    return await asking_which(work(), "/save" if stage == SAVED else "/applied", day)


def together(receipts: Sequence[Reply]) -> Reply:
    """Join receipts into one reply. Of choices with the same label, the last is kept."""
    whole = joined(*receipts)
    return Reply(whole.text, [*{choice.label: choice for choice in whole.choices}.values()])


async def _referred_to(ctx: ToolContext, word: str) -> Application | Post:
    if isinstance(item := await item_with(ctx, word), Application):
        return item
    position, job_id = reference(word)
    return await listed_post(ctx, position, job_id=job_id)


async def _offer_named(ctx: ToolContext, words: Sequence[str]) -> Application | Post:
    return await (application_named(ctx, words) if words else which_offer(ctx))


async def _plan_named(ctx: ToolContext, words: Sequence[str]) -> Plan:
    said = limited(" ".join(words))
    if (item := await item_with(ctx, said)) and not isinstance(item, Application):
        return item
    is_position = said.isascii() and said.isdigit() and len(said) <= 2
    return await (which_plan(ctx, "", int(said)) if is_position else which_plan(ctx, said))


def _post(words: Sequence[str]) -> Post:
    if any(word.startswith("#") for word in words) or _NO_NAME.fullmatch("".join(words)):
        raise ToolError(texts.NO_HANDLE)
    return Post(limited("".join(words[:1])), limited(" ".join(words[1:])))


def _words(argument: str) -> list[str]:
    return unicodedata.normalize("NFKC", limited(argument, MAX_LINK_CHARS)).split()


def _split(argument: str, is_verb: Callable[[str], bool]) -> tuple[list[str], str, list[str]]:
    """What stands before the first verb, the verb, and what follows it."""
    words = _words(argument)
    place = next((n for n, word in enumerate(words) if is_verb(word)), len(words))
    return words[:place], "".join(words[place : place + 1]), words[place + 1 :]


def _paged(argument: str) -> tuple[list[str], int]:
    words = _words(argument)
    found = _PAGE.fullmatch(words[-1]) if words else None
    return (words[:-1], int(found[1])) if found else (words, 1)


def _is_time(text: str) -> bool:
    found = split_time(text)
    return found is not None and found[1].strip() in ("", "起", "答复", "回复")
