"""The one way in which what a user says becomes part of their profile."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from tools import Reply, ToolContext, ToolError
from tools.jobs.advice import texts
from tools.jobs.finding.criteria import MAX_VALUES, Criteria, is_among
from tools.jobs.profile.describing import WISHES, facts_of, spelled
from tools.jobs.profile.skills import SKILLS
from tools.jobs.profile.store import Profile, Version, keep_version, profile_in, put_profile
from tools.jobs.profile.texts import NAMES
from tools.signature import Arguments
from tools.text import shortened
from tools.undo_log import UndoableRows, change_rows, receipt

MAX_SKILLS = 80
MAX_ADDITION_CHARS = 2000

# The parameters that are not named as their fields are.
FIELDS = {"cities": "places", "exclude": "excluded", "add_skills": "skills"}
_WANTED = ("places", "roles", "job_types", "company_types")


Rewish = Callable[[Criteria], Criteria]


async def update(
    ctx: ToolContext, stated: Arguments, rewish: Rewish | None = None, addition: str = ""
) -> Reply:
    """Store the facts, and say what differs. `addition` is kept for rewrites to draw on."""

    def write(rows: UndoableRows) -> tuple[Profile, Profile]:
        known = profile_in(rows)
        if (profile := changed(known, stated, rows.now, rewish)) != known:
            put_profile(rows, profile)
        if addition:
            keep_version(rows, "addition", Version("", shortened(addition, MAX_ADDITION_CHARS)))
        return known, profile

    known, profile = await change_rows(ctx, write)
    news = [*_differences(known, profile), *[texts.ADDITION_KEPT] * bool(addition)]
    said = texts.NOTED.format("；".join(news)) if news else texts.UNCHANGED
    return await receipt(ctx, Reply(said, data=spelled(profile) or texts.NOTHING_KNOWN))


def changed(
    known: Profile, stated: Arguments, now: datetime, rewish: Rewish | None = None
) -> Profile:
    """`stated` holds arguments of `update_profile`. An empty one changes nothing."""
    profile = _cleared(known, stated.get("clear", ()))
    if rewish:
        profile = _wishing(profile, rewish(wishes_of(profile)))
    given = {FIELDS.get(name, name): value for name, value in stated.items()}
    facts = {
        name: _checked(name, value, now)
        for name, value in given.items()
        if name in NAMES and value not in (None, "", (), "不限")
    }
    unwanted = {SKILLS.name(skill).lower() for skill in stated.get("remove_skills", ())}
    skills = joined([*profile.skills, *facts.get("skills", ())])
    facts["skills"] = tuple(skill for skill in skills if skill.lower() not in unwanted)
    return replace(_yielding(profile, facts), **facts)


def wishes_of(profile: Profile) -> Criteria:
    wishes = {name: getattr(profile, name) for name in WISHES if name != "roles"}
    return Criteria(**wishes, keywords=(profile.roles,) if profile.roles else ())


def joined(skills: Iterable[str]) -> tuple[str, ...]:
    """Each once, under its usual name."""
    unique = {name.lower(): name for name in map(SKILLS.name, filter(None, skills))}
    return tuple(unique.values())[-MAX_SKILLS:]


def _wishing(profile: Profile, wishes: Criteria) -> Profile:
    stated = {name: getattr(wishes, name) for name in WISHES if name != "roles"}
    return replace(profile, **stated, roles=tuple(wishes.words()[:MAX_VALUES]))


def _cleared(profile: Profile, names: Iterable[str]) -> Profile:
    fields = {FIELDS.get(name, name) for name in names}
    if "wishes" in fields:
        fields = fields - {"wishes"} | {*WISHES}
    if unknown := fields - NAMES.keys():
        raise ToolError(texts.NO_SUCH_FACT.format("、".join(sorted(unknown)), "、".join(NAMES)))
    return replace(profile, **{name: getattr(Profile(), name) for name in fields})


def _checked(name: str, value: Any, now: datetime) -> Any:
    if isinstance(value, tuple):
        distinct = tuple(dict.fromkeys(each for each in value if each not in ("", "不限")))
        if name != "skills" and len(distinct) > MAX_VALUES:
            raise ToolError(texts.TOO_MANY.format(NAMES[name], MAX_VALUES))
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
        raise ToolError(texts.OUT_OF_RANGE.format(NAMES[name], *bounds[name]))
    return value


def _yielding(profile: Profile, facts: Mapping[str, Any]) -> Profile:
    """What is now wanted is excluded no longer, and the reverse."""
    wanted = [word for name in _WANTED for word in facts.get(name, ())]
    against = dict.fromkeys(_WANTED, facts.get("excluded", ())) | {"excluded": wanted}
    kept: dict[str, Any] = {
        name: tuple(word for word in getattr(profile, name) if not is_among(word, others))
        for name, others in against.items()
    }
    return replace(profile, **kept)


def _differences(known: Profile, profile: Profile) -> Iterable[str]:
    old, new = facts_of(known), facts_of(profile)
    for field, name in NAMES.items():
        if field == "skills" or old.get(field) == new.get(field):
            continue
        if field not in new:
            yield texts.CLEARED.format(name, old[field])
        else:
            yield f"{name} {new[field]}" + (texts.WAS.format(old[field]) if field in old else "")
    if added := [skill for skill in profile.skills if skill not in known.skills]:
        yield texts.SKILLS_ADDED.format("、".join(added))
    if removed := [skill for skill in known.skills if skill not in profile.skills]:
        yield texts.SKILLS_REMOVED.format("、".join(removed))
