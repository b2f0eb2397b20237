"""Asking for one fact, with a button for each of its likely values."""

from datetime import date
from typing import get_args

from tools import Choice, Reply
from tools.jobs.eligibility.student import Gender, Party
from tools.jobs.job import JobType
from tools.jobs.profile import texts
from tools.jobs.texts import CLASS

RECOMMEND = Choice(texts.RECOMMEND, "/recommend")


def ask_for(field: str, today: date) -> Reply:
    name, likely = texts.NAMES[field], _likely(field, today)
    how = texts.OR_TAP * bool(likely)
    question = texts.QUESTION.format(name=name, how=how, example=texts.EXAMPLES[field])
    return Reply(question, [Choice(value, f"/profile {name} {value}") for value in likely])


def offer_to_ask(field: str) -> Choice:
    return Choice(texts.FILL_IN.format(texts.NAMES[field]), f"/profile {texts.NAMES[field]}")


def _likely(field: str, today: date) -> tuple[str, ...]:
    years = texts.NONE, *map(texts.YEARS.format, (1, 2, 3))
    return {
        "year": tuple(CLASS.format(today.year + ahead) for ahead in (-1, 0, 1, 2)),
        "degree": ("大专", "本科", "硕士", "博士"),
        "years_worked": years,
        "service_years": years,
        "party": get_args(Party),
        "gender": get_args(Gender),
        "job_types": get_args(JobType),
    }.get(field, ())
