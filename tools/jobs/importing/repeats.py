"""Which rows are the same job: within one source, and between a source and the catalogue.

Rows can be the same only if they share a key: a feed's id, or else company, title, post code and
link. Between a feed and another source, a likeness of names is enough.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from tools.jobs.job import Job, Posting
from tools.jobs.normalise.names import bare_employer, bare_post

PostingT = TypeVar("PostingT", bound=Posting)

NEAR = 20  # how many rows of one key a row is compared with, when none is its exact copy

# Fields that are read from one cell change together.
_FIELD_GROUPS = (
    ("cities", "nationwide", "location", "inferred_place"),
    ("salary", "salary_text"),
    ("deadline", "deadline_text"),
    ("graduation_years",),
    ("degree",),
    ("job_types",),
    ("referral_code",),
    ("company_type",),
    ("industry",),
    ("experience",),
    ("links",),
    ("description",),
)
_NAMES = (("company",), ("title",), ("code",), ("url",))  # under a feed's id, these change too
# Lines that differ between two exports of the same job.
_VOLATILE = re.compile(
    r"^(?:[^\n：]{0,20}(?:更新|发布|刷新|抓取|爬取|采集|录入|核验|浏览|活跃|posted|update|issue|publish|crawl)"
    r"[^\n：]{0,20}|日期|时间|age|(?:\w+\.)?date|页码|关键[词字])：.*\n?",
    re.I | re.M,
)
_TRACKING = re.compile(r"^https?://|[?&]utm_\w+=[^&#]*|/$")
# BOSS直聘 names the job in the path, and signs each search result's link afresh.
_SESSION = re.compile(r"(zhipin\.com/job_detail/[\w~-]+\.html)\?\S*")


def key_of(posting: Posting) -> str:
    if posting.identity:
        return _digest(posting.identity)
    names = unicodedata.normalize("NFKC", f"{posting.company}|{posting.title}|{posting.code or ''}")
    link = _TRACKING.sub("", _SESSION.sub(r"\1", posting.url or ""))
    key = f"{names.casefold().replace(' ', '')}|{link}"
    if not (posting.company or posting.url or posting.code):  # a title alone identifies nothing
        key = f"{posting.title}|{posting.location}|{posting.salary_text}"
    return _digest(key)


def likeness_of(posting: Posting) -> str:
    return _digest(f"{bare_employer(posting.company)}|{bare_post(posting.title)}")


def is_twin(posting: Posting, job: Job) -> bool:
    """Whether a job of the same likeness, from another source, is this very one.

    Two ids of one feed are two jobs, and so are two rows that tables tell apart.
    """
    feeds = {each.identity.partition(":")[0] for each in (posting, job)}
    return (
        len(feeds) > 1 and bool(posting.company and posting.title) and _could_update(posting, job)
    )


def distinct(postings: Iterable[Posting]) -> dict[str, list[Posting]]:
    """The different jobs under each key. A repeat fills the blanks of the row that it repeats."""
    groups: defaultdict[str, list[Posting]] = defaultdict(list)
    seen: dict[str, set[Hashable]] = {}  # the facts of the rows under each key that recurs
    for posting in postings:
        if not (group := groups[key := key_of(posting)]):
            group.append(posting)
            continue
        if key not in seen:
            seen[key] = {_facts(group[0])}
        if (facts := _facts(posting)) in seen[key]:
            continue
        seen[key].add(facts)
        for index in range(len(group))[-NEAR:]:
            if posting.identity or _agree(facts, _facts(group[index])):
                group[index] = updated(posting, group[index])
                break
        else:
            group.append(posting)
    return groups


def paired(postings: Sequence[Posting], stored: Sequence[Job]) -> list[tuple[Posting, Job | None]]:
    """Each posting of one key, with the stored job that it repeats or updates."""
    if not stored:
        return [(posting, None) for posting in postings]
    if postings[0].identity:
        return [(postings[0], stored[0])]
    pairs: dict[int, Job] = {}
    free = {job.id: job for job in stored}
    for fingerprint in (_original_row, _facts):
        by_fingerprint = {fingerprint(job): job for job in free.values()}
        for index, posting in enumerate(postings):
            if index not in pairs and (job := by_fingerprint.pop(fingerprint(posting), None)):
                pairs[index] = free.pop(job.id)
    left = [index for index in range(len(postings)) if index not in pairs]
    if len(left) <= NEAR:
        for index in left:
            options = [job for job in free.values() if _could_update(postings[index], job)]
            if options:
                best = max(options, key=lambda job: _agreement(postings[index], job))
                pairs[index] = free.pop(best.id)
    return [(posting, pairs.get(index)) for index, posting in enumerate(postings)]


def updated(old: PostingT, new: Posting) -> PostingT:
    """`old` with all that `new` states. What `new` is silent on stays."""
    keeps_place = new.inferred_place and not old.inferred_place and old.cities
    facts = _FIELD_GROUPS[1:] if keeps_place else _FIELD_GROUPS
    groups = (*facts, *_NAMES) if new.identity else facts
    stated = (names for names in groups if any(getattr(new, name) for name in names))
    changes = {name: getattr(new, name) for names in stated for name in names}
    changes |= {"withdrawn": new.withdrawn, "upcoming": new.upcoming}
    return replace(old, **changes, original=new.original or old.original)


def reads_the_same(posting: Posting, job: Job) -> bool:
    """Whether the row and its nearest heading are unchanged. Titles further up may differ."""
    return bool(job.original) and posting.original.endswith(job.original) and not posting.identity


def says_the_same(posting: Posting, job: Job) -> bool:
    """Names aside, neither states a fact that the other contradicts."""
    return _agree(_facts(posting), _facts(job))


def differs(one: Posting, other: Posting) -> bool:
    named = ((getattr(one, name), getattr(other, name)) for (name,) in _NAMES)
    renamed = bool(one.identity) and any(ours != theirs for ours, theirs in named)
    return renamed or _facts(one) != _facts(other)


def _digest(key: str) -> str:
    return hashlib.blake2b(key.encode(), digest_size=10).hexdigest()


def _original_row(job: Posting) -> Hashable:
    return job.original or job


def _facts(job: Posting) -> tuple[Hashable, ...]:
    return (
        job.location or job.cities,
        job.salary or job.salary_text,
        job.deadline or job.deadline_text,
        job.withdrawn,
        job.upcoming,
        job.graduation_years,
        job.degree,
        job.job_types,
        job.referral_code,
        job.company_type,
        job.industry,
        job.experience,
        job.links,
        _SESSION.sub(r"\1", _VOLATILE.sub("", job.description)).strip(),
    )


def _agree(ours: Iterable[Hashable], theirs: Iterable[Hashable]) -> bool:
    return all(a == b or not a or not b for a, b in zip(ours, theirs, strict=True))


def _agreement(posting: Posting, job: Job) -> int:
    return sum(a == b for a, b in zip(_facts(posting), _facts(job), strict=True))


def _could_update(posting: Posting, job: Job) -> bool:
    """The same title in another city, or for another class, is another job."""
    names = {"cities", "job_types", "graduation_years"} - {*job.corrected}
    scopes = ((getattr(posting, name), getattr(job, name)) for name in names)
    return all(not ours or not theirs or set(ours) & set(theirs) for ours, theirs in scopes)
