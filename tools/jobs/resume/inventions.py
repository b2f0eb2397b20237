"""Checking that a rewrite claims nothing which its source does not."""

import re
from collections.abc import Iterator

from tools.jobs.finding.criteria import SYNONYMS, kind_of
from tools.jobs.profile.skills import SKILLS, proof_of, skills_in
from tools.jobs.vocabulary import folded

_LIST_MARK = re.compile(r"^\W{0,6}\d{1,2}(?:[、)]|\.(?!\d))", re.M)
_DATE = re.compile(r"(?<!\d)(20\d\d)[./](\d\d?)(?!\d)")
_FIGURE = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?) ?(%|[万亿千倍]|[kw](?![a-z]))?")
_SAME_UNIT = {"w": "万", "k": "千"}
_FIGURE_IN_WORDS = re.compile(
    r"[数上近]?[十百千]?[万亿]级?|[数上近][十百千]|翻[倍番]|一半|百分之[一二两三四五六七八九十百]+"
    r"|[二两三四五六七八九十百千]{1,6}(?:倍|成(?!员)|人|名|年|个月)"
)
_LATIN_WORD = re.compile(r"[a-z][a-z\d]*[+#]*")
_NAME = re.compile(
    r"[\u4e00-\u9fff]{2}(?:科技|集团|大学|学院|银行|证券|实验室|研究院|有限公司|大赛|竞赛)|(?<=《)[^》]+"
)
_STANDING = re.compile(
    r"[特一二三]等奖|[金银铜国]奖|[冠亚]军|奖学金|专利|论文|第一作者|主导|牵头|带领|独立|精通|负责人|组长"
)


def inventions(rewrite: str, source: str) -> list[str]:
    """The figures, technologies, names and claims of standing that only the rewrite has."""
    new, old = folded(rewrite), folded(source)
    old_figures, old_names = {*_figures(old)}, SYNONYMS.found_in(old)
    unbroken = re.sub(r"\s", "", old)  # a PDF breaks lines anywhere
    old_skills = (*skills_in(old), *skills_in(unbroken))
    found = [figure for figure in _figures(new) if figure not in old_figures]
    found += (skill for skill in skills_in(new) if not proof_of(skill, old_skills))
    found += (n for n in SYNONYMS.found_in(new) if kind_of(n) == "employer" and n not in old_names)
    phrases = _FIGURE_IN_WORDS.findall(_FIGURE.sub(" ", new))
    phrases += (*_NAME.findall(new), *_STANDING.findall(new))
    found += (phrase for phrase in phrases if phrase.replace(" ", "") not in unbroken)
    return list(dict.fromkeys([*found, *_foreign_terms(new, old)]))


def _figures(text: str) -> Iterator[str]:
    plain = _DATE.sub(r"\1 \2", _LIST_MARK.sub(" ", re.sub(r"(?<=\d),(?=\d{3})", "", text)))
    for number, unit in _FIGURE.findall(plain):
        yield f"{float(number):.12g}{_SAME_UNIT.get(unit, unit)}"


def _foreign_terms(new: str, old: str) -> list[str]:
    """In Chinese text a Latin word is a term, even one that no list has. In English it is prose."""
    words = _LATIN_WORD.findall(SKILLS.pattern.sub(" ", _FIGURE.sub(" ", new)))
    if len(words) > len(re.findall(r"[\u4e00-\u9fff]", new)):
        return []
    known = {*_LATIN_WORD.findall(old)}
    return [word for word in words if len(word) > 1 and word not in known]
