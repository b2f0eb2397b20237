"""The tags in which job sites describe an employer, recognised by the headcount among them."""

import re

from tools.jobs.job import CompanyType
from tools.jobs.normalise import terms

_SIZE = r"(?:\d+-\d{2,}人|\d{2,}人以[上下]|少于\d\d人)"
_FUNDING = r"(?:未融资|不需要融资|天使轮|[A-D]轮(?:及以上)?|已上市|上市公司)"
_TAG = r"[^\s|｜：\d]{2,20}?"
_BAR = r" ?[|｜] ?"
# 民营|20-99人|计算机软件, and 互联网 / B轮 / 500-2000人 with or without its separators
_KIND_FIRST = re.compile(rf"({_TAG}){_BAR}{_SIZE}(?:{_BAR}({_TAG}))?$")
_INDUSTRY_FIRST = re.compile(rf"：({_TAG})[ /|｜·]*{_FUNDING}[ /|｜·]*{_SIZE}$")
_ANY_SIZE = re.compile(r"\d\d人")
_MAX_LINE_CHARS = 300


def type_and_industry(notes: str) -> tuple[CompanyType | None, str]:
    """Read them from the first line of tags. Lines have the form `label：cell`."""
    for line in notes.split("\n") if _ANY_SIZE.search(notes) else ():
        if len(line) > _MAX_LINE_CHARS:
            continue
        if found := _INDUSTRY_FIRST.search(line):
            return None, found[1]
        if found := _KIND_FIRST.search(line):
            kind = terms.company_type(found[1])
            if kind or re.fullmatch(_FUNDING, found[1]):
                return kind, found[2] or ""
    return None, ""
