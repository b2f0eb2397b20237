"""Conditions in running text. A clause bars somebody only if every word of it was understood."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tools.jobs.eligibility import pieces, wording
from tools.jobs.eligibility.phrases import READERS, Setting, graduating
from tools.jobs.job import Degree, Fact, Requirement
from tools.jobs.vocabulary import squeezed

MAX_CLAUSE_CHARS = 300  # a longer one is not read

_SEPARATOR = re.compile(
    r"[，,；;。！!|]|(?<=[a-z])\. "
    r"|(?:\n|(?<=[\u4e00-\u9fff□]) (?= {0,8}(?:[\u4e00-\u9fff]|\d\d?[.、．])))"
    r"(?!\s{0,8}(?:[或及]|以[上下]))"
)
_HEADING = re.compile(r"(?:任职|岗位|职位|应聘|工作)(?:要求|条件|资格|职责|内容)[:：]")
_NUMBERING = re.compile(r"(?:[(（]?\d\d? ?[.、．)）](?!\d+[分年])|[①-⑩•·*-])\s*")
_NEEDS_THE_NEXT = re.compile(r"(?:的|报考者|[:：])$|^(?:如|若|(?:非应届|往届).{0,8}$)")
_NAMES_A_GROUP = re.compile(r"(?!.*限|[须需]).{2,16}(?:报考|人员|考生|者)")
_CONTINUES = re.compile(r"或|及|[(（]")
_AGE_THEN_DATE = re.compile(r"(?:年龄)?\d\d周?岁及?以下\(即?([^()]{5,30}出生)\)")


def clauses(text: str) -> list[str]:
    """Split a text into clauses, in its own words. Parts that depend on each other stay one."""
    found: list[list[str]] = []
    for piece in pieces.split(_HEADING.sub("\n", text), _SEPARATOR):
        if numbered := _NUMBERING.match(piece):
            found.append([piece[numbered.end() :]])
        elif found and _belong_together(found[-1][-1][-40:], piece):
            found[-1].append(piece)
        else:
            found.append([piece])
    return ["，".join(filter(None, parts)).replace("：，", "：") for parts in found if any(parts)]


def _belong_together(before: str, piece: str) -> bool:
    is_their_duty = _NAMES_A_GROUP.fullmatch(before) and re.match("[须需还]|应(?!届)|要求", piece)
    return bool(is_their_duty or _CONTINUES.match(piece) or _NEEDS_THE_NEXT.search(before))


@lru_cache(maxsize=8192)
def excepted(clause: str) -> frozenset[Fact]:
    """The facts for which a clause makes an exception, as in 特别优秀者可放宽学历."""
    plain = squeezed(clause[:MAX_CLAUSE_CHARS])
    if not wording.EXCEPTION.search(plain):
        return frozenset()
    facts = frozenset(fact for fact, words in wording.FACT_WORDS.items() if words.search(plain))
    if wording.RELAXED_AGE.search(plain):  # `Setting.oldest` already allows for the higher age
        return facts & {"degree"}
    if facts or not re.search("放宽|不受此限|^但", plain):
        return facts
    if "放宽" in plain:
        return frozenset(["birth_year", "degree", "years_worked"])
    return frozenset(wording.FACT_WORDS)


@lru_cache(maxsize=8192)
def requirements(clause: str, setting: Setting) -> tuple[Requirement, ...]:
    if len(clause) > MAX_CLAUSE_CHARS:
        return tuple(replace(each, quote=clause) for each in _unread(squeezed(clause), setting))
    plain = _AGE_THEN_DATE.sub(r"\1", re.sub("[“”\"'‘’]", "", squeezed(clause)))
    degrees, plain = _split_degrees(plain)
    found = list(_read(plain, setting))
    if found and re.match("(?:非应届|往届).*[须需应]", plain):  # it asks nothing of a new graduate
        found = [replace(graduating(setting), doubts=(), otherwise="check")]
    return tuple(replace(each, quote=clause, degrees=degrees) for each in found)


def _split_degrees(plain: str) -> tuple[tuple[Degree, ...], str]:
    """The degrees that a clause concerns, if not all, and what it says of them."""
    bare = plain.removeprefix("要求").removeprefix("以")
    for degrees, words in wording.FOR_DEGREES.items():
        lead = words.match(bare)
        if lead and not wording.FOR_ANOTHER_DEGREE.search(bare, lead.end() + 4):
            return degrees, re.sub("^(?:学历)?的?(?:报考者?|考生)?[:,]?", "", bare[lead.end() :])
    return (), plain


def _read(plain: str, setting: Setting) -> Iterator[Requirement]:
    """What a clause requires. Words that no phrase explains leave it for the user to check."""
    outside, asides = pieces.asides(re.sub(r"(?:证书?)?\(a类\)", "a类", plain))
    found, rest = _phrases(outside, setting)
    if wording.NO_CONDITION.search(outside):
        loose = replace(setting, is_formal=False)  # 从事执法工作（限男性）
        is_excepted = wording.EXCEPTION.search(outside) or "优先" in outside
        yield from (each for aside in asides if not is_excepted for each in _read(aside, loose))
        return
    if found and not rest:
        notes = [each for aside in asides for each in aside.split(",") if not _is_harmless(each)]
        # An advertisement that says 应届生 may mean only that it wants no experience.
        is_invitation = not setting.is_formal and "限" not in outside
        for each in found:
            is_soft = notes or (is_invitation and each.fact == "year")
            yield replace(each, firm=False) if is_soft else each
        if not all(map(wording.WIDENING.search, notes)):
            yield from _unread(plain, setting)
    elif setting.is_formal:
        if not _is_harmless(plain) or any(each.fact != "degree" for each in found):
            yield from _unread(plain, setting)
    elif not wording.ABOUT_THE_EMPLOYER.search(plain):
        years = [each for each in found if each.fact == "years_worked"]
        yield from years if years and not wording.HEDGE.search(rest) else _unread(plain, setting)


def _phrases(text: str, setting: Setting) -> tuple[list[Requirement], str]:
    """What the known phrases in a text require, and the words of it that are left over."""
    found = []
    for pattern, read in READERS:
        if (phrase := pattern.search(text)) and (requirement := read(phrase, setting)):
            found.append(requirement)
            text = f"{text[: phrase.start()]}、{text[phrase.end() :]}"
    return found, wording.FILLER.sub("", text)


def _is_harmless(plain: str) -> bool:
    if wording.NO_CONDITION.search(plain):
        return True
    parts = filter(None, re.split("并且|且|,", plain))
    return all(map(wording.HARMLESS.search, parts)) and not wording.RESTRICTIVE.search(plain)


def _unread(plain: str, setting: Setting) -> Iterator[Requirement]:
    """A requirement to check by hand, if a clause that was not understood may be a condition."""
    if setting.is_formal or wording.DEMANDING.search(plain):
        yield Requirement("certificates" if wording.CERTIFICATE.search(plain) else "other", "")
