"""Checking that a rewrite claims nothing which its source does not."""

import re
from collections.abc import Iterator

from tools.jobs.finding.criteria import SYNONYMS, kind_of
from tools.jobs.profile.skills import SKILLS, proof_of, skills_held, skills_in
from tools.jobs.vocabulary import folded, squeezed
from tools.text import NUMERALS
from tools.when.lengths import number

_LIST_MARK = re.compile(r"^\W{0,6}\d{1,2}(?:[、)]|\.(?!\d))", re.M)
_DATE = re.compile(r"(?<!\d)(20\d\d)[./](\d\d?)(?!\d)")
_FIGURE = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?) ?(%|[万亿千倍]|[kw](?![a-z]))?")
_SAME_UNIT = {"w": "万", "k": "千"}
_FIGURE_IN_WORDS = re.compile(
    r"[数上近]?[十百千]?[万亿]级?|[数上近][十百千]|翻[倍番]|一半|百分之[一二两三四五六七八九十百]+"
    r"|[二两三四五六七八九十百千]{1,6}(?:倍|成(?!员)|人|名|年|个月)"
)
_COUNT = re.compile(rf"(?<![\d.{NUMERALS}第])(\d+|[{NUMERALS[1:]}]) ?([家份篇场次项张条])")
_LATIN_WORD = re.compile(r"[a-z][a-z\d]*[+#]*")
_NAME = re.compile(
    r"[\u4e00-\u9fff]{2}(?:科技|集团|大学|学院|银行|证券|实验室|研究院|有限公司|医院|中学|小学|事务所|大赛|竞赛)|(?<=《)[^》]+"
)
_DISTINCTION = re.compile(
    r"[特一二三]等奖|[金银铜国]奖|[冠亚]军|奖学金|专利|论文|第一作者|主导|牵头|带领|独立|精通|负责人|组长"
)


def inventions(rewrite: str, passage: str, background: str = "", addressee: str = "") -> list[str]:
    """The figures, skills, names and claims that the rewrite has and its sources lack.

    passage: the part rewritten. A figure, an award or a word such as 主导 must be from here,
        since one project's result is not another's.
    background: the rest of what the user has said, from which skills and names may come too.
    addressee: whom a letter is to. Only names may come from it.
    """
    new, old, told = folded(rewrite), folded(passage), folded(f"{passage}\n{background}")
    named = f"{told}\n{folded(addressee)}"
    figures, employers = {*_figures(old)}, SYNONYMS.found_in(named)
    # A PDF breaks lines anywhere, so sources are also read without their whitespace.
    mentioned = (*skills_in(told), *skills_in(squeezed(told)))
    held = (*skills_held(told), *{*mentioned} - {*skills_in(told)})
    found = [figure for figure in _figures(_without_skills(new)) if figure not in figures]
    found += (skill for skill in skills_in(new) if not proof_of(skill, mentioned))
    found += (skill for skill in skills_held(new) if not proof_of(skill, held))
    found += _miscounted(new, old, found)
    found += (n for n in SYNONYMS.found_in(new) if kind_of(n) == "employer" and n not in employers)
    claims = [*_FIGURE_IN_WORDS.findall(_FIGURE.sub(" ", new)), *_DISTINCTION.findall(new)]
    for phrases, source in (_NAME.findall(new), squeezed(named)), (claims, squeezed(old)):
        found += (phrase for phrase in phrases if squeezed(phrase) not in source)
    return list(dict.fromkeys([*found, *_foreign_terms(new, named)]))


def _without_skills(text: str) -> str:
    """The text without skills' names, so that the 6 of CET-6 is not read as a figure."""
    return SKILLS.pattern.sub(" ", text)


def _figures(text: str) -> Iterator[str]:
    plain = _DATE.sub(r"\1 \2", _LIST_MARK.sub(" ", re.sub(r"(?<=\d),(?=\d{3})", "", text)))
    for figure, unit in _FIGURE.findall(plain):
        yield f"{float(figure):.12g}{_SAME_UNIT.get(unit, unit)}"


def _miscounted(new: str, old: str, named: list[str]) -> list[str]:
    """Wrong counts, such as 200 家 for 3 家 and 200 份, less the figures already `named`."""

    def counts(text: str) -> list[tuple[str, str]]:
        found = _COUNT.findall(text.replace("两", "二"))
        return [(n if n.isdigit() else str(number(n)), unit) for n, unit in found]

    known = counts(old)
    units = {unit for _, unit in known}
    return [n + u for n, u in counts(new) if u in units and (n, u) not in known and n not in named]


def _foreign_terms(new: str, old: str) -> list[str]:
    """The Latin words that a Chinese rewrite adds. In an English one they are mere prose."""
    words = _LATIN_WORD.findall(_FIGURE.sub(" ", _without_skills(new)))
    if len(words) > len(re.findall(r"[\u4e00-\u9fff]", new)):
        return []
    known = {*_LATIN_WORD.findall(old)}
    return [word for word in words if len(word) > 1 and word not in known]
