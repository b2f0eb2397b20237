"""The rest of the season, from the morning brief to signing."""

import io
import re
from datetime import date, datetime

import aiohttp
import icalendar
import pytest
from PIL import Image

from gateway.testing import calls
from gateway.testing.channel import fake_channel
from tests.agents.jobs.tracking import due, stages
from tests.support import SHANGHAI
from tests.tools.jobs.postings import job, publish
from tools.jobs.tracker.tables import offers
from tools.store.timers import timers

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def lin(bot):
    return bot.user("lin")


async def tell(person, text, tool, **arguments):
    """The router picks the agent, and the model makes one call."""
    person.bot.model.script(calls(tool, **arguments))
    turn = await person.say(text)
    assert turn.model_calls == 1
    return turn


async def commands(person, *lines):
    return [await person.say(line) for line in lines][-1]


async def morning_of(person, clock, day, hour=8):
    """What arrives by then."""
    before = len(person.texts)
    clock.move_to(datetime(2026, 10, day, hour, tzinfo=SHANGHAI))
    await person.bot.idle()
    return [text for text in person.texts[before:] if not text.startswith("⏰")]


async def fetch(url):
    async with aiohttp.ClientSession() as http, http.get(url) as response:
        return response.status, await response.read()


async def test_the_morning_brief_is_written_by_code_and_only_when_there_is_news(lin, model, clock):
    await lin.say("/profile 学历 本科 专业 计算机科学与技术 岗位 后端")
    await publish(lin.bot.database, job("旧闻"))
    begun = await tell(lin, "每天早上告诉我今天要干什么", "morning_brief", when="每天早上")
    assert "每天 08:00" in begun.text
    assert await morning_of(lin, clock, 15) == []

    await commands(
        lin,
        "/event 周五下午三点 星澜 二面",
        "/save 远川 管培 10月18日",
        "/progress 青禾 offer 10月19日前",
        "/applied 云杉 测开 上周一",
    )
    await publish(
        lin.bot.database, job("西湖"), job("只要博士", degree="博士"), job("别行", "护士")
    )
    (brief,) = await morning_of(lin, clock, 16)

    for line in (
        "15:00 星澜 二面",
        "青禾 offer 答复截止",
        "远川 管培",
        "云杉 测开（已投递） 11 天",
    ):
        assert line in brief
    assert re.findall("旧闻|西湖|只要博士|别行", brief) == ["西湖"]
    assert "西湖" not in (await morning_of(lin, clock, 17))[0]
    assert len(model.requests) == 1

    await lin.tap("停掉早报")
    assert await morning_of(lin, clock, 18) == []
    assert "停掉早报" in (await lin.say("/undo")).text
    assert len(await morning_of(lin, clock, 19)) == 1


async def test_a_brief_is_moved_and_never_doubled(lin):
    await commands(lin, "/brief", "/brief 工作日")

    assert "每个工作日 07:30" in (await lin.say("/brief 七点半")).text
    assert "按天重复" in (await lin.say("/brief 每小时")).text
    assert len(await lin.bot.rows(timers)) == 1


async def test_offers_are_laid_side_by_side_by_the_year(lin):
    told = [
        {"company": "B 家", "yearly": 250000, "perks": "包住", "hukou": True, "monthly": 0},
        {"company": "A 家", "monthly": 18000, "months": 15, "city": "上海", "reply_by": "11月5号"},
    ]

    turn = await tell(lin, "A 家 18k×15，B 家 25 万包住，怎么选", "compare_offers", told=told)

    assert turn.text == (
        "已记下 offer：B 家、A 家\n\n按一年、税前算：\n\n"
        "1. A 家（offer）：每年 27 万\n月薪 18000 × 15 薪\n上海｜户口没说\n"
        "11月5日（周四）前答复 提醒：11月4日（周三）10:00、11月5日（周四）09:00\n\n"
        "2. B 家（offer）：每年 25 万\n年薪 25 万\n城市没说｜解决户口\n没折成钱：包住\n\n"
        "A 家 每年比 B 家 多 2 万。\n\n"
        "没算个税、五险一金和各地的生活成本。奖金和 12 个月以外的薪水按足额算，实际可能浮动。"
    )
    assert await due(lin.bot) == ["11-04 10:00", "11-05 09:00"]
    await lin.tap("撤销")
    assert await lin.bot.rows(offers) == await stages(lin.bot) == await due(lin.bot) == []


async def test_later_words_change_only_the_terms_that_they_name(lin):
    for command, expected in [
        ("/offers", "还没有记过 offer"),
        ("/offers 星澜 后端 月薪 1.85万", "每年 22.2 万\n月薪 18500 × 12（没说几薪"),
        ("/offers 星澜 薪数 14.5", "每年 26.825 万"),
        ("/offers 星澜 月补贴 1500 奖金 3w 签字费 2万", "每年 31.625 万"),
        ("/offers", "另有一次性的 2 万，第一年共 33.625 万"),
        ("/offers 星澜 年薪 30万", "年薪 30 万 + 奖金 3 万 + 补贴 1500 × 12"),
        ("/offers 星澜 月薪 1万8 薪数 15薪", "月薪 18000 × 15 薪"),
        ("/offers 星澜 重记 20K*16", "每年 32 万"),
        ("/offers 星澜 月薪8000", "没看懂“月薪8000”，还没有记"),
        ("/offers 星澜 月薪 18", "应在 500 到"),
        ("/offers 星澜 25万", "没看懂“25万”"),
        ("/offers 远川 户口 有 答复 10月8号", "已经过去"),
    ]:
        assert expected in (await lin.say(command)).text, command
    assert [(row.monthly, row.months) for row in await lin.bot.rows(offers)] == [(20000, 16)]


async def test_the_funnel_counts_by_stage_and_by_kind_and_comes_with_a_picture(lin):
    await commands(
        lin,
        *(
            "/applied 甲 Java后端开发",
            "/applied 乙 服务端",
            "/applied 丙 后端",
            "/applied 丁 数学老师",
        ),
        *("/progress 甲 二面被拒", "/progress 乙 测评", "/progress 丁 offer", "/save 戊 会计"),
    )

    turn = await tell(lin, "我投得怎么样", "funnel")

    assert "投递 4（100%）\n笔试 1（25%）\n面试 2（50%）\noffer 1（25%）" in turn.text
    assert "后端：3 → 1 → 1 → 0\n教师：1 → 0 → 1 → 1" in turn.text
    assert "现在：进行中 3、被拒 1、收藏 1\n被拒在：面试后 1" in turn.text
    assert Image.open(io.BytesIO(turn.files["投递漏斗.png"])).format == "PNG"
    assert "共 3 条" in (await lin.tap("进行中")).text


async def test_a_channel_that_shows_no_pictures_gets_the_funnel_in_words(make_bot):
    lin = (await make_bot(models={}, channels=[fake_channel(max_file_bytes=0)])).user("lin")

    turn = await commands(lin, "/applied 甲 后端", "我投得怎么样")

    assert "投递 1（100%）" in turn.text and "http" not in turn.text and not turn.files


@pytest.mark.both_databases
async def test_the_calendar_address_stays_current_until_it_is_revoked(lin, bot):
    async def address(turn):
        return bot.url + re.search(r"/calendar/\w+\.ics", turn.text)[0]

    async def entries(url):
        found = icalendar.Calendar.from_ical((await fetch(url))[1]).walk("VEVENT")
        return [(str(each["summary"]), each.start) for each in found]

    url = await address(await tell(lin, "同步到手机日历", "calendar_address"))
    assert await entries(url) == []

    await bot.user("zhou").say("/event 周五两点 别人家 笔试")
    await commands(lin, "/event 周五三点 星澜 二面", "/plan 二面 改到 四点", "/save 远川 10月20日")
    assert await entries(url) == [
        ("星澜 二面", datetime(2026, 10, 16, 16, tzinfo=SHANGHAI)),
        ("远川 网申截止", date(2026, 10, 20)),
    ]
    assert await address(await lin.say("/calendar")) == url

    await bot.user("zhou").say("/calendar 停用")
    renewed = await address(await lin.tap("换地址"))
    assert [(await fetch(each))[0] for each in (url, renewed)] == [404, 200]
    await lin.tap("停用")
    assert (await fetch(renewed))[0] == 404

    last = await address(await lin.say("/calendar"))
    await commands(lin, "/forget", "确认")
    assert (await fetch(last))[0] == 404


async def test_a_calendar_address_asked_for_in_a_group_goes_to_the_direct_chat(bot):
    in_group = bot.user("lin", group="class")

    await in_group.say("/calendar")
    await bot.idle()

    assert ".ics" not in str(in_group.texts) and ".ics" in str(bot.user("lin").texts)


@pytest.mark.parametrize("answer", ["确认", "取消"])
async def test_signing_is_recorded_at_once_and_one_yes_winds_down_the_rest(lin, answer):
    await commands(
        lin,
        *("/progress 星澜 offer 11月5号前", "/event 周五三点 远川 二面", "/save 云杉 10月20日"),
        *(
            "/remind 每晚十点 刷题",
            "/remind 周六十点 给星澜寄三方",
            "/subscribe 深圳 嵌入式",
            "/brief",
        ),
    )

    asked = await tell(lin, "我签了", "update_application", stage="已接受")
    for part in ("恭喜", "2 条投递和收藏", "3 项日程和提醒", "1 个订阅", "早报"):
        assert part in asked.text
    going_on = await lin.bot.rows(timers)
    await lin.tap(answer)

    if answer == "确认":
        assert (await stages(lin.bot))[-3:] == ["已接受", "已放弃", "已放弃"]
        assert [row.arguments["text"] for row in await lin.bot.rows(timers)] == ["给星澜寄三方"]
        await lin.say("撤销")
    assert (await stages(lin.bot))[-1] == "已接受"
    assert await lin.bot.rows(timers) == going_on


async def test_with_no_model_signing_asks_which_of_two_offers(make_bot):
    lin = (await make_bot(models={})).user("lin")
    await commands(lin, "/offers 星澜 18k×15", "/offers 远川 年薪 25万", "我签了")

    assert "恭喜！已记下你签了 远川" in (await lin.say("2")).text
    assert "星澜 还在等你" in (await lin.tap("确认")).text


async def test_with_no_model_signing_leads_to_the_question_by_a_tap(make_bot):
    lin = (await make_bot(models={})).user("lin")

    assert "恭喜" in (await commands(lin, "/progress 星澜 offer", "/brief", "我签了")).text

    assert "停掉早报" in (await lin.tap("收尾")).text
    await lin.tap("确认")
    assert await lin.bot.rows(timers) == []


@pytest.mark.parametrize(
    ("start", "stop"),
    [
        ("/brief", ["/brief 停"]),
        ("/calendar", ["/calendar 停用"]),
        ("/subscribe 上海 后端", ["/subscribe 取消 全部"]),
        ("/save 青禾 老师", ["/progress 青禾 删除", "确认"]),
    ],
)
async def test_an_old_undo_brings_nothing_back_beside_its_replacement(lin, start, stop):
    stopped = await commands(lin, start, *stop)

    turn = await commands(lin, start, stopped.choices[-1].sends)

    assert turn.text.startswith("没有撤销")


async def test_an_offer_told_by_the_year_and_by_the_month_shows_both(lin):
    assert (
        "年薪 30 万（已含 1.8 万 × 15 薪）" in (await lin.say("/offers 星澜 18k×15 年薪 30万")).text
    )


async def test_the_brief_starts_by_the_opposite_of_the_word_that_stops_it(lin):
    assert "已开启早报：每天 08:00" in (await lin.say("/brief 开")).text
