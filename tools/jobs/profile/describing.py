"""The profile in words, for its owner to confirm and for the model to bear in mind."""

from collections.abc import Iterator
from dataclasses import replace

from tools.context import ToolContext
from tools.jobs.profile import texts
from tools.jobs.profile.store import Profile, Profiles
from tools.jobs.texts import CLASS

SCHOOLING = ("year", "degree", "school", "major")
WISHES = ("places", "roles", "job_types", "company_types", "min_pay", "excluded")
_SKILLS_BRIEFED = 6


def facts_of(profile: Profile) -> dict[str, str]:
    """What is known, in words, by the name of its field."""
    known = ((name, getattr(profile, name)) for name in texts.NAMES)
    return {name: _worded(name, value) for name, value in known if value or value == 0}


def spelled(profile: Profile) -> str:
    facts = facts_of(profile)
    for name in facts.keys() & {"min_pay", "excluded"}:  # these mean nothing without their names
        facts[name] = texts.NAMES[name] + facts[name]
    schooling = " ".join(facts.pop(name) for name in SCHOOLING if name in facts)
    wishes = "，".join(facts.pop(name) for name in WISHES if name in facts)
    others = {texts.NAMES[name]: value for name, value in facts.items()}
    lines = {texts.EDUCATION: schooling, **others, texts.WISHES: wishes}
    return "\n".join(f"{name}：{value}" for name, value in lines.items() if value)


async def describe_profile(ctx: ToolContext) -> str | None:
    """One line for a briefing. A group is told nothing."""
    if ctx.session.is_group:
        return None
    profile = await ctx.mine(Profiles).get()
    if profile.skills[_SKILLS_BRIEFED:]:
        profile = replace(profile, skills=(*profile.skills[:_SKILLS_BRIEFED], "…"))
    facts = spelled(profile).replace("\n", "；")
    return texts.KNOWN.format(facts) if facts else None


def differences(known: Profile, profile: Profile) -> Iterator[str]:
    old, new = facts_of(known), facts_of(profile)
    for field, name in texts.NAMES.items():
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


def _worded(name: str, value: str | float | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return "、".join(value)
    if name == "min_pay":
        return texts.PAY.format(float(value) / 1000)
    forms = {"year": CLASS, "years_worked": texts.YEARS, "service_years": texts.YEARS}
    return forms.get(name, "{}").format(value)
