import time
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.jobs.advice.demands import skills_wanted
from tools.jobs.advice.gaps import MAX_POST_CHARS, Comparison, Point, pasted_job
from tools.jobs.profile.skills import skills_in
from tools.jobs.profile.store import Profile

RESUME = "用金蝶录入凭证\n用 Kafka 削峰，熟悉 Java\n会用速达记账\n持有护士执业资格证"
POST = "任职要求：1、硕士及以上学历；2、有审计经验；3、能独立做账；4、熟悉Redis"


def checks(post, points=(), resume=RESUME, **facts):
    comparison = Comparison(pasted_job(post), Profile(**facts), resume, date(2026, 10, 14))
    return {check.requirement: check for check in comparison.checks(points)}


@pytest.mark.parametrize(
    ("demand", "verdict"),
    [
        ("熟练使用金蝶或用友", "met"),
        ("熟练使用用友/金蝶", "met"),
        ("熟悉用友、金蝶等财务软件", "met"),
        ("熟悉用友等财务软件", "met"),
        ("熟悉Kafka等消息队列", "met"),
        ("熟悉RabbitMQ、RocketMQ等消息队列", "met"),
        ("熟悉SAP、Oracle、金蝶等ERP软件", "met"),
        ("熟悉RocketMQ或其他消息中间件", "met"),
        ("熟悉Go、C++或Java", "met"),
        ("掌握Python、Java中至少一种", "met"),
        ("熟练使用用友或速达", "met"),
        ("会用速达记账者优先", "met"),
        ("Experience with Python or Java", "met"),
        ("熟悉Redis、Kafka等消息队列", "missing"),
        ("熟练使用Excel、金蝶或用友", "missing"),
        ("熟悉Java和MySQL", "missing"),
        ("熟悉Java、Spring等技术", "missing"),
        ("熟悉Go或Rust", "missing"),
        ("有初级会计职称", "missing"),
        ("沟通能力强", "unknown"),
    ],
)
def test_one_alternative_is_enough_and_one_of_a_list_is_not(demand, verdict):
    assert checks(f"任职要求：{demand}")[demand].verdict == verdict


@pytest.mark.parametrize(
    ("requirement", "claimed", "evidence", "verdict", "shown"),
    [
        ("能独立做账", "met", "用金蝶 录入凭证", "met", "简历写了“用金蝶录入凭证”"),
        ("有审计经验", "met", "在事务所审计一年", "unknown", "无法从简历直接判断"),
        ("有审计经验", "met", None, "unknown", "无法从简历直接判断"),
        ("有审计经验", "missing", "从未审计", "missing", "简历里没有"),
    ],
)
def test_a_models_finding_stands_on_its_quotes(requirement, claimed, evidence, verdict, shown):
    point = Point(requirement=requirement, verdict=claimed, evidence=evidence)

    check = checks(POST, [point])[requirement]

    assert (check.verdict, check.evidence) == (verdict, shown)


def test_a_model_can_neither_add_a_requirement_nor_hide_one_nor_judge_a_degree():
    points = [
        Point(requirement="持有CPA", verdict="missing"),
        Point(requirement="硕士及以上学历", verdict="met", evidence="熟悉 Java"),
    ]

    found = checks(POST, points, degree="本科")

    assert [check.verdict for name, check in found.items() if "硕士" in name] == ["missing"]
    assert "持有CPA" not in found
    assert found["熟悉Redis"].verdict == "missing"


def test_what_the_resume_plainly_has_is_not_missing_on_a_models_word():
    point = Point(requirement="金蝶或用友", verdict="missing")

    assert checks("任职要求：金蝶或用友", [point])["金蝶或用友"].verdict == "met"


def test_with_no_resume_an_unmentioned_skill_is_unknown_rather_than_missing():
    found = checks("熟悉SQL；熟悉Python；我们提供免费午餐", resume="", skills=("MySQL",))

    assert {name: check.verdict for name, check in found.items()} == {
        "熟悉SQL": "met",
        "熟悉Python": "unknown",
    }


@given(
    st.lists(st.sampled_from([*"、，；或等和/ ", "Java", "金蝶", "用友", "消息队列"])).map("".join)
)
def test_what_a_post_is_said_to_want_is_in_it(post):
    assert {*skills_wanted(post, ("金蝶",))} <= {*skills_in(post), "Java"}
    assert all(name in post for name in checks(post))


@pytest.mark.parametrize("unit", ["a", "\n", "熟悉", "Java，", "Go、", "Go或", "等"])
def test_the_longest_post_is_compared_quickly(unit):
    text, began = (unit * MAX_POST_CHARS)[:MAX_POST_CHARS], time.thread_time()

    checks(f"任职要求：{text}", resume=text)

    assert time.thread_time() - began < 1


def test_neither_a_waiver_nor_the_users_question_is_a_requirement():
    assert [*checks("任职要求：熟悉Java，不要求会Python。这个岗位适合我吗")] == ["熟悉Java"]


@pytest.mark.parametrize("post", ["熟悉Java并了解高并发", "熟悉Java或Go，了解高并发"])
def test_a_skill_is_not_cut_at_a_character_that_also_means_and(post):
    assert skills_wanted(post, ("Java",)) == ["Java", "高并发"]
