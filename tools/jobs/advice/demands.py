"""What a post's prose asks for, as far as code can tell with no model."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from tools.jobs.profile.skills import SKILLS, proof_of, skills_in

_BEGIN = re.compile(
    r"(?:任职|岗位|职位|招聘|应聘|基本)(?:要求|资格|条件)|requirements|qualifications", re.I
)
_END = re.compile(r"福利|薪资待遇|我们提供|工作地[点址]|投递方式|(?:岗位|工作)职责|benefits", re.I)
_IS_DEMAND = re.compile(
    "熟悉|熟练|掌握|了解|精通|具备|具有|持有|经验|能力|优先|专业|[年及]以上|要求"
)
_NO_DEMAND = re.compile(
    "^(?:不要求|不需要|无需)|(?:适合|帮)我(?!们)"
)  # or the question sent with it
_SENTENCE_END = re.compile(r"[\n；;。]|(?<![\d.a-zA-Z])\d{1,2}[、.．)）](?!\d)")
_CLAUSE_END = re.compile(r"，(?!如|至少)|, *(?=[\u4e00-\u9fff])")
_AND = re.compile(r"和|以及|及(?!以)|并(?!发)且?|\band\b")
_ITEM_END = re.compile(r"[、,]")
_ANY_ITEM = re.compile(
    r"至少|任[一意选]|之一|一[种门项款]|等(?!技|知识|基础|\W|$)|如|\bone of\b|such as"
)
_OR = re.compile(r"或者?|\bor\b")
_EITHER = re.compile(rf"{_OR.pattern}|/(?!B[^a-z]|IP)", re.I)  # A/B and TCP/IP are names
_KINDS = ("财务软件", "消息队列", "数据库", "深度学习")


def demands(description: str) -> list[str]:
    """The clauses under the heading for requirements or, with none, those that read like one.

    They are judged one by one, so that what is met does not vouch for the rest.
    """
    heading = _BEGIN.search(description)
    text = _END.split(description[heading.end() :])[0] if heading else description
    clauses = (
        clause.strip(" \t:：-*•·】,，")
        for sentence in _SENTENCE_END.split(text)
        if heading or _IS_DEMAND.search(sentence) or skills_in(sentence)
        for clause in _CLAUSE_END.split(sentence)
    )
    asked = (each for each in clauses if not _NO_DEMAND.search(each))
    return list(dict.fromkeys(each for each in asked if len(each) > 3 or skills_in(each)))


def needs_of(clause: str) -> Iterator[list[str]]:
    """What a clause asks for. Each need is a list of alternatives, such as 金蝶或用友."""
    for part in _AND.split(clause):
        items = _ITEM_END.split(part)
        if not (_ANY_ITEM.search(part) or _ends_in_or(items)):
            yield from (_EITHER.split(item) for item in items)
            continue
        # Redis is no 消息队列, so Redis、Kafka等消息队列 asks for two things.
        kind = skills_in(part.partition("等")[2])[:1]
        apart = list(takewhile(partial(_is_no, kind[0]), items[:-1])) if kind else []
        yield from ([item] for item in apart)
        yield [
            each
            for item in items
            if item not in apart
            for each in _EITHER.split(item.replace("等", "或"))
        ]


def skills_needed(need: list[str], owned: tuple[str, ...]) -> list[str]:
    """The skills of an alternative that the user meets, or else those of every alternative."""
    options = [named for each in need if (named := skills_in(each))]
    had = (named for named in options if all(proof_of(skill, owned) for skill in named))
    return next(had, None) or [skill for named in options for skill in named]


def skills_wanted(text: str, owned: tuple[str, ...]) -> list[str]:
    """The skills that a post names, less the alternatives to one that is owned."""
    sentences = _SENTENCE_END.split(text)
    return list(dict.fromkeys(skill for each in sentences for skill in _wanted_in(each, owned)))


def _wanted_in(sentence: str, owned: tuple[str, ...]) -> list[str]:
    named = skills_in(sentence)
    if len(named) < 2 or not (_ANY_ITEM.search(sentence) or _EITHER.search(sentence)):
        return named  # it offers no choice
    needs = (need for clause in _CLAUSE_END.split(sentence) for need in needs_of(clause))
    return [skill for need in needs for skill in skills_needed(need, owned)]


def _ends_in_or(items: list[str]) -> bool:
    """Java、Go或C++ is a choice of three. Excel、金蝶或用友 is not, as those two are one kind."""
    first, *others = _OR.split(items[-1])
    pair = {*skills_in(first)[-1:], *skills_in("".join(others))[:1]}
    kinds = (kind for kind in _KINDS if len(pair) == 2 and pair <= {*SKILLS.widened(kind)})
    return bool(others) and not any(_is_no(kind, item) for kind in kinds for item in items[:-1])


def _is_no(kind: str, item: str) -> bool:
    return any(skill not in SKILLS.widened(kind) for skill in skills_in(item))
