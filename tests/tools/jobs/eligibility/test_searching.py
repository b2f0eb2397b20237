import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlalchemy import text

from gateway.cli import main
from tests.tools.jobs.eligibility.posts import GRADUATE, SOURCE, extracted, table
from tests.tools.jobs.postings import ZONE
from tools.jobs.batches import Batches
from tools.jobs.catalogue import as_operator
from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.verdict import judge
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder, Missing
from tools.jobs.finding.storing import read_again
from tools.jobs.keeping.decisions import Decisions
from tools.jobs.tables import jobs


def row(name, **cells):
    return {"招录机关": name, "招考职位": "一级科员", **cells}


@pytest.fixture
def finder(context):
    return context().mine(Finder)


@pytest.fixture
def publish(database):
    async def run(*rows):
        await as_operator(Batches, database, ZONE).save(extracted(*rows), SOURCE, publish=True)

    return run


@pytest.fixture
def names(finder):
    async def run(student=None, **criteria):
        return [job.company for job in (await finder.search(Criteria(**criteria), student)).jobs]

    return run


@pytest.mark.both_databases
async def test_the_index_leaves_out_exactly_the_posts_that_the_judge_refuses(publish, finder):
    lists = [
        "法学类",
        "本科：会计学；研究生：法律",
        "工学（不含软件工程）",
        "不限",
        "法学等相关专业",
    ]
    remarks = [
        "限应届毕业生，限山西省户籍",
        "限男性，中共党员，2026届毕业生",
        "本科30周岁以下，研究生35周岁以下，2年以上基层工作经历",
        "限太原市户籍，硕士不受户籍限制",
        "仅限本科，限应届毕业生，限2025届毕业生",
    ]
    await publish(*(row(f"{a}{b}", 专业=a, 备注=b) for a in lists for b in remarks))
    changes = [
        {},
        {"major": "法学", "year": 2025, "hometown": "北京"},
        {"major": "软件工程", "birth_year": 1990, "service_years": 2},
        {"major": "计算机", "degree": "硕士", "hometown": "山西", "gender": "男"},
        {"major": "星际法", "degree": None, "party": "中共党员", "hometown": "老家"},
        {"major": "法律", "degree": "大专", "year": 2020},
        {"major": "护理", "degree": "中专"},
    ]
    every = await finder.listing(Criteria())

    for student in [Student(), *(replace(GRADUATE, **change) for change in changes)]:
        barred = {job.id for job in every if judge(student, job.conditions).answer == "no"}
        shown = await finder.listing(Criteria(), student)
        hidden = await finder.listing(Criteria(), student, barred="only")
        found = await finder.search(Criteria(), student)
        assert {job.id for job in hidden} == barred
        assert {job.id for job in shown} == {job.id for job in every} - barred
        assert (found.total, found.barred) == (len(shown), len(barred))


async def test_the_missing_fact_is_the_one_that_most_posts_turn_on(publish, finder):
    await publish(
        row("甲", 专业="法学类", 备注="限男性"),
        row("乙", 专业="法学类", 备注="中共党员"),
        row("丙", 专业="法学类", 备注="中共党员"),
        *(row(f"丁{n}", 专业="数学类", 备注="限男性") for n in range(3)),
    )
    student = Student("本科", "法学")

    assert (await finder.search(Criteria(), student)).missing == Missing("party", 2)
    assert (await finder.search(Criteria(), student, asked=["party"])).missing.fact == "gender"
    assert (await finder.search(Criteria(), replace(GRADUATE, major="法学"))).missing is None


async def test_posts_for_her_major_come_before_many_newer_ones_in_doubt(publish, names):
    await publish(
        row("对口", 专业="财会审计类"), *(row(f"存疑{n}", 专业="法学等相关专业") for n in range(50))
    )

    assert (await names(GRADUATE))[0] == "对口"


async def test_a_major_or_a_role_comes_before_an_employer_of_that_name(publish, names):
    await publish(
        row("甲", 专业="机械类"),
        row("不含", 专业="工学（不含机械类）"),
        *(row(f"机械局{n}", 专业="法学类") for n in range(50)),
    )

    assert (await names(keywords=(("机械",),)))[:2] == ["甲", "机械局49"]


async def test_a_keyword_that_is_a_major_also_finds_its_class(publish, names):
    await publish(
        row("本名", 专业="汉语言文学"), row("大类", 专业="中国语言文学类"), row("别的", 专业="英语")
    )

    assert await names(keywords=(("汉语言文学",),)) == ["本名", "大类"]
    assert set(await names(keywords=(("中文",),))) == {"本名", "大类"}


async def test_jobs_in_the_city_come_before_many_newer_ones_with_none(publish, names):
    await publish(row("甲", 工作地点="广州"), *(row(f"乙{n}") for n in range(150)))

    assert (await names(places=("广州",)))[0] == "甲"


async def test_a_search_for_a_city_finds_its_towns(publish, names):
    await publish(row("甲", 工作地点="昆山"), row("乙", 工作地点="无锡"))

    assert await names(places=("苏州",)) == ["甲"]


async def test_what_the_operator_corrects_counts_for_more_than_the_row(database, publish, names):
    await publish(row("甲", 学历="研究生", 学位="博士", 备注="限2025届毕业生"))
    assert await names(GRADUATE) == []

    await as_operator(Decisions, database, ZONE).correct(
        1, {"degree": "本科", "graduation_years": "2026"}
    )

    assert await names(GRADUATE) == ["甲"]


async def test_open_posts_are_told_from_unrestricted_ones(publish, names):
    await publish(
        row("全不限", 专业="不限", 学历="本科及以上", 备注="需值夜班"),
        row("要硕士", 专业="不限", 学历="硕士研究生"),
        row("要应届", 专业="不限", 备注="限应届毕业生"),
        row("要本地", 专业="不限", 备注="限本市户籍"),
        row("要专业", 专业="法学类"),
        row("没写"),
    )

    assert set(await names(any_major=True)) == {"全不限", "要硕士", "要应届", "要本地"}
    assert await names(unrestricted=True) == ["全不限"]


@pytest.mark.both_databases
async def test_ordering_by_headcount_covers_every_match(publish, finder):
    counts = [9, 30, 8, 8, *[1, 2, 3] * 80, "若干"]
    await publish(*(row(f"局{n}", 招考人数=count) for n, count in enumerate(counts)))

    found = await finder.search(Criteria(order="headcount"))
    every = await finder.listing(Criteria(order="headcount"))

    assert [job.conditions.headcount for job in found.jobs] == [30, 9, 8, 8, 3]
    assert [job.conditions.headcount for job in every][-2:] == [1, None]


@pytest.mark.postgres
async def test_postgres_reads_every_stretch_of_ids_once_and_newest_first(database, publish, finder):
    ids = [1, 2047, 2048, 16_384, 131_071, 131_072, 300_000, 393_216, 409_599, 409_600, 411_649]
    for number in ids:
        restart = text(f"ALTER SEQUENCE jobs_id_seq RESTART {number}")
        await database.write(
            lambda connection, restart=restart: connection.execute(restart).rowcount
        )
        await publish(row(f"局{number}"))

        found = await finder.everything(Criteria(), limit=20)
        assert [job.id for job in found] == [each for each in ids[::-1] if each <= number]


@pytest.mark.both_databases
async def test_stored_jobs_gain_their_conditions_from_their_original_rows(database, publish, names):
    await publish(row("甲", 专业="法学类"), row("乙", 专业="会计学"))

    def forget(connection):
        connection.execute(jobs.update().values(conditions="{}", asks=()))
        connection.execute(text("DELETE FROM jobs_text"))

    await database.write(forget)
    await database.write(read_again)

    assert await names(GRADUATE) == ["乙"]


@pytest.fixture
def jobgate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gateway.telemetry.logs.set_up_logging", lambda settings: None)
    rows = row("能报", 专业="会计学"), row("待定", 备注="限女性"), row("不能", 专业="法学类")
    Path("posts.csv").write_bytes(table(*rows))
    CliRunner().invoke(main, ["import", "posts.csv"], catch_exceptions=False)
    return lambda *arguments: CliRunner().invoke(main, ["jobs", *arguments])


def test_the_command_judges_for_a_person_and_keeps_barred_jobs_on_request(jobgate):
    def verdicts(*more):
        found = jobgate("--for", '{"degree": "本科", "major": "会计"}', "--json", *more)
        return [(job["company"], job["eligibility"]) for job in json.loads(found.stdout)]

    kept = verdicts("--all")

    assert [(name, each["verdict"]) for name, each in kept] == [
        ("能报", "yes"),
        ("待定", "check"),
        ("不能", "no"),
    ]
    assert kept[2][1]["reasons"] == ["专业不符合：「法学类」"]
    assert verdicts() == kept[:2]
    assert "eligibility" not in jobgate("--json").stdout


@pytest.mark.parametrize("person", ["本科", "[1]", '{"degree": "学霸"}', '{"height": 170}'])
def test_a_person_that_cannot_be_read_is_refused(jobgate, person):
    refused = jobgate("--for", person)

    assert refused.exit_code == 2
    assert "--for" in refused.stderr
