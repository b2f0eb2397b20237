import csv
import json
import re
import time
from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.jobs.eligibility.posts import DAY, GRADUATE, SOURCE, answer, post
from tools.jobs.eligibility import majors, pieces
from tools.jobs.eligibility.reader import conditions_of
from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.verdict import judge
from tools.jobs.job import Posting

LABELS = ["专业", "本科专业", "学历", "学位", "年龄", "户籍", "备注", "其他条件", "职位描述"]
WORDS = """本科 研究生 硕士 仅限 及以上 ： ； ， 、 （ ） 或 不含 等相关专业 法学 会计学 类 0301
B08 ★ 男性 应届 2026届 35周岁以下 放宽到40周岁 2年以上 工作经历 中共党员 山西省 户籍 英语四级
非 1. 3 ² 十"""
texts = st.lists(st.sampled_from([*WORDS.split(), "\n", " "]) | st.text(max_size=2)).map("".join)
rows = st.dictionaries(st.sampled_from(LABELS), texts, max_size=4)
students = st.builds(
    replace,
    st.just(GRADUATE),
    degree=st.sampled_from(["大专", "本科", "硕士", "博士"]),
    major=st.sampled_from(["会计", "法学", "刑法学", "护理"]) | texts,
    hometown=texts,
    birth_year=st.integers(1930, 2010),
)


def read(row, degree="本科"):
    original = "\n".join(f"{label}：{text}" for label, text in row.items())
    return conditions_of(Posting(company="甲", degree=degree, original=original), SOURCE, DAY)


@given(row=rows)
def test_nothing_bars_a_student_of_whom_nothing_is_known(row):
    assert judge(Student(), read(row)).answer != "no"


@given(row=rows, student=students, fact=st.sampled_from(fields(Student)))
def test_forgetting_a_fact_never_bars_by_that_fact(row, student, fact):
    verdict = judge(replace(student, **{fact.name: fact.default}), read(row))

    assert all(each.quote for each in verdict.reasons)
    assert fact.name not in {each.fact for each in verdict.reasons if each.answer == "no"}


@given(
    known=st.sampled_from(["限女性", "应届毕业生", "35周岁以下", "不提供宿舍"]), student=students
)
def test_a_condition_that_was_not_read_never_gives_yes(known, student):
    for remark in (
        f"{known}，会潜水",
        f"会潜水；{known}",
        f"{known}且会潜水",
        f"{known}（限潜水员）",
    ):
        assert judge(student, read({"其他条件": remark})).answer != "yes"


@given(data=st.data(), separator=st.sampled_from(["、", "，", ", ", "；", "/", "\n", " "]))
def test_a_major_meets_any_list_that_names_it_or_its_class_or_its_field(data, separator):
    listed = data.draw(st.lists(st.sampled_from(majors._majors()), min_size=1, max_size=4))
    hers = listed[0]
    names = [data.draw(st.sampled_from([m.name, m.group, m.field])) for m in listed]
    degree = {"专科": "大专", "本科": "本科", "研究生": "硕士"}[hers.level]
    conditions = read({"专业": separator.join(data.draw(st.permutations(names)))}, None)

    assert answer(conditions, degree=degree, major=hers.name) == "yes"


@given(text=texts)
def test_splitting_loses_nothing_but_separators(text):
    kept = "".join(pieces.split(text, re.compile("、")))

    assert re.sub(r"[、\s]", "", kept) == re.sub(r"[、\s]", "", text)
    assert len(pieces.masked(text)) == len(text)


@pytest.mark.parametrize(
    "unit",
    [
        "（",
        "（）",
        "本科",
        "本科：",
        "专业",
        "1",
        "1年",
        "的，",
        "法学、",
        "户籍",
        " ",
        "a",
        "限",
        "\n",
    ],
)
def test_the_longest_row_is_read_at_once(unit):
    read({"专业": "会计"})  # loads the lists

    for label in LABELS:
        for length in (290, 2900, 20_000):
            text = f"{unit * (length // len(unit))}x"
            start = time.thread_time()
            read({label: text})
            assert time.thread_time() - start < 0.25, (label, length)


def test_the_model_labelled_cases_get_their_verdicts(shared):
    for line in (shared / "eligibility/cases.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        facts = case["student"]
        facts["year"], age = facts.pop("graduation_year"), facts.pop("age")
        student = Student(**facts, birth_year=case["exam_year"] - age)
        conditions = post(f"{case['exam_year']}年职位表.csv", **case["post"])
        assert judge(student, conditions).answer == case["verdict"], case["why"]


def test_our_lists_hold_every_major_of_the_ministry_in_its_class(shared):
    with (shared / "eligibility/majors.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found = majors.called(row["name"].replace("、", ""), row["level"])
            assert {row["class_name"]} & {"", *(major.group for major in found)}, row
