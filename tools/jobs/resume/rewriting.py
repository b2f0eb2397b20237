"""Rewrites: checking and offering one, accepting it, and the résumé that the accepted ones make."""

import asyncio
import time
from collections.abc import Collection, Sequence
from typing import Literal

from tools import Choice, Reply, ToolContext, ToolError
from tools.jobs.last_list import handle
from tools.jobs.profile.store import Profiles, profiles
from tools.jobs.resume import texts
from tools.jobs.resume.inventions import inventions
from tools.jobs.resume.layout import Section, plain, sections
from tools.jobs.resume.quotes import Quotable
from tools.jobs.resume.store import Resume, Resumes, Version, keep_version, resumes, versions_in
from tools.store.files import Files
from tools.text import shortened
from tools.undo_log import UndoableRows, change_rows, read_rows, receipt

Source = Literal[Section, "全文", "本条消息"]

MAKE_WORD = Choice(texts.MAKE_WORD, f"/resume {texts.EXPORT}")


async def offer(ctx: ToolContext, text: str, source: Source, quote: str, target: str) -> Reply:
    """Check a rewrite of the passage quoted, or else of `source`. Keep it, and show it."""
    resume = await ctx.mine(Resumes).current()
    if not resume.text and source != "本条消息":
        raise ToolError(texts.NO_RESUME)
    passage = _passage(resume.original, text, source, quote)
    if source == "本条消息":
        part = ctx.message.text
    else:  # a summary, like a letter, may draw on all the rest
        summary = "\n".join(sections(resume.original).get("自我评价", ()))
        part = resume.original if passage in summary else passage
    basis = "\n".join([part, *resume.additions])
    background = "\n".join([resume.original, *await _skills_told(ctx)])
    addressee = "" if passage else target
    if invented := await asyncio.to_thread(inventions, text, basis, background, addressee):
        raise ToolError(texts.INVENTED.format("、".join(invented[:20])))
    rewrite = Version(f"{source} {target}".strip(), text, passage, target)

    def write(rows: UndoableRows) -> tuple[int, list[int]]:
        kept = keep_version(rows, "rewrite", rewrite)
        rows.name_change(texts.REWRITING)
        together = rows.own_change().ids_in(resumes) | {kept}
        return kept, [r.id for r in versions_in(rows, "rewrite") if r.replaces and r.id in together]

    kept, offered = await change_rows(ctx, write)
    if not passage:
        return Reply(texts.LETTER.format(text), data=texts.REWRITE_KEPT)
    old = shortened(" ".join(passage.split()), 40)
    choices = [
        Choice(texts.ACCEPT_ONE.format(handle(kept)), f"/resume {texts.ACCEPT} {handle(kept)}"),
        Choice(texts.ACCEPT_ALL, " ".join([MAKE_WORD.sends, *map(handle, sorted(offered))])),
    ]
    said = texts.OFFERED.format(id=handle(kept), old=old, new=text)
    return Reply(said, choices, data=texts.REWRITE_KEPT)


async def accept(ctx: ToolContext, ids: Collection[int]) -> Reply:
    chosen = await rewrites_numbered(ctx, ids)

    def write(rows: UndoableRows) -> None:
        rows.update(resumes, resumes.c.id.in_(ids), accepted_at=time.time())

    await change_rows(ctx, write)
    said = texts.ACCEPTED.format(_numbers(chosen))
    return await receipt(ctx, Reply(said, [MAKE_WORD]))


async def rewrites_numbered(ctx: ToolContext, ids: Collection[int]) -> list[Version]:
    """The rewrites with these ids, oldest first. One whose passage is gone is refused."""
    store = ctx.mine(Resumes)
    original = (await store.current()).original
    known = {each.id: each for each in await store.versions("rewrite") if each.replaces}
    for number in ids:
        if number not in known or known[number].replaces not in original:
            raise ToolError(texts.NO_SUCH_REWRITE.format(handle(number)))
    return [known[number] for number in sorted({*ids})]


async def offered_just_now(ctx: ToolContext) -> set[int]:
    """The rewrites of this very turn, which the user cannot have seen yet."""
    return await read_rows(ctx, lambda rows: rows.own_change().ids_in(resumes))


async def export(ctx: ToolContext, ids: Collection[int] = ()) -> Reply:
    """Accept these rewrites, and send the résumé with all that are accepted for the same job."""
    store = ctx.mine(Resumes)
    if not (resume := await store.current()).original:
        raise ToolError(texts.NO_RESUME)
    undoing = (await accept(ctx, ids)).choices[1:] if ids else ()
    accepted = [each for each in await store.versions("rewrite") if each.accepted_at]
    accepted.sort(key=lambda each: (each.accepted_at, each.id), reverse=True)
    text, used, target = _revised(resume, accepted)
    name = "-".join(filter(None, [texts.FILE_NAME, target])) + ".docx"
    ctx.chat.attach(await ctx.mine(Files).save(name, await asyncio.to_thread(_as_word, text)))
    said = texts.EXPORTED.format(_numbers(used)) if used else texts.EXPORTED_AS_IT_IS
    if left := [each for each in accepted if each not in used and each.replaces in resume.original]:
        said += texts.LEFT_OUT.format(_numbers(left))
    return Reply(said, undoing)


def _as_word(text: str) -> bytes:
    from tools.jobs.resume.word import as_word  # `docx` is slow to import, and seldom needed

    return as_word(text)


def _revised(resume: Resume, accepted: Sequence[Version]) -> tuple[str, list[Version], str]:
    """The revised text, the rewrites used, and their job. The latest accepted one decides."""
    fitting = [each for each in accepted if each.replaces in resume.original]
    target = next((each.target for each in fitting if each.target), "")
    placed: dict[range, Version] = {}
    for each in (e for e in fitting if e.target in target or target in e.target):
        span = range(start := resume.original.index(each.replaces), start + len(each.replaces))
        if not any(span.start < other.stop and other.start < span.stop for other in placed):
            placed[span] = each
    text = resume.original
    for span in sorted(placed, key=lambda span: -span.start):
        text = text[: span.start] + plain(placed[span].text) + text[span.stop :]
    return text, list(placed.values()), target


def _passage(original: str, text: str, source: Source, quote: str) -> str:
    """What the rewrite would take the place of. Nothing, if it is a letter or the like."""
    if quote:
        if (passage := Quotable(original).find(quote)) is None:
            raise ToolError(texts.NO_SUCH_PASSAGE)
        if original.count(passage) > 1:
            raise ToolError(texts.PASSAGE_TWICE)
        return passage
    if source == "本条消息":
        return ""
    if source == "全文":
        return original if len(sections(plain(text))) > 1 else ""
    if len(found := sections(original).get(source, [])) > 1:
        raise ToolError(texts.PASSAGE_TWICE)
    return "".join(found)


async def _skills_told(ctx: ToolContext) -> tuple[str, ...]:
    """The profile's skills, unless this very turn changed it and the user has yet to see that."""
    just_now = await read_rows(ctx, lambda rows: rows.own_change().ids_in(profiles))
    return () if just_now else (await ctx.mine(Profiles).get()).skills


def _numbers(rewrites: Sequence[Version]) -> str:
    return "、".join(map(handle, sorted(each.id for each in rewrites)))
