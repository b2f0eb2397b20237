"""The questions that code can ask by itself: the first, and the rest when there is no model."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from tools.jobs.advice.demands import demands
from tools.jobs.interview import texts
from tools.jobs.interview.state import Interview
from tools.jobs.interview.subject import Material
from tools.jobs.resume.layout import sections
from tools.text import shortened

_FROM_THE_POST = 4


def next_question(interview: Interview, material: Material, day: int) -> str:
    """The first question not yet asked. `day` rotates the 结构化 ones, so that practice varies."""
    asked = {exchange.question for exchange in interview.exchanges}
    questions = _structured(day) if interview.structured else _ordinary(material)
    return next((each for each in questions if each not in asked), texts.NO_MORE_QUESTIONS)


def _structured(day: int) -> Iterator[str]:
    """One of each kind in turn."""
    kinds = texts.STRUCTURED_QUESTIONS
    for turn in range(max(map(len, kinds.values()))):
        yield from (f"【{kind}】{each[(day + turn) % len(each)]}" for kind, each in kinds.items())


def _ordinary(material: Material) -> Iterator[str]:
    parts = sections(material.resume)
    passages = (each for name in ("实习", "项目", "科研", "校园") for each in parts.get(name, ()))
    past = [texts.ABOUT_PAST.format(shortened(each.splitlines()[0], 40)) for each in passages]
    wanted = demands(material.job.description)[:_FROM_THE_POST] if material.job else []
    post = [texts.ABOUT_DEMAND.format(shortened(each, 40)) for each in wanted]
    yield texts.INTRODUCE_YOURSELF
    yield from filter(None, chain.from_iterable(zip_longest(past, post)))
    yield from texts.GENERAL_QUESTIONS
