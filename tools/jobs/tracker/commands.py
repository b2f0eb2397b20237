"""The tracker's commands. They and their buttons do all that its tools do, with no model.

`#123` is a job, `#a12` an application, `#e12` an event and `#r12` a reminder.
"""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import get_args

from tools.context import ToolContext
from tools.errors import ToolError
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
    post_of,
)
from tools.jobs.tracker.arguments import (
    REFERENCE,
    application_named,
    asking_which,
    is_time,
    offer_named,
    plan_named,
    post_from,
    referred_to,
    split_at,
    split_page,
    take_time,
    words_of,
)
from tools.jobs.tracker.debriefing import just_interviewed, take_note
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.export import export_applications
from tools.jobs.tracker.names import bare_title
from tools.jobs.tracker.parameters import MAX_LINK_CHARS, MAX_WORDS_CHARS, limited
from tools.jobs.tracker.reviewing import Selection, card, list_applications
from tools.jobs.tracker.signing import sign_and_offer
from tools.reply import Reply
from tools.undo_log import read_rows
from tools.when import split_time

MAX_AT_ONCE = 15

_LISTED = re.compile(r"(?:#?[0-9]++[ ,、]*)+")


async def save_command(ctx: ToolContext, argument: str) -> Reply:
    return await _track(ctx, argument, SAVED)


async def applied_command(ctx: ToolContext, argument: str) -> Reply:
    return await _track(ctx, argument, APPLIED)


async def today_command(ctx: ToolContext, argument: str) -> Reply:
    return await (plans_command(ctx, argument) if argument.strip() else today(ctx))


async def applications_command(ctx: ToolContext, argument: str) -> Reply:
    words, page = split_page(argument)
    if words == [texts.EXPORT]:
        return await export_applications(ctx)
    stage = next((each for each in get_args(Selection) if each in words), None)
    since = next((word for word in words if word.endswith("起") and is_time(word)), "")
    keyword = limited(" ".join(word for word in words if word not in (stage, since)))
    return await list_applications(ctx, keyword, stage, since, page)


async def plans_command(ctx: ToolContext, argument: str) -> Reply:
    words, page = split_page(argument)
    return await list_plans(ctx, " ".join(words), page)


async def progress_command(ctx: ToolContext, argument: str) -> Reply:
    verbs, now = (texts.DELETE_IT, texts.RENAME, texts.REDATE, texts.NOTE_IT), ctx.now()
    which, verb, rest = split_at(
        argument, lambda word: word in verbs or bool(Step.named(word, now))
    )
    if not (which or verb):
        raise ToolError(texts.PROGRESS_USAGE)

    async def work() -> Reply:
        if not verb:
            return await _card_of(ctx, which)
        target = await (offer_named if verb == ACCEPTED else application_named)(ctx, which)
        said = " ".join(rest)
        if step := Step.named(verb, now):
            return await _record_step(ctx, target, step, said)
        if verb == texts.DELETE_IT:
            return await recording.remove(ctx, target)
        if not rest:
            raise ToolError(texts.PROGRESS_USAGE)
        if verb == texts.NOTE_IT:
            return await recording.update(ctx, target, None, note=limited(said, MAX_WORDS_CHARS))
        if verb == texts.REDATE:
            return await recording.correct(ctx, target, Post("", ""), said)
        return await recording.correct(ctx, target, post_from(rest))

    return await asking_which(work(), "/progress", verb, *rest)


async def signed_command(ctx: ToolContext, argument: str) -> Reply:
    """Record a plain 我签了. Only a command can ask a question, so a button leads to one."""

    async def work() -> Reply:
        return await sign_and_offer(ctx, await offer_named(ctx, words_of(argument)))

    return await asking_which(work(), "/progress", ACCEPTED)


async def notes_command(ctx: ToolContext, argument: str) -> Reply:
    """`/notes 公司 内容`. With `-` for the company, it is the one just interviewed with."""
    which, text = [*argument.split(maxsplit=1), "", ""][:2]

    async def work() -> Reply:
        named = (
            application_named(ctx, words_of(which)) if which.strip("-") else just_interviewed(ctx)
        )
        return await take_note(ctx, await named, text)

    return await asking_which(work(), "/notes", text)


async def remind_command(ctx: ToolContext, argument: str) -> Reply:
    if not argument.strip():
        return joined(await list_plans(ctx), texts.REMIND_USAGE)
    when, text = take_time(ctx, argument, texts.REMIND_USAGE)
    return await planning.set_reminder(
        ctx, limited(text, MAX_WORDS_CHARS) or texts.TIME_IS_UP, when
    )


async def event_command(ctx: ToolContext, argument: str, leads: list[str] | None = None) -> Reply:
    links = (word for word in argument.split() if word.startswith(("http://", "https://")))
    link = limited(next(links, ""), MAX_LINK_CHARS)
    when, said = take_time(ctx, argument.replace(link, "", 1), texts.EVENT_USAGE)
    steps = {word: Step.named(word, ctx.now()) for word in words_of(said)}
    rounds = {word: step for word, step in steps.items() if step and step.stage in ROUNDS}
    which, name, rest = split_at(said, rounds.__contains__)
    if not (name or which):
        raise ToolError(texts.NO_EVENT + texts.EVENT_USAGE)
    place = limited(" ".join(rest), MAX_WORDS_CHARS)
    title = rounds[name].name if name else limited(" ".join(which))
    event = planning.new_event(ctx, title, when, link, place, leads)

    async def work() -> Reply:
        target = await application_named(ctx, which) if which and name else None
        return await planning.plan_event(ctx, event, rounds.get(name), target)

    return await asking_which(work(), f"/event {when}", name, *rest, link)


async def plan_command(ctx: ToolContext, argument: str) -> Reply:
    verbs = (texts.MOVE, texts.REMIND, texts.CANCEL, texts.OF, texts.RENAME, texts.PLACE)
    which, verb, rest = split_at(argument, verbs.__contains__)
    if not (which or verb) or (verb not in ("", texts.CANCEL) and not rest):
        raise ToolError(texts.PLAN_USAGE)

    async def work() -> Reply:
        plan, said = await plan_named(ctx, which), limited(" ".join(rest), MAX_WORDS_CHARS)
        if verb == texts.OF:
            owner = await application_named(ctx, rest)
            if not isinstance(plan, Event):
                raise ToolError(texts.ONLY_A_REMINDER)
            return await planning.attach(ctx, plan, owner)
        changes: dict[str, Callable[[], Awaitable[Reply]]] = {
            texts.CANCEL: lambda: planning.cancel_plan(ctx, plan),
            texts.MOVE: lambda: planning.revise(ctx, plan, said),
            texts.REMIND: lambda: planning.revise(ctx, plan, leads=rest),
            texts.RENAME: lambda: planning.revise(ctx, plan, text=limited(said)),
            texts.PLACE: lambda: planning.revise(ctx, plan, place=said),
        }
        return await (changes[verb]() if verb else plan_card(ctx, plan))

    if verb == texts.OF:
        return await asking_which(work(), f"/plan {' '.join(which)} {verb}")
    return await asking_which(work(), "/plan", verb, *rest)


async def _card_of(ctx: ToolContext, words: Sequence[str]) -> Reply:
    """`/progress` with no stage. Words that are no known title may be a stage, such as 挂了."""
    if title := " ".join(words[1:]):
        known = await read_rows(ctx, applications.load)
        if not any(
            each.post.title and bare_title(title) in bare_title(each.post.title) for each in known
        ):
            raise ToolError(texts.UNREAD.format(title) + texts.PROGRESS_USAGE)
    target = await application_named(ctx, words)
    return await card(ctx, await read_rows(ctx, lambda rows: applications.require(rows, target)))


async def _record_step(
    ctx: ToolContext, target: Application | Post, step: Step, said: str
) -> Reply:
    """What follows the stage is a note. After an offer, a time is the date to answer by."""
    if step.stage in (VERBAL_OFFER, OFFER) and is_time(said):
        return await recording.update(ctx, target, step.stage, step.round, reply_by=said)
    note = limited(f"{step.note} {said}", MAX_WORDS_CHARS)
    receipt = await recording.update(ctx, target, step.stage, step.round, note)
    if step.stage in ROUNDS and (time := split_time(said)):
        how = texts.TIME_IN_REMARK.format(when=time[0], which=post_of(target), name=step.name)
        return joined(receipt, how)
    return receipt


async def _track(ctx: ToolContext, argument: str, stage: Stage) -> Reply:
    """`/save` and `/applied`. A time at the end is the deadline, or the day of applying."""
    words, command = words_of(argument), "/save" if stage == SAVED else "/applied"
    day = words.pop() if len(words) > 1 and is_time(words[-1]) else ""
    if _LISTED.fullmatch(listed := " ".join(words)):
        words = re.findall(r"#?[0-9]+", listed)
    if len(words) > MAX_AT_ONCE:
        raise ToolError(texts.TOO_MANY_AT_ONCE.format(limit=MAX_AT_ONCE))
    if all(map(REFERENCE.fullmatch, words)):
        try:
            targets = [await referred_to(ctx, word) for word in dict.fromkeys(words or [""])]
        except ToolError as error:
            raise ToolError(f"{error}\n{texts.TRACK_USAGE.format(command)}") from None
    else:
        targets = [post_from(words)]
    applied_on, closes_on = ("", day) if stage == SAVED else (day, "")

    async def work() -> Reply:
        return together(
            [await recording.track(ctx, each, stage, applied_on, closes_on) for each in targets]
        )

    return await asking_which(work(), command, day)


def together(receipts: Sequence[Reply]) -> Reply:
    """Join receipts into one reply. Of choices with the same label, the last is kept."""
    whole = joined(*receipts)
    return Reply(whole.text, [*{choice.label: choice for choice in whole.choices}.values()])
