"""Keeping a résumé that has been read, and bringing the profile into line with it."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from tools import Reply, ToolContext, ToolError
from tools.documents.read import read_document
from tools.jobs.profile.asking import RECOMMEND, offer_to_ask
from tools.jobs.profile.describing import SCHOOLING, differences, facts_of, spelled
from tools.jobs.profile.skills import skills_in
from tools.jobs.profile.store import Profile, Profiles, profiles
from tools.jobs.profile.texts import NAMES
from tools.jobs.profile.updating import apply, with_facts, without_facts, without_values
from tools.jobs.resume import texts
from tools.jobs.resume.claims import Claim, supported_facts
from tools.jobs.resume.layout import plain, unwrapped
from tools.jobs.resume.quotes import Quotable
from tools.jobs.resume.skimming import is_a_post, is_a_resume, skills_shown, skim
from tools.jobs.resume.store import Resume, Resumes, Version, keep_version, resumes
from tools.store.files import Files
from tools.store.notes import Note, drop_note
from tools.text import shortened
from tools.undo_log import UndoableRows, change_rows, receipt

MAX_RESUME_CHARS = 12_000
MAX_ADDITION_CHARS = 2000


@dataclass(frozen=True)
class Reading:
    title: str
    text: str
    facts: Profile
    unfounded: tuple[str, ...] = ()  # what the model claimed, and the text does not say


# A reading that waits for a yes, under a hash of its source, so that the yes needs no model.
AWAITING = Note("resume_awaiting", dict[str, Reading])


async def text_of(ctx: ToolContext, file_id: int) -> tuple[str, str, Sequence[bytes]]:
    """A file's name, its text, and its pictures or scanned pages."""
    file, content = await ctx.mine(Files).open(file_id)
    if file.kind == "image":
        return file.name, "", [content]
    document = await read_document(content, file.name, user=ctx.user.id)
    tidy = unwrapped if content.startswith(b"%PDF") else str
    return file.name, await asyncio.to_thread(lambda: tidy(document.markdown())), document.images


def readable_text(markdown: str) -> str:
    """The plain text. ToolError if it is too long, empty or plainly a job post."""
    if len(markdown) > 4 * MAX_RESUME_CHARS or len(text := plain(markdown)) > MAX_RESUME_CHARS:
        raise ToolError(texts.TOO_LONG.format(limit=MAX_RESUME_CHARS))
    if not text:
        raise ToolError(texts.NO_TEXT)
    if is_a_post(text):
        raise ToolError(texts.A_POST)
    return text


def reading_of(title: str, text: str, claims: Sequence[Claim] | None, now: datetime) -> Reading:
    """The facts that the text bears out. With no `claims` from a model, code skims the text."""
    if claims is None and not is_a_resume(text):
        raise ToolError(texts.NOT_A_RESUME)
    facts, unfounded = supported_facts(claims or skim(text), text, now)
    if claims:
        return Reading(title, text, facts, tuple(unfounded))
    return Reading(title, text, with_facts(facts, {"skills": tuple(skills_shown(text))}, now))


async def save(ctx: ToolContext, reading: Reading) -> Reply:
    old = await ctx.mine(Resumes).current()

    def change(known: Profile) -> Profile:
        return with_facts(_without_outdated(known, old, reading), vars(reading.facts), ctx.now())

    if old.original not in ("", reading.text):
        known = await ctx.mine(Profiles).get()
        news = "；".join(differences(known, change(known)))
        question = texts.REPLACE.format(new=reading.title, old=old.title)
        ctx.confirm(question + (texts.WOULD_CHANGE.format(news) if news else ""))

    def write(rows: UndoableRows) -> Profile:
        drop_note(rows.unrecorded(), AWAITING)
        keep_version(rows, "original", Version(reading.title, reading.text))
        return apply(rows, change)[1]

    said = _summary(reading, await change_rows(ctx, write))
    return await receipt(ctx, said, texts.SAVING.format(reading.title))


async def keep_addition(ctx: ToolContext, words: str) -> None:
    addition = Version("", shortened(words, MAX_ADDITION_CHARS))
    await change_rows(ctx, lambda rows: keep_version(rows, "addition", addition))


async def erase(ctx: ToolContext, *, profile_too: bool) -> str:
    store = ctx.mine(Resumes)
    resume, rewrites = await store.current(), await store.versions("rewrite")
    what = [
        texts.THE_RESUME.format(resume.title) * bool(resume.original),
        texts.THE_ADDITIONS * bool(resume.additions),
        texts.THE_REWRITES.format(len(rewrites)) * bool(rewrites),
        texts.THE_PROFILE * (profile_too and await ctx.mine(Profiles).get() != Profile()),
    ]
    if not any(what):
        raise ToolError(texts.NOTHING_TO_ERASE)
    ctx.confirm(texts.ERASE.format("、".join(filter(None, what))))

    def write(rows: UndoableRows) -> None:
        drop_note(rows.unrecorded(), AWAITING)
        rows.erase(resumes, *[profiles] * profile_too, name=texts.ERASING)

    await change_rows(ctx, write)
    return texts.ERASED


def _without_outdated(known: Profile, old: Resume, reading: Reading) -> Profile:
    """The profile without the facts that only the old résumé stated."""
    if not old.original:
        return known
    kept, gone = "\n".join([reading.text, *old.additions]), old.original
    dropped = {*_mentioned(known.skills, gone)} - {*_mentioned(known.skills, kept)}
    profile = without_values(known, dropped, ["skills"])
    text, read = Quotable(reading.text), facts_of(reading.facts)
    # If the school, major or degree has changed, none of the old schooling is kept.
    same_course = all(
        read[name] == value if name in read else name == "degree" or value in text
        for name, value in facts_of(known).items()
        if name in ("school", "major", "degree")
    )
    return profile if same_course else without_facts(profile, SCHOOLING)


def _mentioned(skills: Iterable[str], text: str) -> list[str]:
    named, source = skills_in(text), Quotable(text)
    return [skill for skill in skills if skill in named or skill in source]


def _summary(reading: Reading, profile: Profile) -> Reply:
    read, known = facts_of(reading.facts), facts_of(profile)
    unread = [name for name in SCHOOLING if name not in read]
    kept = [NAMES[name] for name in unread if name in known]
    lacking = [name for name in unread if name not in known]
    lines = [
        texts.READ.format(spelled(profile)),
        texts.KEPT_AS_TOLD.format("、".join(kept)) * bool(kept),
        texts.UNREAD.format("、".join(NAMES[name] for name in lacking)) * bool(lacking),
        texts.UNFOUNDED.format(shortened("、".join(reading.unfounded), 80))
        * bool(reading.unfounded),
    ]
    return Reply("\n".join(filter(None, lines)), [RECOMMEND, *map(offer_to_ask, lacking)])
