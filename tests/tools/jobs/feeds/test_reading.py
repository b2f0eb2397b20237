import asyncio
import json
from datetime import date, timedelta

import pytest

from agents.jobs.collect.collector import Collector
from agents.jobs.collect.reader import Reader
from agents.jobs.collect.rounds import read_due
from agents.models.client import Models
from tests.fakes.feeds import SYSTEMS, Post, lead_to
from tools.jobs.batches import Batches
from tools.jobs.collecting.summary import expire
from tools.jobs.collecting.watches import Terms
from tools.jobs.feeds import Call, Feed, starter
from tools.jobs.feeds.known import Feeds
from tools.jobs.keeping.decisions import Decisions
from tools.jobs.talks.store import Talks
from tools.pack import Offers

WINDOWS = {"iguopin", "iguopin-group", "yunjiuye", "ncss"}
DETAILED = {"dayee", "dayee-host", "workday", "tencent-campus"}
UNPAGED = {"greenhouse", "lever", "ashby"}


def posts(*ids):
    return [Post(each) for each in ids]


def titles(*ids):
    return [f"岗位{each}" for each in ids]


@pytest.mark.parametrize("name", SYSTEMS)
async def test_a_feed_is_read_through_its_pages_failures_and_changes(operator, feeds, name):
    link, tenant = feeds.serve(name, [*posts(1, 2, 3, 4), Post(5, kind="intern")])
    first = await operator.watch(link, company="星澜能源")
    assert (first.error, first.created) == ("", 5)
    for job in await operator.jobs():
        assert (job.company[:4], job.cities, job.deadline) == ("星澜能源", ("上海",), None)
        assert job.url.startswith("http") and "编写测试方案" in job.description
        assert "<" not in job.description

    tenant.posts[1:3] = [Post(2, "岗位2（改名）"), Post(6)]
    tenant.fails_from = 0
    assert "系统繁忙" in (await operator.read()).error
    if name not in UNPAGED:
        tenant.fails_from = 2
        broken_off = await operator.read()
        assert (broken_off.closed, broken_off.listed) == (0, 2)
        assert "系统繁忙" in broken_off.warnings[0]

    tenant.fails_from = None
    await operator.read()
    assert await operator.titles("closed") == ([] if name in WINDOWS else titles(3))
    assert [job.title for job in await operator.jobs()][1] == "岗位2（改名）"
    assert all("编写测试方案" in job.description for job in await operator.jobs())
    assert len(await operator.jobs()) == 6
    assert feeds.hits("etail") + feeds.hits("_R") == (6 if name in DETAILED else 0)

    tenant.posts.append(Post(3))
    await operator.read()
    assert await operator.titles("closed") == []


async def test_a_detail_that_failed_is_asked_for_again_after_those_of_new_jobs(
    operator, feeds, monkeypatch
):
    monkeypatch.setattr("tools.jobs.feeds.reader.MAX_DETAILS", 2)
    link, tenant = feeds.serve("dayee", posts(1, 2, 3), has_details=False)
    await operator.watch(link)
    assert all("没有读到" in job.description for job in await operator.jobs())

    tenant.has_details = True
    for whole in ([True, False, True], [True] * 3, [True] * 3):
        await operator.read()
        assert ["没有读到" not in job.description for job in await operator.jobs()] == whole
        assert await operator.titles() == titles(1, 2, 3)
    assert feeds.hits("Detail") == 2 + 2 + 1


async def test_a_source_that_is_added_again_keeps_its_employer(operator, feeds):
    link, _ = feeds.serve("beisen", posts(1))
    await operator.watch(link, company="星澜能源")
    await operator.watch(link, hours=6)
    assert [job.company for job in await operator.jobs()] == ["星澜能源"]


async def test_talks_hold_no_contact_and_none_of_a_blocked_employer_is_shown(operator, feeds):
    today = operator.store(Batches).today()
    where = {"meet_day": str(today), "address": "明德楼201 联系人：王老师 13800138000"}
    names = enumerate(["云杉港务2027校园宣讲会", "青禾食品"], 1)
    talks = [{"career_talk_id": number, "meet_name": name, **where} for number, name in names]
    await operator.watch(feeds.serve("yunjiuye", [], talks=talks)[0])

    await operator.store(Decisions).block("云杉港务有限公司")

    (talk,) = (await operator.store(Talks).between(today, today, [])).values()
    assert (talk.title, talk.place) == ("青禾食品", "明德楼201 （联系方式见原网页）")
    assert await operator.store(Talks).get(1) is None


async def test_a_feed_that_ignores_paging_is_not_read_for_ever_and_closes_nothing(operator, feeds):
    link, tenant = feeds.serve("beisen", posts(1, 2, 3, 4, 5))
    await operator.watch(link)
    tenant.ignores_paging = True

    outcome = await operator.read()

    assert "有 5 条，只读到 2 条" in outcome.caveat
    assert (feeds.hits("/api/"), await operator.titles("closed")) == (3 + 2, [])


async def test_a_feed_that_is_suddenly_empty_is_believed_the_second_time(operator, feeds):
    link, tenant = feeds.serve("beisen", posts(1, 2))
    await operator.watch(link)
    tenant.posts.clear()

    assert [(await operator.read()).closed for _ in range(2)] == [0, 2]


@pytest.mark.parametrize(
    ("path", "experienced", "taken"),
    [("", None, 2), ("", True, 3), ("social/jobs", None, 3), ("social/jobs", False, 2)],
)
async def test_jobs_for_the_experienced_are_taken_on_request(
    operator, feeds, path, experienced, taken
):
    feeds.serve("beisen", [Post(1), Post(2, kind="intern"), Post(3, kind="social")])
    outcome = await operator.watch(f"https://xinglan.zhiye.com/{path}", experienced=experienced)
    assert outcome.created == taken
    assert "暂时用了“xinglan”" in outcome.warnings[-1]


async def test_only_jobs_in_china_are_taken_from_a_worldwide_list(operator, feeds):
    cities = ["Shanghai", "Austin, TX", "Kunshan, China", "Singapore"]
    link, _ = feeds.serve("greenhouse", [Post(n, city=city) for n, city in enumerate(cities, 1)])
    await operator.watch(link)
    assert await operator.titles() == titles(1, 3)


async def test_a_job_that_a_window_no_longer_shows_expires_by_age(operator, feeds, clock):
    link, tenant = feeds.serve("ncss", posts(1, 2))
    await operator.watch(link)
    del tenant.posts[0]
    for _ in range(2):
        assert await operator.titles() == titles(1, 2)
        clock.shift(timedelta(16))
        await operator.read()
    assert await operator.titles() == titles(2)

    await operator.watches.remove(1)
    clock.shift(timedelta(31))
    await expire(operator.services)
    assert await operator.titles() == []


@pytest.mark.both_databases
async def test_one_job_from_two_sources_is_shown_once_until_both_drop_it(operator, feeds):
    first = [Post(1, "测试工程师(J10001)"), Post(2, "测试工程师(J10002)", city="北京"), Post(3)]
    link, ours = feeds.serve("beisen", first, "xinglan.zhiye.com")
    await operator.watch(link, company="星澜能源")
    link, theirs = feeds.serve("moka", [Post(7, "2027届校招-测试工程师"), Post(8)])
    assert (await operator.watch(link, company="星澜能源集团有限公司")).created == 1

    del ours.posts[0]
    theirs.posts.append(Post(9))
    assert [(await operator.read(each)).closed for each in (1, 2)] == [0, 0]
    assert len(await operator.jobs()) == 5

    del theirs.posts[0]
    await operator.read(2)
    assert await operator.titles("closed") == ["测试工程师(J10001)"]

    theirs.posts.append(Post(7, "测试工程师"))
    assert ((await operator.read(2)).created, await operator.titles("closed")) == (0, [])


async def test_no_recruiters_contact_is_stored(operator, feeds):
    text = "联系人：李老师，电话 138-0013-8000，微信：lihr_2027，邮箱 li.hr@qq.com。月薪13000元"
    link, _ = feeds.serve("iguopin", [Post(1, text=text)])
    await operator.watch(link)

    stored = repr(await operator.jobs())
    assert not [each for each in ("李老师", "-0013", "lihr", "qq.com", "王小明") if each in stored]
    assert "月薪13000元" in stored


async def test_a_feed_is_known_under_an_employers_own_domain(operator, feeds):
    feeds.serve("beisen", posts(1))
    feeds.pages["jobs.xinglan.test/"] = "<script>var BSGlobal = {}</script>"
    await operator.watch("https://jobs.xinglan.test/")
    assert (await operator.jobs())[0].url == "https://jobs.xinglan.test/campus/detail?jobAdId=id-1"


def listing(title, following=""):
    rows = f"<tr><th>公司</th><th>岗位</th></tr><tr><td>星澜</td><td>{title}</td></tr>"
    return f"<table>{rows}</table>{following}"


@pytest.mark.parametrize(
    "link",
    ['<a href="{}">下一页 &gt;</a>', '<a rel="next" href="{}">2</a>', '<a href="{}#top">Next</a>'],
)
async def test_a_plain_list_is_followed_to_its_last_page(operator, feeds, link):
    feeds.pages["old.zhiye.com/campus/1"] = listing("甲", link.format("2"))
    feeds.pages["old.zhiye.com/campus/2"] = listing("乙", link.format("/campus/3"))
    feeds.pages["old.zhiye.com/campus/3"] = listing("丙", link.format("https://other.test/4"))
    assert (await operator.watch("https://old.zhiye.com/campus/1")).created == 3

    feeds.pages["old.zhiye.com/campus/3"] = 404
    outcome = await operator.read()
    assert (outcome.closed, outcome.caveat) == (0, "结果不完整，下一页没有读到。")
    assert feeds.hits("other.test") == 0


@pytest.mark.parametrize(
    ("name", "host", "rules", "allowed"),
    [
        ("beisen", "xinglan.zhiye.com", "User-agent: *\nDisallow: /", False),
        ("beisen", "xinglan.zhiye.com", "User-agent: jobgate\nDisallow: /*/Jobad", False),
        ("beisen", "xinglan.zhiye.com", "User-agent: other\nDisallow: /", True),
        ("beisen", "xinglan.zhiye.com", "<html>首页</html>", True),
        ("beisen", "xinglan.zhiye.com", 403, True),
        ("beisen", "xinglan.zhiye.com", 503, False),
        ("moka", "app.mokahr.com", "User-agent: *\nDisallow: /campus-recruitment/xinglan", False),
    ],
)
async def test_robots_txt_is_obeyed(operator, feeds, name, host, rules, allowed):
    link, _ = feeds.serve(name, posts(1))
    feeds.pages[f"{host}/robots.txt"] = rules

    outcome = await operator.watch(link)

    assert (not outcome.error, feeds.hits("api") > 0) == (allowed, allowed)


async def test_a_refusal_is_not_tried_again_in_another_way(operator, feeds):
    feeds.pages["xinglan.jobs.feishu.cn/api/v1/search/job/posts"] = 405
    assert "405" in (await operator.watch("https://xinglan.jobs.feishu.cn/index")).error
    assert len(feeds.requests) == 2
    assert all("jobgate" in each.headers["User-Agent"] for each in feeds.requests)


async def test_a_vendors_tenants_share_its_pace_and_other_vendors_do_not_wait(operator, feeds):
    lead_to(operator.services, feeds.port, apart=0.3)
    feeds.serve("beisen", posts(1))
    links = ["https://a.zhiye.com", "https://b.zhiye.com", SYSTEMS["ashby"][0]]

    await asyncio.gather(*map(operator.watch, links))

    times = [each.at for each in feeds.requests if "zhiye" in each.url]
    assert len(times) == 4 and times[-1] - times[0] > 0.75
    assert next(each.at for each in feeds.requests if "ashby" in each.url) < times[2]


async def test_the_first_reading_says_which_sources_work_and_a_routine_one_says_nothing(
    operator, feeds, clock
):
    feeds.serve("beisen", posts(1, 2), "a.zhiye.com")
    assert await read_due(operator.services) is None and feeds.requests == []
    await operator.watches.add_new([Terms(f"https://{name}.zhiye.com") for name in "ab"])

    told = await read_due(operator.services)

    assert "2 个来源，1 个能用，共 2 个岗位" in told and "b.zhiye.com" in told
    clock.shift(timedelta(hours=25))
    assert await asyncio.gather(*[read_due(operator.services) for _ in range(2)]) == [None, None]
    assert feeds.hits("a.zhiye.com/api") == 2


async def test_a_pack_adds_a_feed_by_declaring_it(operator, feeds):
    fields = {"title": "name", "cities": "where"}
    call = Call("{origin}/all.json")
    own = Feed(
        name="qinghe", link=r"hr\.qinghe\.test", call=call, rows="items", id="no", fields=fields
    )
    operator.services[Offers] = Offers([own])
    feeds.pages["hr.qinghe.test/all.json"] = json.dumps({"items": [{"no": 1, "name": "会计"}]})

    await operator.watch("https://hr.qinghe.test/", company="青禾")

    assert [(job.company, job.title) for job in await operator.jobs()] == [("青禾", "会计")]


def test_every_address_of_the_starter_list_is_a_known_feed():
    assert [each.url for each in starter.employers() if not Feeds().at_link(each.url)] == []
    assert {each.industry for each in starter.employers("医")} == {"医药/医疗"}
    assert starter.employer_at("https://unitree.zhiye.com/campus/jobs") == "宇树科技"


@pytest.mark.parametrize(
    "link",
    [
        "https://example.com/apply/now",
        "https://www.zhiye.com/",
        "https://xinglan.zhiye.com.example.org/",
        "https://example.com/?u=xinglan.zhiye.com",
        "https://careers.tencent.com.example.org/",
    ],
)
def test_a_link_that_only_resembles_a_feeds_is_a_page(link):
    assert Feeds().at_link(link) is None


async def test_each_saved_answer_imports_as_a_file(operator, shared, clock):
    clock.move_to(date(2026, 9, 25))
    reader, batches = Reader(operator.services[Models]), operator.store(Batches)
    collector = Collector(reader, operator.services.__getitem__, batches, "星澜能源")
    found = {}
    for name in {feed.name for top in Feeds().all for feed in (top, *top.talks)}:
        content = (shared / "job-feeds" / f"{name}.json").read_bytes()
        found[name] = (await collector.from_content(content, "a.json")).extraction
        assert all(each.identity.startswith(f"{name}:") for each in found[name].postings)
        assert found[name].talks or found[name].postings[0].cities

    def facts(name, *fields):
        return [tuple(str(getattr(p, field)) for field in fields) for p in found[name].postings]

    assert facts("beisen", "deadline", "degree")[:2] == [("2026-11-30", "硕士"), ("None", "None")]
    assert facts("moka", "salary_text") == [("15-25K",), ("",)] and found["moka"].rows == 3
    assert facts("feishu", "graduation_years", "degree")[0] == ("(2027,)", "硕士")
    assert facts("dayee", "deadline") == [("2026-12-15",), ("None",)]
    assert facts("dayee-wt", "deadline") == [("None",), ("None",)]
    assert facts("iguopin", "salary_text", "company")[0] == (
        "10000-15000元/月·13薪",
        "星澜能源集团有限公司",
    )
    assert facts("ncss", "salary_text") == [("12-18K",), ("",)]
    assert [str(talk.ends) for talk in found["yunjiuye-fairs"].talks] == ["12:00:00"] * 2
    assert found["yunjiuye-fairs"].warnings == ["1 场宣讲会或双选会已经过去了，没有收录。"]
