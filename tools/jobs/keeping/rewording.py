"""Knowing a discarded or closed job again, when a table has changed its title, link or code.

Taking a new job for an old one would hide it, so only a match that leaves no doubt counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from sqlalchemy import Connection, select

from tools.jobs.importing.repeats import NEAR, says_the_same
from tools.jobs.job import Job, Posting
from tools.jobs.keeping import writing
from tools.jobs.keeping.decisions import TAKEN_OUT
from tools.jobs.keeping.saving import Groups
from tools.jobs.keeping.writing import PUBLIC
from tools.jobs.normalise.names import bare_post
from tools.jobs.tables import jobs

Name = tuple[str, str, str]  # an employer, a field, and its value
Rows = Mapping[str, Posting]  # by key

_OF_TABLES = PUBLIC & (jobs.c.identity == "") & jobs.c.replaces.is_(None)
_AT_ONCE = 1000  # values in one statement


def under_old_keys(connection: Connection, groups: Groups) -> Groups:
    """The groups, with each reworded row under the key of the job that it was."""
    rows = {
        key: first
        for key, (first, *others) in groups.items()
        if first.company and not (first.identity or others)
    }
    if not rows or not (matches := _matches(rows, _missing(connection, rows, groups))):
        return groups
    for key in _stored_otherwise(connection, {key: rows[key] for key in matches}, groups):
        del matches[key]
    claims = Counter(old for old_keys in matches.values() for old in old_keys)
    sure = {key: old for key, (old, *others) in matches.items() if not others and claims[old] == 1}
    return {sure.get(key, key): group for key, group in groups.items()}


def _missing(connection: Connection, rows: Rows, groups: Groups) -> dict[str, Job]:
    """By key, the jobs of the rows' employers that were taken out, and that no row lists."""
    employers = {row.company for row in rows.values()}
    out = connection.execute(select(*jobs.c["id", "key", "company"]).where(_OF_TABLES, TAKEN_OUT))
    keys = {job.id: job.key for job in out if job.company in employers and job.key not in groups}
    parts = writing.chunks(list(keys), _AT_ONCE)
    return {keys[j.id]: j for ids in parts for j in writing.load(connection, jobs.c.id.in_(ids))}


def _matches(rows: Rows, missing: Mapping[str, Job]) -> dict[str, list[str]]:
    """For the key of each row that could be one of these jobs, the keys of those jobs."""
    by_name: defaultdict[Name, list[str]] = defaultdict(list)
    for key, job in missing.items():
        for name in _names(job):
            by_name[name].append(key)
    employers, matches = {job.company for job in missing.values()}, dict[str, list[str]]()
    for key, row in rows.items():
        if row.company in employers:
            sharing = (by_name.get(name, []) for name in _names(row))
            near = {old for old_keys in sharing if len(old_keys) <= NEAR for old in old_keys}
            if same := [old for old in near if _is_reworded(row, missing[old])]:
                matches[key] = same
    return matches


def _names(posting: Posting) -> Iterator[Name]:
    stated = {"title": bare_post(posting.title), "url": posting.url, "code": posting.code}
    return ((posting.company, field, value) for field, value in stated.items() if value)


def _is_reworded(row: Posting, job: Job) -> bool:
    """Two codes are two posts. One link may serve many, so the titles must be alike too."""
    if row.code and job.code:
        return row.code == job.code and says_the_same(row, job)
    shorter, longer = sorted((bare_post(row.title), bare_post(job.title)), key=len)
    return bool(shorter) and shorter in longer and says_the_same(row, job)


def _stored_otherwise(connection: Connection, rows: Rows, groups: Groups) -> set[str]:
    """The keys of the rows that are stored already, or could as well be a job that was kept."""
    found: set[str] = set()
    for keys in writing.chunks(list(rows), _AT_ONCE):
        found.update(connection.scalars(select(jobs.c.key).where(jobs.c.key.in_(keys), PUBLIC)))
        titled = jobs.c.title.in_({rows[key].title for key in keys})
        kept = select(*jobs.c["key", "company", "title"]).where(titled, _OF_TABLES, ~TAKEN_OUT)
        doubles = {(j.company, j.title) for j in connection.execute(kept) if j.key not in groups}
        found.update(key for key in keys if (rows[key].company, rows[key].title) in doubles)
    return found
