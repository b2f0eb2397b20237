"""The tracker's scenes, through a channel, with a model that makes the right calls."""

import io
import json
import re
from datetime import date, datetime, timedelta

import icalendar
import openpyxl
import pytest

from gateway.channels.base import Window
from gateway.testing import calls, calls_together, fails, says
from gateway.testing.channel import fake_channel
from tests.agents.jobs.tracking import due, stages
from tests.e2e.scenes import choices, tap
from tests.gateway.test_mcp_endpoint import connected, token_of
from tests.support import SHANGHAI
from tests.tools.jobs.postings import job, publish
from tools.jobs.tracker.tables import applications, steps
from tools.store.timers import timers

pytestmark = pytest.mark.usefixtures("clock")

INVITATION = "【星澜科技】诚邀你参加在线笔试。时间：10月17日 19:00-21:00 https://example.com/exam"
EXAM = {"company": "星澜科技", "stage": "笔试", "when": "10月17日 19:00-21:00"}


async def tell(person, text, step):
    """After a refusal, the model passes it on."""
    person.bot.model.default = lambda request: says(request.results[-1]["error"])
    person.bot.model.script(step)
    return await person.say(text, to="tracker")


async def test_two_applications_are_recorded_once_and_undone_together(bot):
    await publish(bot.database, job("星澜科技", "Java"), job("远川银行", "Java"))
    lin = bot.user("lin")
    second = re.search(r"2\. \W*(\w+)", (await lin.say("/jobs Java")).text)[1]

    for company in ("美团", "北京美团科技有限公司"):
        both = calls_together(
            ("track_application", {"position": 2}),
            ("track_application", {"company": company, "title": "后端", "applied_on": "今天"}),
        )
        turn = await tell(lin, "第二个我投了，还有美团后端也是今天投的", both)
        stored = [(row.company, bool(row.job_id)) for row in await bot.rows(applications)]
        assert stored == [(second, True), ("美团", False)]
    assert turn.text.count("没有重复添加") == 2

    turn = await tell(lin, "撤销", calls("undo"))

    assert re.match(f"已撤销“记下：{second} Java.*、“记下：美团 后端", turn.text)
    assert await bot.rows(applications) == await bot.rows(steps) == []


async def test_an_invitation_advances_the_application_and_warns_of_a_clash(bot, clock):
    lin = bot.user("lin")
    await tell(lin, "投了星澜后端", calls("track_application", company="星澜", title="后端"))
    talk = calls("add_event", name="宣讲会", when="周六晚八点", remind_before=["不提醒"])
    await tell(lin, "周六晚八点宣讲会，不用提醒", talk)

    turn = await tell(lin, INVITATION, calls("add_event", **EXAM, link="https://example.com/exam"))

    assert "10月17日（周六）19:00–21:00 星澜 笔试" in turn.text
    assert "与 10月17日（周六）20:00 宣讲会 时间冲突" in turn.text
    assert [row.stage for row in await bot.rows(steps)] == ["已投递", "笔试"]
    assert await due(bot) == ["10-16 19:00", "10-17 18:00"]

    clock.move_to(datetime(2026, 10, 16, 19, tzinfo=SHANGHAI))
    await bot.idle()
    assert lin.texts[-1] == "⏰ 10月17日（周六）19:00–21:00 星澜 笔试 https://example.com/exam"


async def test_an_application_closes_reopens_and_ends_in_an_offer(bot):
    lin = bot.user("lin")
    await tell(lin, "投了字节", calls("track_application", company="字节跳动", title="后端"))
    await tell(lin, "周五三点三面", calls("add_event", company="字节", round=3, when="周五三点"))

    failed = calls("update_application", company="字节", stage="被拒", round=3)
    assert "已取消日程" in (await tell(lin, "字节三面挂了", failed)).text
    assert await due(bot) == []

    turn = await tell(lin, "被捞了", calls("update_application", stage="面试", note="被捞"))
    assert "已重新开启：字节跳动 后端" in turn.text

    offer = calls("update_application", stage="口头offer", reply_by="11月5号前")
    assert "11月5日（周四）前" in (await tell(lin, "oc了，11月5号前答复", offer)).text
    assert await due(bot) == ["11-04 10:00", "11-05 09:00"]
    assert [(row.stage, row.round) for row in await bot.rows(steps)] == [
        ("已投递", None),
        ("面试", 3),
        ("被拒", None),
        ("面试", None),
        ("口头offer", None),
    ]


async def test_with_two_at_one_company_the_user_is_asked_which(bot):
    lin = bot.user("lin")
    for title in ("后端", "算法"):
        await tell(lin, f"投了字节{title}", calls("track_application", company="字节", title=title))

    turn = await tell(lin, "字节挂了", calls("update_application", company="字节", stage="被拒"))

    assert "是哪一个？\n1. 字节 后端（已投递）\n2. 字节 算法（已投递）" in turn.text
    assert len(await bot.rows(steps)) == 2
    turn = await tell(lin, "第二个", calls("update_application", position=2, stage="被拒"))
    assert "字节 算法（被拒）" in turn.text


async def test_a_moved_reminder_survives_a_restart_and_fires_without_the_model(bot, model, clock):
    lin = bot.user("lin")
    interview = calls("add_event", stage="面试", when="周五下午三点", remind_before=["一小时"])
    await tell(lin, "周五下午三点面试，提前一小时叫我", interview)
    assert await due(bot) == ["10-16 14:00"]

    turn = await tell(lin, "改到四点", calls("change_plan", when="四点"))
    assert "10月16日（周五）16:00" in turn.text
    assert await due(bot) == ["10-16 15:00"]

    asked = len(model.requests)
    await bot.restart()
    clock.move_to(datetime(2026, 10, 16, 15, tzinfo=SHANGHAI))
    await bot.idle()
    assert lin.texts[2:] == ["⏰ 10月16日（周五）16:00 面试"]
    assert len(model.requests) == asked


async def test_a_recurring_reminder_missed_for_days_comes_once_and_says_it_is_late(bot, clock):
    lin = bot.user("lin")
    await tell(lin, "每晚十点提醒我刷题", calls("set_reminder", text="刷题", when="每晚十点"))
    await bot.stop()
    clock.move_to(datetime(2026, 10, 17, 8, tzinfo=SHANGHAI))
    await bot.start()
    await bot.idle()
    clock.move_to(datetime(2026, 10, 17, 22, tzinfo=SHANGHAI))
    await bot.idle()

    late, punctual = lin.texts[1:]
    assert "本该在10月16日（周五）22:00发出" in late
    assert punctual == "⏰ 刷题"

    assert "\n1. [提醒] 每天 22:00" in (await tell(lin, "我有哪些提醒", calls("list_plans"))).text
    await tell(lin, "第一个关掉", calls("change_plan", position=1, cancel=True))
    assert await due(bot) == []


async def test_a_reminder_follows_the_time_zone_that_the_user_set(bot):
    lin = bot.user("lin")
    await lin.say("/timezone Europe/London")

    await tell(lin, "周五九点叫我", calls("set_reminder", text="起床", when="周五早上九点"))

    assert await due(bot) == ["10-16 16:00"]


async def test_a_reminder_past_the_window_is_warned_of_at_once(make_bot):
    window = Window(seconds=24 * 3600, sends=10, reserve=2)
    lin = (await make_bot(channels=[fake_channel(window=window)])).user("lin")

    soon = await tell(lin, "今晚叫我", calls("set_reminder", text="刷题", when="今晚八点"))
    later = await tell(lin, INVITATION, calls("add_event", **EXAM))

    assert "/link" not in soon.text
    assert "10月15日（周四）10:20" in later.text and "/link" in later.text


async def test_today_is_answered_with_the_model_down(bot, model, clock):
    lin = bot.user("lin")
    week = calls_together(
        ("track_application", {"company": "云杉", "title": "测开", "applied_on": "上周六"}),
        ("track_application", {"company": "青禾", "title": "前端", "applied_on": "上周日"}),
        ("track_application", {"company": "远川", "only_saved": True, "closes_on": "20号"}),
        ("track_application", {"company": "北辰", "only_saved": True, "closes_on": "21号"}),
        ("add_event", EXAM),
    )
    await tell(lin, "记一下这周的", week)
    clock.shift(timedelta(days=3))
    await bot.idle()
    model.default = fails(401)

    expected = (
        "今天是10月17日（周六）\n\n"
        "今天的安排：\n1. 10月17日（周六）19:00–21:00 星澜科技 笔试\n\n"
        "收藏的岗位快截止了：\n2. 远川 10月20日（周二）截止\n\n"
        "一周以上没动静：\n3. 云杉 测开（已投递） 7 天"
    )
    assert (await lin.say("/today")).text == expected
    assert (await lin.say("今天该干啥")).text.startswith(expected)


async def test_a_model_that_fails_after_setting_a_reminder_leaves_only_that_one(bot, model):
    model.script(calls("set_reminder", text="该投简历了", when="明早九点", then="查"), fails(401))

    turn = await bot.user("lin").say("提醒我明早九点投简历", to="tracker")

    assert "已设好提醒" in turn.text
    assert await due(bot) == ["10-15 09:00"]


async def test_the_export_is_a_workbook_and_a_calendar_in_which_text_stays_text(bot):
    lin = bot.user("lin")
    place = "A座;3层,左转\r\nEND:VEVENT\x07"
    both = calls_together(
        ("track_application", {"company": "=1+1", "title": "#N/A"}),
        ("add_event", EXAM | {"place": place, "link": "https://example.com/exam"}),
    )
    await tell(lin, "记一下", both)

    files = (await tell(lin, "投递记录导成表格发我", calls("export_applications"))).files

    sheet = openpyxl.load_workbook(io.BytesIO(files["投递记录-20261014.xlsx"]))["投递"]
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [("=1+1", "s"), ("#N/A", "s")]
    assert [cell.value for cell in sheet["C"]] == ["进度", "已投递", "笔试"]
    (event,) = icalendar.Calendar.from_ical(files["求职日程-20261014.ics"]).walk("VEVENT")
    assert event["location"] == "A座;3层,左转\nEND:VEVENT"
    assert event["description"] == "https://example.com/exam"
    assert event.start == datetime(2026, 10, 17, 19, tzinfo=SHANGHAI)
    assert [alarm["trigger"].dt.day for alarm in event.walk("VALARM")] == [16, 17]


async def test_the_export_is_a_link_where_the_channel_has_no_files(make_bot):
    bot = await make_bot(channels=[fake_channel(max_file_bytes=0)])
    lin = bot.user("lin")
    await tell(lin, "投了美团", calls("track_application", company="美团", title="后端"))

    turn = await tell(lin, "投递记录导成表格发我", calls("export_applications"))

    assert not turn.files
    assert re.search(r"http://\S+", turn.text)


async def test_applications_stay_with_their_owner(bot, model):
    lin, zhou = bot.user("lin"), bot.user("zhou")
    await tell(lin, "投了星澜", calls("track_application", company="星澜科技", title="后端"))
    model.requests.clear()

    listed = await tell(zhou, "我投过哪些？", calls("list_applications"))
    undone = await tell(zhou, "撤销", calls("undo"))

    assert listed.text == "还没有投递记录。"
    assert "没有可以撤销" in undone.text
    assert not any("星澜" in request.text for request in model.requests)


async def test_linked_users_who_recorded_the_same_post_can_tell_the_two_apart(make_bot):
    bot = await make_bot(channels=[fake_channel(), fake_channel("other")])
    here, there = bot.user("lin"), bot.user("lin2", "other")
    track = {"company": "美团", "title": "后端"}
    for person in (here, there):
        await tell(person, "投了美团后端", calls("track_application", **track))
    code = re.search(r"/link (\w+)", (await here.say("/link")).text)[1]
    linking = await there.say(f"/link {code}")
    if "确认" in choices(linking):
        await tap(linking, "确认")

    again = await tell(there, "投了美团后端", calls("track_application", **track))
    unclear = await tell(there, "美团删一条", calls("correct_application", **track, delete=True))
    asked = await tell(there, "第一个", calls("correct_application", position=1, delete=True))
    await tap(asked, "确认")

    assert "没有重复添加" in again.text and "是哪一个" in unclear.text
    assert len(await bot.rows(applications)) == 1
    await tell(here, "撤销", calls("undo"))
    assert len(await bot.rows(applications)) == 2


async def test_a_saved_job_is_confirmed_in_one_model_call(bot, model):
    await publish(bot.database, job("星澜科技", deadline=date(2026, 10, 20)))
    lin = bot.user("lin")
    await lin.say("/jobs 后端")

    turn = await tell(lin, "先收藏", calls("track_application", position=1, only_saved=True))

    assert "星澜科技" in turn.text and len(model.requests) == 1
    assert list(choices(turn)) == ["已投递", "撤销"]
    assert await due(bot) == ["10-19 10:00", "10-20 09:00"]


async def test_a_corrected_time_is_the_only_one_that_is_ever_shown(bot, model):
    lin = bot.user("lin")
    wrong = calls("add_event", company="星澜", round=2, when="周五三点", then="核对时间")
    model.script(wrong, calls("change_plan", when="周六四点"))

    answers = [(await lin.say("星澜二面", to="tracker")).text]
    for command in ("/applications", "/progress 星澜", "/plans"):
        answers.append((await lin.say(command)).text)

    for answer in answers:
        assert "10月17日（周六）16:00" in answer and "10月16日（周五）15:00" not in answer


@pytest.mark.parametrize("said", ["删掉星澜", "千万别删星澜"])
async def test_deleting_waits_for_a_yes_whatever_the_message_says(bot, said):
    lin = bot.user("lin")
    await lin.say("/applied 星澜 后端")

    asked = await tell(lin, said, calls("correct_application", company="星澜", delete=True))
    assert "删除 星澜 后端（已投递）" in asked.text
    await lin.say("取消")

    assert await stages(bot) == ["已投递"]


async def test_undo_takes_back_the_last_change_of_any_kind_and_names_it(bot):
    lin = bot.user("lin")
    await lin.say("/applied 星澜 后端")
    await lin.say("/subscribe 深圳 嵌入式")
    await tell(lin, "对了我是硕士", calls("update_profile", degree="硕士"))

    first, second = [(await tell(lin, "撤回刚才那个", calls("undo"))).text for _ in range(2)]

    assert "硕士" in first and "订阅" in second and "嵌入式" in second
    assert await bot.rows(timers) == []
    assert await stages(bot) == ["已投递"]


async def test_an_old_undo_button_takes_back_its_own_change_once_and_only_for_its_owner(bot):
    lin, zhou = bot.user("lin"), bot.user("zhou")
    button = choices(await lin.say("/applied 星澜 后端"))["撤销"]
    await lin.say("/save 远川 管培")

    assert "什么也没有改" in (await zhou.say(button)).text
    assert "星澜" in (await lin.say(button)).text
    assert "什么也没有改" in (await lin.say(button)).text
    assert await stages(bot) == ["收藏"]


async def test_interview_notes_are_kept_with_the_application_and_shown_before_its_next_round(
    bot, clock
):
    lin = bot.user("lin")
    await lin.say("/event 今天11:00 星澜 一面")
    await lin.say("/event 周五三点 星澜 二面")
    await lin.say("/applied 远川 管培")
    clock.shift(timedelta(hours=2))

    noted = await tell(
        lin, "刚面完，问了索引和项目难点", calls("interview_notes", text="索引和项目难点")
    )
    assert "已记下面经：星澜 一面" in noted.text

    clock.move_to(datetime(2026, 10, 16, 14, tzinfo=SHANGHAI))
    await bot.idle()
    for text in (lin.texts[-1], (today := await lin.say("/today")).text):
        assert "15:00 星澜 二面" in text and "10月14日 一面：索引和项目难点" in text
    assert "索引和项目难点" in (await tap(today, "看星澜面经")).text


async def test_a_request_to_the_model_stays_small_however_much_is_tracked(bot, model):
    lin = bot.user("lin")
    many = [("track_application", {"company": f"第{n}家科技", "title": "后端"}) for n in range(20)]
    await tell(lin, "记一下", calls_together(*many))
    await lin.say("/reset")

    model.script(calls("today"))
    await lin.say("今天有什么安排")

    assert (
        len(json.dumps(model.requests[-1], ensure_ascii=False, separators=(",", ":")).encode())
        < 12_000
    )


async def test_over_mcp_the_released_tools_keep_the_shape_of_their_data(bot):
    at_one = {"company": "星澜"}
    async with connected(bot, await token_of(bot.user("lin"))) as client:
        for name, arguments, shape in [
            ("list_plans", {}, []),
            ("list_applications", {}, []),
            ("track_application", at_one, str),
            ("add_event", EXAM, [str]),
            ("change_plan", {"when": "推迟一小时"}, [str]),
            ("set_reminder", {"text": "刷题", "when": "每晚八点"}, [str]),
            ("list_plans", {}, [str]),
            ("list_applications", {}, [dict]),
            ("correct_application", at_one | {"new_title": "后端"}, str),
            ("update_application", at_one | {"stage": "已接受"}, [str]),
            *((name, {}, str) for name in ("today", "export_applications", "undo")),
        ]:
            data = json.loads((await client.call_tool(name, arguments)).content[0].text)["data"]
            found = [*{type(each) for each in data}] if isinstance(data, list) else type(data)
            assert found == shape, name


@pytest.mark.parametrize("given", [{"name": "HR面"}, {"name": "二面", "stage": "面试"}])
async def test_an_events_name_gives_the_round_that_the_model_left_out(bot, given):
    lin = bot.user("lin")
    await lin.say("/applied 星澜 后端")

    step = calls("add_event", company="星澜", when="周五三点复试", **given)

    assert f"投递：星澜 后端（{given['name']}）" in (await tell(lin, "周五面试", step)).text


@pytest.mark.parametrize("tool", ["list_plans", "today", "list_applications"])
async def test_a_list_is_marked_as_older_than_a_change_in_the_same_answer(bot, model, tool):
    lin = bot.user("lin")
    await lin.say("/event 今天下午三点 星澜 二面")

    model.script(calls(tool, then="改时间"), calls("change_plan", keyword="星澜", when="四点"))
    listed, _, receipt = (await lin.say("看看，再改到四点", to="tracker")).text.partition(
        "已改日程"
    )

    assert "15:00" in listed
    assert "16:00" in receipt and "上面的列表是这次改动之前的" in receipt
    assert "上面的列表" not in (await lin.say("/plan 星澜 改到 五点")).text


async def test_candidates_that_only_the_model_saw_are_no_list_above(bot, model):
    lin = bot.user("lin")
    await lin.say("/event 周五三点 星澜 二面")
    await lin.say("/event 周六三点 远川 二面")

    vague, exact = ({"when": "四点"} | which for which in ({"keyword": "二面"}, {"position": 1}))
    model.script(calls("change_plan", **vague), calls("change_plan", **exact))
    turn = await lin.say("周五的二面改到四点", to="tracker")

    assert "16:00 星澜" in turn.text and "上面的列表" not in turn.text
