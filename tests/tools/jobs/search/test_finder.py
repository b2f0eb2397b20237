from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.jobs import fill, generated_postings
from tests.tools.jobs.postings import in_days, job, publish
from tools.jobs.batches import Batches
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder
from tools.jobs.finding.labels import top_pay
from tools.jobs.importing.report import Extraction
from tools.jobs.job import Posting
from tools.jobs.offline.query_parser import read_request


@pytest.fixture
def search(context):
    async def run(query, ctx=None, **options):
        ctx = ctx or context()
        return await ctx.mine(Finder).search(read_request(query, ctx.now()).criteria, **options)

    return run


@pytest.fixture
def names(search):
    async def run(query, ctx=None):
        return [each.company for each in (await search(query, ctx, limit=20)).jobs]

    return run


async def test_synonyms_match_and_a_title_outranks_a_mention(database, names):
    await publish(
        database,
        job("甲", "服务端研发"),
        job("乙", "Backend Engineer"),
        job("丙", "Java工程师"),
        job("丁", "产品经理", description="与后端同学合作"),
        job("戊", "JavaScript工程师"),
    )

    found = await names("后端")

    assert (set(found[:3]), found[3:]) == ({"甲", "乙", "丙"}, ["丁"])
    assert await names("java") == ["丙"]


async def test_a_job_that_names_no_city_year_or_degree_comes_after_those_that_fit(database, names):
    await publish(
        database,
        job("合适", graduation_years="2027", degree="大专"),
        job("没写", cities=""),
        job("全国", cities="全国"),
        job("外地", cities="北京"),
        job("海外", cities="海外"),
        job("往届", graduation_years="2026"),
        job("要硕士", degree="硕士"),
    )

    found = await names("上海 27届 本科")

    assert (found[0], set(found[1:])) == ("合适", {"没写", "全国"})


@pytest.mark.parametrize(
    "query", ["20k以上", "年薪24万", "国企", "实习", "3天内截止", "有内推码", "浙江"]
)
async def test_pay_and_the_like_must_be_stated_to_match(database, names, query):
    stated = {
        "salary": "15-21K",
        "company_type": "央企",
        "job_types": "实习",
        "deadline": in_days(3),
    }
    await publish(
        database,
        job("写了", cities="宁波", referral_code="AB12CD", **stated),
        job(
            "差一点", salary="15-19.9K", company_type="民企", job_types="校招", deadline=in_days(4)
        ),
        job("没写"),
    )

    assert await names(query) == ["写了"]


@pytest.mark.both_databases
async def test_exclusions_spare_jobs_that_only_mention_or_deny_the_word(database, names):
    await publish(
        database,
        job("外包", description="本岗位需驻场"),
        job("自研", "后端（非外包）", description="支撑销售团队"),
        job("卖货", "销售经理"),
        job("北京的", cities="北京"),
        job("两地", cities="北京、上海"),
        job("国有", company_type="国企"),
    )

    assert set(await names("不要外包 不要销售 不考虑北京 不要国企")) == {"自研", "两地"}


async def test_only_open_jobs_that_the_asker_may_see_are_found(database, context, names):
    await publish(database, job("在招", deadline=in_days(0)), job("过期", deadline=in_days(-1)))
    await context("lin").mine(Batches).save(Extraction([Posting(company="私藏")]), "mine")
    await context("op", admin=True).mine(Batches).save(Extraction([Posting(company="草稿")]), "a")

    assert await names("", context("lin")) == ["私藏", "在招"]
    assert await names("", context("lin", group=True)) == ["在招"]
    assert await names("", context("zhou")) == ["在招"]


async def test_with_no_match_it_counts_what_lifting_each_filter_would_give(database, search):
    assert not (await search("后端")).catalogue_has_jobs
    await publish(database, job("甲", cities="北京"), job("乙", cities="杭州"), job("丙", "前端"))

    assert (await search("上海 后端 本科")).relaxations == [("上海", 2), ("后端", 1)]


async def test_every_match_can_be_paged_through_closed_ones_too(database, context):
    await publish(database, job("甲"), job("乙", deadline=in_days(-1)), job("丙"))

    page = await context().mine(Finder).everything(Criteria(), offset=1, limit=1)

    assert [each.company for each in page] == ["乙"]


@pytest.mark.both_databases
async def test_gathering_takes_a_small_citys_jobs_before_the_many_that_name_none(database, context):
    await publish(
        database, job("对口", cities="兰州"), job("提到", "经理", "兰州", description="后端")
    )
    await publish(database, job("没写", cities=""))
    await publish(database, *(job(f"厂{n}", "经理", "", description="后端") for n in range(120)))

    async def gathered(city, limit=4):
        wish = Criteria(places=(city,), keywords=(("后端",),))
        return [each.company for each in await context().mine(Finder).gather([wish], limit=limit)]

    assert await gathered("兰州", limit=1) == ["对口"]
    assert await gathered("兰州") == [
        "提到",
        "对口",
        "没写",
        "厂119",
    ]  # where all fit, the newest first
    assert await gathered("拉萨") == ["没写", "厂119", "厂118", "厂117"]


async def test_one_employer_does_not_fill_the_page(database, search):
    await publish(database, job("小厂"), *(job("大户", f"后端{n}组") for n in range(9)))

    assert "小厂" in [each.company for each in (await search("后端")).jobs]


@pytest.mark.both_databases
async def test_sorting_covers_every_match_and_not_only_the_newest(database, context, search):
    await fill(database, 600)
    today = context().now().date()
    open_jobs = [p for p in islice(generated_postings(today), 600) if p.status_on(today) == "open"]

    by_pay, by_deadline = await search("按薪资排序"), await search("按截止排序")

    assert [*map(top_pay, by_pay.jobs)] == sorted(map(top_pay, open_jobs), reverse=True)[:5]
    deadlines = sorted(each.deadline for each in open_jobs if each.deadline)
    assert [each.deadline for each in by_deadline.jobs] == deadlines[:5]


@given(query=st.text("\"'*()^:&|!-_%\\ \0ANDORNT站c+", max_size=12))
async def test_a_query_is_never_read_as_index_syntax(database, names, query):
    await publish(database, job("甲"))

    assert await names(f"量子，{query}") == []


async def test_for_a_graduating_class_a_job_for_the_experienced_comes_last(database, names):
    await publish(database, job("甲", "后端开发"), job("乙", "后端开发", job_types="社招"))

    assert await names("后端") == ["乙", "甲"]
    assert await names("27届 后端") == ["甲", "乙"]
