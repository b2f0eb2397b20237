"""The one way in which a profile changes, be it by a tool, a command or a résumé."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from tools import Reply, ToolContext, ToolError
from tools.jobs.finding.criteria import MAX_VALUES, Criteria, is_among
from tools.jobs.profile import texts
from tools.jobs.profile.describing import WISHES, differences, spelled
from tools.jobs.profile.facts import LISTS
from tools.jobs.profile.skills import SKILLS
from tools.jobs.profile.store import Profile, profile_in, put_profile
from tools.signature import Arguments
from tools.undo_log import UndoableRows, change_rows, receipt

MAX_SKILLS = 80

# The parameters of `update_profile` that are not named as their fields are.
FIELDS = {"cities": "places", "exclude": "excluded", "add_skills": "skills"}
_WANTED = ("places", "roles", "job_types", "company_types")


async def update(ctx: ToolContext, change: Callable[[Profile], Profile], *also: str) -> Reply:
    """Make the change, and say what differs. `also` lists anything else that was stored."""
    known, profile = await change_rows(ctx, lambda rows: apply(rows, change))
    news = [*differences(known, profile), *also]
    said = texts.NOTED.format("；".join(news)) if news else texts.UNCHANGED
    return await receipt(ctx, Reply(said, data=spelled(profile) or texts.NOTHING_KNOWN))


def apply(rows: UndoableRows, change: Callable[[Profile], Profile]) -> tuple[Profile, Profile]:
    """Store the change, and return the profile before and after it."""
    known = profile_in(rows)
    if (profile := change(known)) != known:
        put_profile(rows, profile)
    return known, profile


def with_facts(known: Profile, stated: Arguments, now: datetime) -> Profile:
    """The profile with these facts, named as fields or parameters. Empty ones are skipped."""
    given = {FIELDS.get(name, name): value for name, value in stated.items()}
    facts = {
        name: checked(name, value, now)
        for name, value in given.items()
        if name in texts.NAMES and _is_stated(name, value)
    }
    skills = map(SKILLS.name, [*known.skills, *facts.get("skills", ())])
    facts["skills"] = tuple({skill.lower(): skill for skill in skills}.values())[-MAX_SKILLS:]
    return replace(_without_contradicted(known, facts), **facts)


def with_wishes(profile: Profile, wishes: Criteria) -> Profile:
    stated = {name: getattr(wishes, name) for name in WISHES if name != "roles"}
    return replace(profile, **stated, roles=tuple(wishes.words()[:MAX_VALUES]))


def without_facts(profile: Profile, names: Iterable[str]) -> Profile:
    fields = {FIELDS.get(name, name) for name in names}
    if "wishes" in fields:
        fields = fields - {"wishes"} | {*WISHES}
    if unknown := fields - texts.NAMES.keys():
        raise ToolError(
            texts.NO_SUCH_FACT.format("、".join(sorted(unknown)), "、".join(texts.NAMES))
        )
    return replace(profile, **{name: getattr(Profile(), name) for name in fields})


def without_values(profile: Profile, words: Iterable[str], lists: Iterable[str] = LISTS) -> Profile:
    """The profile without these skills or wishes, under any of their names."""
    names = [name for word in words for name in (word, SKILLS.name(word))]
    kept: dict[str, Any] = {
        field: tuple(value for value in getattr(profile, field) if not is_among(value, names))
        for field in lists
    }
    return replace(profile, **kept)


def checked(name: str, value: Any, now: datetime) -> Any:
    """The value as it is stored, or ToolError."""
    if isinstance(value, tuple):
        distinct = tuple(dict.fromkeys(each for each in value if each not in ("", "不限")))
        if name != "skills" and len(distinct) > MAX_VALUES:
            raise ToolError(texts.TOO_MANY.format(texts.NAMES[name], MAX_VALUES))
        return distinct
    if name in ("year", "birth_year") and 0 < value < 100:
        value += 2000 if 2000 + value <= now.year + 10 else 1900
    bounds = {
        "year": (1970, now.year + 10),
        "birth_year": (now.year - 80, now.year - 14),
        "years_worked": (0, 60),
        "service_years": (0, 60),
        "min_pay": (500, 1_000_000),
    }
    if name in bounds and not bounds[name][0] <= value <= bounds[name][1]:
        raise ToolError(texts.OUT_OF_RANGE.format(texts.NAMES[name], *bounds[name]))
    return value


def _is_stated(name: str, value: object) -> bool:
    """Models write 0 for a number that they were not told, but years of work may well be 0."""
    if name in ("years_worked", "service_years"):
        return value is not None
    return bool(value) and value != "不限"


def _without_contradicted(profile: Profile, facts: Mapping[str, Any]) -> Profile:
    """Remove what the new facts contradict: an exclusion that is now wanted, or the reverse."""
    wanted = [word for name in _WANTED for word in facts.get(name, ())]
    profile = without_values(profile, wanted, ["excluded"])
    return without_values(profile, facts.get("excluded", ()), _WANTED)
