"""The facts that a model, or code, claims to find in a résumé. Each is checked against the text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from tools import ToolError
from tools.jobs.job import DEGREES, Degree
from tools.jobs.normalise import terms
from tools.jobs.profile.facts import LISTS, value_of
from tools.jobs.profile.skills import skills_held, skills_in
from tools.jobs.profile.store import Profile
from tools.jobs.profile.texts import NAMES
from tools.jobs.profile.updating import checked, with_facts
from tools.jobs.resume.layout import PERIOD
from tools.jobs.resume.quotes import Quotable
from tools.text import NUMERALS

MAX_CLAIMS = 120

_WORDS_READ = 200
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")  # they tell Japanese from Chinese
_ABBREVIATED: dict[Degree, str] = {
    "本科": r"\bB\.?(?:A|Sc?|Eng|Ed|BA|SN)\b|\bLL\.?B\b",
    "硕士": r"\bM\.(?:A|S)\b|\bM\.?(?:Sc|Eng|Ed|Phil|PAcc)\b|\bLL\.?M\b",
}


class Claim(BaseModel, coerce_numbers_to_str=True):
    name: str  # a field of the profile
    value: str
    quote: str | None = None  # the résumé's own words, where they are not the value itself


def supported_facts(claims: Iterable[Claim], text: str, now: datetime) -> tuple[Profile, list[str]]:
    """The facts that hold, and the values of the other claims."""
    source, is_chinese = Quotable(text), not _KANA.search(text)
    profile, unfounded = Profile(), []
    unheld = {*skills_in(text)} - {*skills_held(text)}
    endings = PERIOD.sub(lambda period: period[0][4:], text)  # each period loses its first year
    for claim in [each for each in claims if each.name in NAMES and each.value][:MAX_CLAIMS]:
        try:
            value = checked(claim.name, value_of(claim.name, [claim.value]), now)
            quote = source.find(claim.quote or claim.value)
            is_misread = (claim.name == "skills" and unheld & {*skills_in(claim.value)}) or (
                claim.name == "year" and not _has_figure(endings, "year", value)
            )
            if quote is None or is_misread or not _supports(quote, claim, value, is_chinese):
                unfounded.append(claim.value)
                continue
            earlier = getattr(profile, claim.name)
            if claim.name in LISTS or earlier in (None, ""):
                value = earlier + value if claim.name in LISTS else value
                profile = with_facts(profile, {claim.name: value}, now)
        except (ValueError, ToolError):
            unfounded.append(claim.value)
    return profile, unfounded


def degrees_in(text: str) -> list[Degree]:
    """The degrees that the text names, lowest first."""
    found = {terms.degree(word) for word in re.findall(r"[\w.]{1,40}", text)[:_WORDS_READ]}
    found |= {degree for degree, short in _ABBREVIATED.items() if re.search(short, text)}
    return [degree for degree in DEGREES[1:] if degree in found]


def _supports(quote: str, claim: Claim, value: Any, is_chinese: bool) -> bool:
    """Whether the quote says what is claimed. A translation is taken on trust."""
    if isinstance(value, int | float):
        return _has_figure(quote, claim.name, value)
    if claim.name == "degree" and (named := degrees_in(quote)):
        return value in named
    if claim.value in Quotable(quote) or _has_synonym(quote, claim.name, value):
        return True
    if claim.name == "skills" and (named_skills := skills_in(claim.value)):
        return {*named_skills} <= {*skills_in(quote)} or _is_translated(quote, claim, is_chinese)
    return _is_translated(quote, claim, is_chinese)


def _is_translated(quote: str, claim: Claim, is_chinese: bool) -> bool:
    return bool(_CHINESE.search(claim.value)) and not (is_chinese and _CHINESE.search(quote))


def _has_synonym(quote: str, field: str, value: object) -> bool:
    """Whether a word of the quote is another name for the value, as 党员 is for 中共党员."""
    for word in re.findall(r"\w+", quote)[:20]:
        with suppress(ValueError):
            if value_of(field, [word]) == value:
                return True
    return False


def _has_figure(quote: str, field: str, value: float) -> bool:
    figures = {float(figure) for figure in re.findall(r"\d{1,9}(?:\.\d{1,3})?", quote)}
    if field in ("year", "birth_year"):  # 2027.06 and 27届
        return bool({int(figure) for figure in figures} & {value, value % 100})
    if field in ("years_worked", "service_years") and not re.search("年|y(?:ea)?r", quote, re.I):
        return False
    figures |= {NUMERALS.index(c) + 1 for c in quote.replace("两", "二") if c in NUMERALS}
    return any(figure * unit == value for figure in figures for unit in (1, 1000, 10_000))
