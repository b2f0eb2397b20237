import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.jobs.postings import ZONE
from tests.tools.jobs.resumes import RESUME
from tools.jobs.advice.gaps import requirements
from tools.jobs.advice.tools import MAX_RESUME_CHARS
from tools.jobs.job import Posting
from tools.jobs.profile.skills import skills_in
from tools.jobs.profile.store import Profile
from tools.jobs.resume.inventions import inventions
from tools.jobs.resume.skimming import facts_in

NOW = datetime(2026, 10, 14, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("text", "schooling"),
    [
        (
            "【教育经历】\n2020.09–2024.06 江城学院 自动化 本科\n"
            "2024.09–2027.06 海州大学 控制工程 硕士",
            (2027, "硕士", "海州大学", "控制工程"),
        ),
        (
            "## 教育背景\n| 江城大学 | 专业：金融学 | 学士 | 2023年9月至2027年6月 |",
            (2027, "本科", "江城大学", "金融学"),
        ),
        (
            "教育背景：2023-2027 江城大学 电子信息工程 本科 GPA 3.6 项目经历：2024-2028 博士课题",
            (2027, "本科", "江城大学", "电子信息工程"),
        ),
        (
            "教育背景\n江城大学 2024.09 - 至今\n软件工程（硕士）\n江城学院 2020-2024 本科",
            (None, "硕士", "江城大学", "软件工程"),
        ),
        (
            "EDUCATION\nRiver City University, Master of Science, Sep 2025 - Jun 2027",
            (2027, "硕士", "River City University", ""),
        ),
        (
            "教育背景\n2024.09-2027.06 江城大学 软件工程（硕士）\n导师：王教授（博士生导师）",
            (2027, "硕士", "江城大学", "软件工程"),
        ),
        (
            "教育背景\n23.09-27.06 江城大学（威海） 会计学 本科 博士点学科\n已获研究生推免资格",
            (2027, "本科", "江城大学", "会计学"),
        ),
        (
            "教育经历 EDUCATION\n江城学院 2021.09-2025.06\n金融学 本科\n"
            "海州大学 2025.09-2027.06\n数据科学 理学硕士",
            (2027, "硕士", "海州大学", "数据科学"),
        ),
        (
            "教育背景\n海州大学 电子信息 硕士 2024.09-至今\n"
            "江城学院 本科 2020-2024 2024届优秀毕业生",
            (None, "硕士", "海州大学", "电子信息"),
        ),
        (
            "教育背景\n2023.09-至今（预计2027年毕业） 江城大学 软件工程\n2020-2023 江城一中 高中",
            (2027, None, "江城大学", "软件工程"),
        ),
    ],
)
def test_schooling_is_read_however_it_is_laid_out(text, schooling):
    facts = facts_in(text, NOW)

    assert (facts.year, facts.degree, facts.school, facts.major) == schooling


def test_when_one_can_start_is_no_wished_for_role():
    facts = facts_in("求职意向：后端开发 | 上海 | 随时到岗 | 可实习6个月", NOW)

    assert (facts.roles, facts.places) == (("后端",), ("上海",))


def test_a_skill_is_a_whole_word_and_no_part_of_an_address():
    text = "C/C++、golang、Vue3、k8s；Google 的 C端 产品 https://git.example/java go@example.com"

    assert skills_in(text) == ["C", "C++", "Go", "Vue", "Kubernetes"]


@pytest.mark.parametrize(
    ("rewrite", "invented"),
    [
        ("1. 2025年7月起，以 SpringBoot 服务 3,000 名学生\n2. 用 SQL 与 Golang 降低耗时60%", []),
        ("Built an order module with Spring Boot for 3000 students", []),
        ("服务 3000万 用户，提速 6 倍", ["3000万", "6倍"]),
        ("支撑百万级请求，性能翻倍", ["百万级", "翻倍"]),
        ("引入 Sentinel 和消息队列", ["消息队列", "sentinel"]),
        ("在字节跳动和星澜科技实习", ["字节", "星澜科技"]),
        ("独立完成，获一等奖", ["独立", "一等奖"]),
        ("Cut latency by 85% with Kafka", ["85%", "Kafka"]),
    ],
)
def test_a_rewrite_is_checked_against_its_source(rewrite, invented):
    assert inventions(rewrite, RESUME) == invented


def test_with_no_resume_an_unmentioned_skill_is_unknown_rather_than_missing():
    posting = Posting(
        degree="硕士",
        graduation_years=(2027,),
        description="计算机相关专业，3年以上开发经验；熟悉SQL；熟悉Python；我们提供免费午餐",
    )
    profile = Profile(degree="本科", major="计算机科学与技术", skills=("MySQL",), years_worked=4)

    checks = requirements(profile, "", posting, NOW.date())

    assert [(check.requirement, check.verdict) for check in checks] == [
        ("2027届", "unknown"),
        ("硕士及以上", "missing"),
        ("计算机相关专业", "met"),
        ("3年以上经验", "met"),
        ("熟悉SQL", "met"),
        ("熟悉Python", "unknown"),
    ]


@given(st.lists(st.sampled_from(RESUME.splitlines()) | st.text(max_size=30)).map("\n".join))
def test_any_text_can_be_read_and_invents_nothing_of_itself(text):
    assert {*facts_in(text, NOW).skills} <= {*skills_in(text)}
    assert inventions(text, text) == []


@pytest.mark.parametrize("unit", ["a", "\n", "十", "Java，"])
def test_the_longest_resume_is_read_quickly_whatever_it_holds(unit):
    text, began = (unit * MAX_RESUME_CHARS)[:MAX_RESUME_CHARS], time.thread_time()

    facts_in(f"教育背景\n{text}", NOW)
    inventions(text, text)
    requirements(Profile(skills=("Java",)), text, Posting(description=text), NOW.date())

    assert time.thread_time() - began < 1
