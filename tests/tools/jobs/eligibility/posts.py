"""Rows of a position table, read as an import reads them, and judged for a student."""

import csv
import io
from dataclasses import replace
from datetime import date

from tools.documents.read import parse
from tools.jobs.eligibility.reader import conditions_of
from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.verdict import judge
from tools.jobs.importing.extract import read_jobs

DAY = date(2025, 10, 15)
SOURCE = "2026年职位表.csv"
GRADUATE = Student("本科", "会计学", 2026, "共青团员", 0, 0, "女", 2004, "山西运城")


def table(*rows):
    writer = csv.DictWriter(
        text := io.StringIO(), list({label: 0 for row in rows for label in row})
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def extracted(*rows, day=DAY):
    return read_jobs(parse(table(*rows), "posts.csv"), day, {})[0]


def post(source=SOURCE, day=DAY, **cells):
    return _read({"招录机关": "星澜市统计局", "招考职位": "一级科员", **cells}, source, day)


def advertisement(**cells):
    return _read({"公司": "星澜科技", "岗位": "后端开发", **cells}, "jobs.csv", DAY)


def answer(conditions, **facts):
    return judge(replace(GRADUATE, **facts), conditions).answer


def _read(row, source, day):
    (posting,) = extracted(row, day=day).postings
    return conditions_of(posting, source, day)
