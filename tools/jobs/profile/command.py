"""`/profile`, which shows, sets and clears every fact with no model. It does all or nothing."""

import re
from collections.abc import Sequence
from typing import Any

from tools import Reply, ToolContext, ToolError
from tools.jobs.profile import texts
from tools.jobs.profile.asking import RECOMMEND, ask_for, offer_to_ask
from tools.jobs.profile.describing import facts_of, spelled
from tools.jobs.profile.facts import LISTS, value_of
from tools.jobs.profile.skills import SKILLS
from tools.jobs.profile.store import Profile, Profiles
from tools.jobs.profile.updating import FIELDS, update, with_facts, without_facts, without_values

_FIELD_NAMED = FIELDS | {
    word: field
    for field in [*texts.NAMES, "wishes"]
    for word in (field, texts.NAMES.get(field, field), *texts.OTHER_NAMES.get(field, ()))
}
_SEPARATOR = re.compile(r"[\s,，、;；:：=＝]+")
_MOST_NEEDED = ("major", "degree", "year", "party", "gender", "birth_year", "hometown")
_MAX_WORDS = 120


async def profile_command(ctx: ToolContext, argument: str) -> Reply:
    profile = await ctx.mine(Profiles).get()
    words = [word for word in _SEPARATOR.split(argument.rstrip("。"), _MAX_WORDS) if word]
    if not words:
        return _overview(profile)
    verb, *rest = words
    if verb.lower() in (*texts.CLEAR, *texts.REMOVE):
        if rest or verb.lower() in texts.REMOVE:
            return await update(ctx, lambda known: _without(known, rest))
        if profile != Profile():
            ctx.confirm(texts.CLEAR_ALL.format(spelled(profile)))
        return await update(ctx, lambda _: Profile())
    given = _grouped(words)
    if unanswered := [field for field, values in given.items() if not values]:
        if len(given) > 1:
            raise _refusal(unanswered[0], [])
        return ask_for(unanswered[0], ctx.now().date())
    lifted = [field for field, values in given.items() if values == ["不限"]]
    facts = {field: _value(field, given[field]) for field in given if field not in lifted}
    return await update(ctx, lambda p: with_facts(without_facts(p, lifted), facts, ctx.now()))


def _overview(profile: Profile) -> Reply:
    unknown = [field for field in _MOST_NEEDED if field not in facts_of(profile)]
    usage = texts.USAGE.format("、".join(texts.NAMES.values()))
    text = f"{spelled(profile) or texts.NOTHING_KNOWN}\n\n{usage}"
    return Reply(text, [*map(offer_to_ask, unknown[:3]), RECOMMEND])


def _grouped(words: Sequence[str]) -> dict[str, list[str]]:
    """The words that follow each fact's name. A verb such as 去掉 among them is refused."""
    given: dict[str, list[str]] = {}
    field = ""
    for word in words:
        if (named := _FIELD_NAMED.get(word.lower())) in texts.NAMES:
            given.setdefault(field := named, [])
        elif field and word not in (*texts.CLEAR, *texts.REMOVE):
            given[field].append(word)
        else:
            raise ToolError(texts.NO_SUCH_FACT.format(word[:20], "、".join(texts.NAMES.values())))
    return given


def _value(field: str, words: list[str]) -> Any:
    """The value that the words give a fact. Only a list or a Latin name may have several."""
    if field not in (*LISTS, "hometown") and words[1:] and not "".join(words).isascii():
        raise _refusal(field, words)
    try:
        return value_of(field, _rejoined(words) if field == "skills" else words)
    except ValueError:
        raise _refusal(field, words) from None


def _refusal(field: str, words: list[str]) -> ToolError:
    name, example = texts.NAMES[field], texts.EXAMPLES[field]
    return ToolError(texts.BAD_VALUE.format(words=" ".join(words)[:40], name=name, example=example))


def _without(profile: Profile, words: Sequence[str]) -> Profile:
    """The profile without the facts named or, if a list's values are given, without those."""
    values = _rejoined([word for word in words if word.lower() not in _FIELD_NAMED])
    fields = [_FIELD_NAMED[word.lower()] for word in words if word.lower() in _FIELD_NAMED]
    stated = [facts_of(profile).get(field) for field in fields if field not in LISTS]
    if fields and (not values or (values == stated and len(stated) == len(fields))):
        return without_facts(profile, fields)
    lists = [field for field in fields if field in LISTS] if fields else LISTS
    for value in values or [""]:
        if without_values(profile, [value], lists) == profile:
            raise ToolError(texts.NOT_THERE.format(value[:20]))
    return without_values(profile, values, lists)


def _rejoined(words: Sequence[str]) -> list[str]:
    """Join the words that make one skill's name, such as Spring Boot."""
    joined: list[str] = []
    for word in words:
        if joined and f"{joined[-1]} {word}" in SKILLS:
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined
