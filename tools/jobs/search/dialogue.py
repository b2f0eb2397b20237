"""A search as part of a conversation: it follows on from the last, and knows who is asking."""

from dataclasses import dataclass, replace
from typing import Literal

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.listing import listed
from tools.jobs.offline.query_parser import Request, read_request
from tools.jobs.profile.store import Profile, Profiles
from tools.jobs.search import texts
from tools.jobs.search.criteria import SYNONYMS, Criteria, is_among, kind_of
from tools.jobs.search.finder import MAX_COUNTED, Finder, Found
from tools.jobs.search.misses import Misses
from tools.store.notes import Note, Notes

Mode = Literal["new", "refine", "more"]

MAX_SEEN = 500


@dataclass(frozen=True)
class Trail:
    """The last search, and the jobs shown since it began."""

    criteria: Criteria
    earlier: tuple[int, ...] = ()
    page: tuple[int, ...] = ()
    message_id: str = ""

    def seen_before(self, ctx: ToolContext, criteria: Criteria) -> tuple[int, ...]:
        """A page made for this very message, before a crash, never reached the user."""
        is_rerun = (self.message_id, self.criteria) == (ctx.message.id, criteria)
        return self.earlier if is_rerun else tuple(dict.fromkeys(self.earlier + self.page))


@dataclass(frozen=True)
class Page:
    summary: str
    jobs: list[str]
    note: str

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [self.summary, *self.jobs, self.note]))


TRAIL = Note("search", Trail)


async def search(ctx: ToolContext, query: str, mode: Mode | None = None) -> Page:
    """With no `mode`, the user's own words say whether this follows on from the last search."""
    asked, said = (read_request(text, ctx.now()) for text in (query, ctx.message.text))
    trail = await ctx.mine(Notes).get(TRAIL)
    mode = mode or _mode(asked, said, trail)
    if trail is None and mode == "more" and not asked.criteria:
        raise ToolError(texts.NOTHING_TO_CONTINUE)
    profile, remembered = await _profile(ctx, said)
    if trail is None or mode == "new":
        trail = Trail(profile.standing_criteria())
    scraps = await _scraps(ctx, asked)
    criteria = asked.applied_to(trail.criteria).without_words(*scraps)
    seen = trail.seen_before(ctx, criteria)
    # A narrower or sorted list must hold its best jobs, seen or not.
    wants_others = mode == "more" or criteria.places != trail.criteria.places
    if wants_others and len(seen) >= MAX_SEEN:
        raise ToolError(texts.ENOUGH_SHOWN.format(criteria=criteria))
    skipped = seen if wants_others else ()
    found = await ctx.mine(Finder).search(criteria, skip=skipped)
    summary = outcome(criteria, found)
    if found.total and not found.jobs and mode != "more":  # back in a city that they have seen
        found = await ctx.mine(Finder).search(criteria)
    if criteria and not found.total:
        await ctx.mine(Misses).record(criteria)
        summary += await _barred_by_memory(ctx, criteria, profile, asked)
    page = tuple(job.id for job in found.jobs)
    await ctx.mine(Notes).put(TRAIL, Trail(criteria, seen[-MAX_SEEN:], page, ctx.message.id))
    lines = await listed(ctx, found.jobs, criteria.cities())
    ignored = texts.IGNORED.format("”“".join(scraps)) if scraps else ""
    return Page(ignored + summary, lines, remembered + texts.MORE * found.has_more)


def outcome(criteria: Criteria, found: Found) -> str:
    """How many jobs there are or, with none, what to relax."""
    if found.total:
        sentence = texts.FOUND if found.jobs else texts.ALL_SHOWN
        return sentence.format(criteria=criteria, total=_counted(found.total))
    if not found.catalogue_has_jobs:
        return texts.EMPTY
    options = [texts.RELAXATION.format(name=n, total=_counted(t)) for n, t in found.relaxations]
    advice = texts.RELAX.format("；".join(options)) if options else texts.NO_SINGLE_CAUSE
    return texts.NONE.format(criteria=criteria) + advice


async def describe_search(ctx: ToolContext) -> str | None:
    trail = await ctx.mine(Notes).get(TRAIL)
    return texts.LAST_SEARCH.format(trail.criteria) if trail else None


def _mode(asked: Request, said: Request, trail: Trail | None) -> Mode:
    """A query for what neither the message nor the last search names is a new search."""
    named = [*said.criteria.names(), *said.accepted.names()]
    named += trail.criteria.names() if trail else []
    if not all(is_among(name, named) for name in asked.criteria.names()):
        said = Request(Criteria())
    if asked.more or said.more:
        return "more"
    return "refine" if asked.follows_up or said.follows_up or said.is_bare else "new"


async def _barred_by_memory(
    ctx: ToolContext, criteria: Criteria, profile: Profile, asked: Request
) -> str:
    """A word on the filters that came from the profile, if they alone leave no job."""
    standing = profile.standing_criteria().without(*asked.criteria.stated()).stated()
    unsaid = {name: value for name, value in standing.items() if getattr(criteria, name) == value}
    if not unsaid:
        return ""
    total = (await ctx.mine(Finder).search(criteria.without(*unsaid), limit=0)).total
    return texts.BARRED.format(facts=Criteria(**unsaid), total=_counted(total)) if total else ""


async def _scraps(ctx: ToolContext, asked: Request) -> list[str]:
    """Bits of a sentence that no job mentions, unless they are all that it asks for."""
    if not asked.doubtful:
        return []
    absent = await ctx.mine(Finder).unmentioned(asked.doubtful)
    return absent if asked.criteria.without_words(*absent).keywords else []


async def _profile(ctx: ToolContext, said: Request) -> tuple[Profile, str]:
    """The profile with what this message adds to it, and a word on that. A group has none."""
    if ctx.session.is_group:
        return Profile(), ""
    profiles = ctx.mine(Profiles)
    profile = await profiles.get()
    words = said.criteria.words()
    passing = [word for word in words if word not in SYNONYMS or kind_of(word) != "role"]
    stated = said.criteria.without_words(*passing) if said.about_self else Criteria()
    if not said.introduces:  # 想找硕士岗 does not overrule a résumé
        stated = stated.without(*profile.standing_criteria().without("excluded").stated())

    def learn(known: Profile) -> Profile:
        return known.conceding([*said.conceded, *said.accepted.names()]).learning(stated)

    if learn(profile) == profile:
        return profile, ""
    kept = replace(Profile().learning(stated).wishes(), year=stated.year, degree=stated.degree)
    return await profiles.change(learn), texts.REMEMBERED.format(kept) if kept else ""


def _counted(total: int) -> str:
    return f"{total}+" if total >= MAX_COUNTED else str(total)
