"""The tracker with no model: commands, choices and plain sentences."""

from datetime import date, datetime

import pytest

from tests.agents.jobs.tracking import due, stages
from tests.e2e.scenes import choices, tap
from tests.support import SHANGHAI
from tests.tools.jobs.postings import job, publish
from tools.jobs.offline.tracker import meant
from tools.jobs.tracker.tables import applications, events

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
async def lin(make_bot):
    return (await make_bot(models={})).user("lin")


async def test_the_readmes_interview_belongs_to_its_application_and_ends_with_it(lin):
    await publish(lin.bot.database, job("星澜科技"))
    await lin.say("上海 后端")
    await lin.say("第一个我投了")

    noted = await lin.say("周五下午三点面试，提前一小时叫我")
    assert "10月16日（周五）15:00 星澜科技 面试" in noted.text
    assert await due(lin.bot) == ["10-16 14:00"]

    await lin.say("早半小时喊我一声")
    assert await due(lin.bot) == ["10-16 14:30"]

    assert "已取消日程和它的提醒" in (await lin.say("星澜科技挂了")).text
    assert await due(lin.bot) == []
    assert await stages(lin.bot) == ["已投递", "面试", "被拒"]


async def test_an_interview_of_no_known_company_is_tied_by_a_tap(lin):
    await lin.say("/applied 远川 管培")
    await lin.say("/applied 云杉 测开")
    await lin.say("/event 周四十点 云杉 笔试")

    noted = await lin.say("明天下午三点二面")
    assert "10月15日（周四）15:00 二面" in noted.text
    assert "投递：远川 管培（二面）" in (await tap(noted, "是 远川 管培")).text

    assert "属于 远川 管培，没有改" in (await tap(noted, "是 云杉 测开")).text
    assert await stages(lin.bot) == ["已投递", "已投递", "笔试", "面试"]


async def test_a_saved_job_is_reminded_of_until_it_is_applied_for(lin, clock):
    await publish(lin.bot.database, job("星澜科技", deadline=date(2026, 10, 20)))
    details = await tap(await lin.say("/jobs 后端"), "详情1")

    assert "提醒：10月19日（周一）10:00" in (await tap(details, "收藏")).text
    assert "没有重复添加" in (await tap(details, "收藏")).text
    assert await due(lin.bot) == ["10-19 10:00", "10-20 09:00"]

    clock.move_to(datetime(2026, 10, 19, 10, tzinfo=SHANGHAI))
    await lin.bot.idle()
    assert lin.texts[-1].startswith("⏰ 10月20日（周二） 星澜科技 后端")
    await lin.say("已投递")
    assert await stages(lin.bot) == ["收藏", "已投递"]
    assert await due(lin.bot) == []


async def test_one_label_never_applies_for_one_of_several_saved_jobs(lin):
    await publish(lin.bot.database, job("远川"), job("星澜"))
    await lin.say("/jobs 后端")

    listed = await tap(await lin.say("/save 1，2"), "已投递")

    assert await stages(lin.bot) == ["收藏", "收藏"]
    assert {"已投递1", "已投递2"} <= choices(listed).keys()


async def test_an_application_is_taken_from_start_to_deletion_by_taps(lin):
    await lin.say("/applied 远川 管培 昨天")
    for label in ("笔试", "一面", "二面", "offer"):
        card = await tap(await lin.say("/applications"), "详情1")
        await tap(card, label)
    assert await stages(lin.bot) == ["已投递", "笔试", "面试", "面试", "offer"]

    asked = await tap(card, "删除")
    assert len(await lin.bot.rows(applications)) == 1
    await tap(asked, "确认")
    assert await stages(lin.bot) == []

    assert "已撤销“删除：远川 管培（offer）”" in (await lin.say("/undo")).text
    assert len(await stages(lin.bot)) == 5


async def test_commands_correct_records_and_change_plans(lin):
    for command, expected in [
        ("/applied 星兰 后端", "已记下：星兰 后端（已投递）"),
        ("/progress 星兰 改名 星澜 Java", "星澜 Java（已投递）"),
        ("/progress 星澜 投于 上周五", "10月9日（周五）投递"),
        ("/progress 星澜 备注 学姐内推", "备注：学姐内推"),
        (
            "/event 周五 14:00-15:00 星澜 HR面 3号楼 https://a.example",
            "HR面 3号楼 https://a.example",
        ),
        ("/plan hr面 改到 第二天同一时间", "10月17日（周六）14:00–15:00"),
        ("/plan hr面 地点 线上", "星澜 HR面 线上"),
        ("/progress 星澜 offer 11月5号前", "11月5日（周四）前 星澜 offer 答复截止"),
        ("/remind 2026-12-29T15:00-08:00 电话", "12月30日（周三）07:00 电话"),
        ("/remind FREQ=WEEKLY;BYDAY=SU;BYHOUR=21 复盘", "每周日 21:00"),
        ("/plans 周日", "共 1 项"),
        ("/plan 1 取消", "已取消提醒"),
        ("/remind", "共 3 项"),
        ("/remind 交材料", "没有看到时间"),
        ("/progress #a999 被拒", "没有这条投递记录"),
        ("/remind 周五 交材料 下午三点", "写在一起"),
        ("/applied 第二个", "什么都没有改"),
        ("/applied 123", "什么都没有改"),
        ("/applied #999", "岗位库里没有"),
        ("/applied " + "长" * 101, "最多 100 个字"),
        ("/applications 导出", "已导出 1 条投递"),
    ]:
        assert expected in (await lin.say(command)).text, command


async def test_two_that_fit_are_offered_as_choices_and_nothing_changes_before_the_tap(lin):
    await lin.say("/applied 字节 后端")
    await lin.say("/applied 字节 算法")

    asked = await lin.say("字节三面挂了")
    assert await stages(lin.bot) == ["已投递"] * 2

    assert "字节 算法（被拒）" in (await tap(asked, "2")).text


async def test_a_rejection_offers_to_cancel_the_reminder_that_names_the_company(lin):
    await lin.say("/applied 北京星澜科技 后端")
    await lin.say("提醒我明早九点给星澜回邮件")

    await tap(await lin.say("星澜挂了"), "取消 给星澜回邮件")

    assert await due(lin.bot) == []


async def test_applications_and_their_stages_are_recorded_from_plain_sentences(lin):
    await publish(lin.bot.database, job("远川"), job("西湖"), job("星澜"))
    await lin.say("上海 后端")

    await lin.say("第二个我投了，还有美团后端也是今天投的")
    await lin.say("收藏第一个和第三个")
    await lin.say("字节三面挂了")
    called_back = await lin.say("被捞了")
    await lin.say("oc了，11月5号前答复")

    posts = [(row.company, row.title[:2]) for row in await lin.bot.rows(applications)]
    assert posts == [*((name, "后端") for name in ("西湖", "美团", "星澜", "远川")), ("字节", "")]
    assert (await stages(lin.bot))[2:] == ["收藏", "收藏", "面试", "被拒", "已投递", "口头offer"]
    assert called_back.text.startswith("已重新开启：字节（已投递）\n")  # with no day of applying
    assert [row.name for row in await lin.bot.rows(events)] == ["offer 答复截止"]


async def test_an_unknown_company_is_recorded_only_by_a_tap(lin):
    offered = await lin.say("我投了青禾教育的数学老师")
    assert await stages(lin.bot) == []

    assert "已记下：青禾教育 数学老师" in (await tap(offered, "就这样记")).text


async def test_plain_requests_set_move_list_and_cancel_reminders(lin):
    await lin.say("提醒我明早九点投简历")
    await lin.say("周五下午三点面试，记得提醒我，提前一小时")
    await lin.say("改到四点")
    assert await due(lin.bot) == ["10-15 09:00", "10-16 15:00"]
    await lin.say("推迟半小时")
    await lin.say("撤销")
    await lin.say("/undo")

    assert await due(lin.bot) == ["10-15 09:00", "10-16 14:00"]
    assert "1. [提醒] 10月15日（周四）09:00 投简历" in (await lin.say("我有哪些提醒")).text
    assert "早上还是晚上" in (await lin.say("后天八点提醒我交三方")).text
    assert "投简历" not in (await lin.say("周五有什么安排")).text
    await lin.say("取消投简历的提醒")
    assert await due(lin.bot) == ["10-16 14:00"]


@pytest.mark.parametrize(
    "text",
    [
        "第二个还没投",
        "第二个我投了吗",
        "我同学投了美团",
        "美团没投了",
        "美团不想投了",
        "我投了美团,但是好像没成功",
        "我投了美团和字节",
        "字节是不是挂了",
        "字节估计凉了",
        "字节挂了?",
        "饭凉了",
        "凉了",
        "明天九点不用提醒我",
        "周五面试,下午三点提醒我",
        "明天面试好紧张",
        "别提前半小时叫我",
        "改到四点?",
        "提前批",
        "我签了合同还能反悔吗",
        "意向城市改成南京",
        "改成三天内截止的",
        "有新岗位就提醒我,每晚八点",
    ],
)
def test_what_is_not_plain_stands_for_no_command(text):
    assert meant(text, ["美团"]) == []


async def test_applying_to_a_company_with_two_saved_jobs_asks_which(lin):
    for line in ("/save 青禾 数学老师", "/save 青禾 语文老师", "/applied 青禾 昨天"):
        turn = await lin.say(line)
    assert await stages(lin.bot) == ["收藏", "收藏"]

    assert "数学老师（已投递），10月13日" in (await tap(turn, "1")).text


async def test_cancelling_an_interviews_reminder_keeps_the_interview(lin):
    await lin.say("/event 周五三点 星澜 二面")

    await lin.say("取消二面的提醒")

    assert (len(await lin.bot.rows(events)), await due(lin.bot)) == (1, [])


@pytest.mark.parametrize("text", ["星澜科技二面改到周六", "面试取消了"])
async def test_a_change_of_plan_that_is_not_understood_shows_the_command(lin, text):
    assert "/plan 二面" in (await lin.say(text)).text


@pytest.mark.parametrize("name", ["终面", "HR面", "群面", "技术面", "复试", "试讲", "六面"])
async def test_every_command_knows_a_round_by_the_same_name(lin, name):
    await lin.say("/progress 星澜 二面")

    assert f"投递：星澜（{name}）" in (await lin.say(f"/event 周五三点 星澜 {name}")).text
    assert f"远川（{name}）\n备注：线上" in (await lin.say(f"/progress 远川 {name} 线上")).text
    listed = (await lin.say(f"/applications {name}")).text
    assert f"二面 → 10月14日 {name}；" in listed
    assert f"远川：10月14日 {name}（线上）" in listed
    assert f"星澜（{name}）\n备注：带简历" in (await lin.say("/progress 星澜 备注 带简历")).text
    assert (await lin.say(f"/interview 星澜 {name}")).text.startswith(f"星澜 {name} 模拟面试")


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("/progress 星澜 挂了", "没看懂“挂了”，什么都没有改"),
        ("/progress 远川 管培 挂了", "没看懂“管培 挂了”，什么都没有改"),
        ("/progress #a1 拒绝", "没看懂“拒绝”，什么都没有改"),
        ("/progress 星澜 二面", "没有变化：星澜（二面）"),
        ("/progress 云杉", "没有“云杉”的投递记录"),
        ("/plan 二面 改到 三点", "日程没有变化"),
        ("/plan 二面 属于 远川", "属于 星澜，没有改"),
        ("/event 周六三点", "还没有记"),
        ("/event 周六八点 远川 笔试", "早上还是晚上？\n还没有记"),
        ("明天八点提醒我交材料", "早上还是晚上？\n还没有记"),
        ("/applied", "/applied 星澜科技 后端"),
    ],
)
async def test_a_command_that_changes_nothing_says_so(lin, command, answer):
    await lin.say("/event 周五三点 星澜 二面")
    await lin.say("/applied 远川 管培")
    before = await stages(lin.bot), await due(lin.bot)

    assert answer in (await lin.say(command)).text
    assert (await stages(lin.bot), await due(lin.bot)) == before


async def test_a_time_that_is_only_a_note_shows_the_command_that_reminds(lin):
    noted = (await lin.say("/progress 星澜 二面 周五三点")).text
    assert "不会提醒" in noted and await due(lin.bot) == []

    await lin.say(noted[noted.index("/event") :])
    assert await due(lin.bot) == ["10-15 15:00", "10-16 14:00"]


async def test_a_receipt_names_a_new_deadline_and_a_new_application(lin):
    await lin.say("/save 远川 管培")

    assert (await lin.say("/save 远川 管培 10月20日")).text.startswith("已更新：远川 管培")
    assert "已新建投递" in (await lin.say("/notes 云杉 问了索引")).text


@pytest.mark.parametrize("first", ["/applied 美团", "/progress 美团 一面"])
async def test_a_day_of_applying_that_is_not_used_comes_with_the_command_to_use_it(lin, first):
    await lin.say(first)

    repeated = await lin.say("/applied 美团 昨天")

    assert "投递日期没有用上" in repeated.text
    assert "10月13日（周二）投递" in (await lin.say(repeated.text.partition("请发：")[2])).text
    for text in ("/applied 美团 昨天", "/applied 美团", "/applied 远川 前天"):
        assert "没有用上" not in (await lin.say(text)).text, text
    assert "没有用上" in (await lin.say("/applied 美团 今天")).text


@pytest.mark.parametrize(
    ("name", "stage"), [("美团二面", "二面"), ("美团笔试", "笔试"), ("美团 后端HR面 A座", "HR面")]
)
async def test_a_round_written_with_no_space_is_said_to_be_untied_until_a_tap(lin, name, stage):
    await lin.say("/applied 美团")
    await lin.say("/applied 远川")

    noted = await lin.say(f"/event 周五三点 {name}")

    assert "还没有算在哪条投递名下" in noted.text and "是 远川" not in choices(noted)
    assert await stages(lin.bot) == ["已投递", "已投递"]
    assert f"投递：美团（{stage}）" in (await tap(noted, "是 美团")).text


async def test_only_a_round_is_said_to_be_untied(lin):
    assert "用空格分开公司和环节" in (await lin.say("/event 周五三点 美团二面")).text
    assert "投递名下" not in (await lin.say("/event 周六三点 美团宣讲会")).text
