"""Employers whose careers pages are known feeds. No address here has been tried live."""

import csv
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import urlsplit

from tools.errors import ToolError
from tools.jobs.feeds import texts


class Employer(NamedTuple):
    name: str
    industry: str
    url: str


def employers(industry: str = "") -> list[Employer]:
    """All, or those of the industries that have this word in their names."""
    if found := [each for each in _all() if industry.lower() in each.industry.lower()]:
        return found
    raise ToolError(texts.NO_INDUSTRY.format(industry=industry, industries="、".join(industries())))


def industries() -> list[str]:
    return list(dict.fromkeys(each.industry for each in _all()))


def employer_at(link: str) -> str:
    return _by_tenant().get(_tenant(link), "")


@cache
def _all() -> list[Employer]:
    _, *rows = csv.reader(
        files(__package__).joinpath("starter.csv").read_text("utf-8").splitlines()
    )
    return [Employer(*row) for row in rows]


@cache
def _by_tenant() -> dict[str, str]:
    return {_tenant(each.url): each.name for each in _all()}


def _tenant(link: str) -> str:
    """The part of a link that tells employers apart: the host, and on a shared one the path."""
    parts = urlsplit(link)
    own_host = (parts.hostname or "").endswith((".zhiye.com", ".feishu.cn"))
    return f"{parts.hostname}{'' if own_host else parts.path.rstrip('/')}"
