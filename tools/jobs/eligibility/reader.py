"""A post's conditions, from its fields and its original row."""

import re
from datetime import date

from tools.jobs.job import DEGREES, Conditions, Posting, Requirement


def conditions_of(posting: Posting, source: str, day: date) -> Conditions:
    found = []
    if posting.degree and posting.degree != "不限":
        lower = DEGREES[1 : DEGREES.index(posting.degree)]
        found.append(Requirement("degree", posting.degree, refuses=lower, otherwise="yes"))
    if years := tuple(map(str, posting.graduation_years)):
        found.append(Requirement("year", f"{'/'.join(years)}届", accepts=years, otherwise="no"))
    if least := re.search(r"(\d\d?)(?:-\d\d?)? ?年(?!以[下内])", posting.experience):
        fewer = tuple(map(str, range(int(least[1]))))
        found.append(Requirement("years_worked", posting.experience, fewer, otherwise="yes"))
    return Conditions(tuple(found))
