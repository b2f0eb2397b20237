"""Lists that students keep by hand, and the tables beside them that list no jobs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.jobs.test_crawled import markdown, only
from tests.tools.jobs.test_extract import read
from tools.jobs.importing.looks import parts_of_joint
from tools.jobs.normalise import places


def under(*headings, header="岗位|详情", row="后端开发|[查看](https://a.example/1)"):
    tables = (f"## {heading}\n\n|{header}|\n|-|-|\n|{row}|\n" for heading in headings)
    return read(*tables, name="a.md").postings


@pytest.mark.parametrize(
    ("header", "cell", "company", "title"),
    [
        ("公司/岗位", "星澜 · 后端 C/C++ 开发", "星澜", "后端 C/C++ 开发"),
        ("公司及岗位", "星澜科技 后端开发（存储/网络）", "星澜科技", "后端开发（存储/网络）"),
        ("单位-职位", "星澜-后端-支付", "星澜", "后端-支付"),
        ("Company / Role", "Acme Labs, Data Intern", "Acme Labs", "Data Intern"),
        ("岗位/公司", "AI 算法实习生 / Acme", "Acme", "AI 算法实习生"),
        ("公司/岗位", "后端开发", "", "后端开发"),
    ],
)
def test_a_column_of_company_and_title_is_split(header, cell, company, title):
    [job] = markdown(f"{header}|薪资", f"{cell}|15-25K")
    assert (job.company, job.title) == (company, title)


def test_a_joint_column_may_hold_the_city_and_the_link():
    [job] = markdown("岗位 / 公司 / 城市|学历", "[后端 · 星澜](https://a.example/1) / 上海|本科")
    assert (job.company, job.title, job.cities) == ("星澜", "后端", ("上海",))
    assert job.url == "https://a.example/1"


@given(st.text("星a /·-,"), st.permutations(["company", "title", "cities"]))
def test_splitting_a_joint_cell_invents_nothing(text, roles):
    parts = parts_of_joint(text, roles)
    assert list(parts) in ([], roles)
    assert all(part in text for part in parts.values())


@pytest.mark.parametrize(("header", "page"), [("公司|状态", "2027"), ("Name|Status", "careers")])
def test_linked_names_with_a_status_are_campaigns(header, page):
    first, second = f"https://a.example/{page}", f"https://b.example/{page}"
    jobs = markdown(header, f"[星澜科技]({first})|已开启", f"[雾屿科技]({second})|Not Active")
    assert [(job.company, job.url, job.withdrawn) for job in jobs] == [
        ("星澜科技", first, False),
        ("雾屿科技", second, True),
    ]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("公司|状态", "星澜科技|一面"),
        ("公司|赞助", "[星澜科技](https://a.example)|金牌"),
        ("Name|Status", "[parser](https://a.example/parser)|Open"),
    ],
)
def test_other_lists_of_names_are_no_jobs(header, row):
    assert markdown(header, row, row) == []


def test_brands_head_their_posts_beside_a_plain_company():
    jobs = under("星澜", "雾屿集团", "Acme", "技术类", "上海", "国有银行")
    assert [job.company for job in jobs] == ["星澜", "雾屿集团", "Acme", "", "", ""]
    assert [job.company for job in under("基础架构", "支付")] == ["", ""]


def test_accounts_of_interviews_are_no_jobs():
    jobs = under("校招与面经", "面经收集", header="公司|岗位", row="星澜|后端开发")
    assert [job.job_types for job in jobs] == [("校招",)]


def test_the_recruiters_position_is_not_the_title():
    assert only("title,company,position", "前端,星澜,林女士招聘经理").title == "前端"


def test_english_headers_may_offer_two_words():
    job = only("Name,Region/location,Last date", "Data Internship,Oslo,2026-09-30")
    assert (job.title, job.cities, job.deadline.day) == ("Data Internship", ("Oslo",), 30)


def test_a_markdown_link_in_a_plain_cell_gives_its_target():
    job = only("公司,投递链接", "星澜,[https://a.example](https://a.example/1#top)")
    assert job.url == "https://a.example/1#top"


@pytest.mark.parametrize(
    ("text", "cities"),
    [
        ("Denver, CO, NYC", ("Denver", "NYC")),
        ("Remote or Denver, Colorado", ("Denver",)),
        ("Unknown", ()),
        ("Global", ()),
    ],
)
def test_places_abroad(text, cities):
    assert places.cities(text) == cities


def test_a_header_over_company_and_title_leaves_both_columns_whole():
    job = only("单位及岗位,,薪资", "单位名称,岗位名称,薪资", "星澜科技,后端-支付,15-25K")
    assert (job.company, job.title) == ("星澜科技", "后端-支付")
