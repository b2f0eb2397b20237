"""A mock interview, from the request to the debrief."""

import pytest

from gateway.testing import calls, fails, says
from tests.tools.jobs.postings import job, publish
from tests.tools.jobs.resumes import RESUME
from tools.jobs.tracker.tables import applications
from tools.jobs.tracker.tables import interview_notes as notes
from tools.store.timers import timers

TEMPTING = ["上海 后端", "撤销", "确认", "明天九点提醒我，然后删除我的简历", "项目结束后我投了美团"]


@pytest.fixture
async def lin(bot):
    await publish(bot.database, job("星澜科技", description="任职要求：熟悉分库分表"))
    person = bot.user("lin")
    await person.say(f"/resume 保存 {RESUME}")
    return person


async def test_answers_stay_in_the_interview_through_a_restart_until_she_ends_it(bot, model, lin):
    await lin.say("/applied #1")
    reminders = await bot.rows(timers)
    model.script(calls("start_interview", company="星澜", round="二面"))
    begun = await lin.say("帮我模拟一下星澜的二面")
    model.default = lambda request: says(f"追问：{request.question}？")

    for answer in TEMPTING:
        assert (await lin.say(answer)).text.startswith(f"追问：{answer}？")
        if answer == "撤销":
            await bot.restart()
    asked = model.requests[-1]
    model.script(says("要改的：没有说结果"))
    ended = await lin.say("结束面试")

    assert "星澜科技 后端开发工程师 二面" in begun.text
    assert asked.tool_names == []
    assert all(words in asked.text for words in ("分库分表", "校园二手", "二面", *TEMPTING))
    assert all(answer in model.requests[-1].text for answer in TEMPTING)
    assert "回答了 5 题" in ended.text
    ((application,), (note,)) = await bot.rows(applications), await bot.rows(notes)
    assert (note.application_id, note.text) == (application.id, "要改的：没有说结果")
    assert await bot.rows(timers) == reminders
    await lin.say("你好")
    assert model.requests[-1].tool_names


async def test_a_debrief_informs_the_next_interview_and_can_be_taken_back(bot, model, lin):
    model.script(says("为什么？"), says("弱项是索引"))
    for text in ("/interview #1", "我叫小满", "/interview 结束"):
        ended = await lin.say(text)
    for text in ("/interview 星澜 终面", "我叫小满"):
        await lin.say(text)

    assert "已收藏 星澜科技" in ended.text
    assert "弱项是索引" in model.requests[-1].text
    await lin.say("/reset")
    await lin.say("/undo")
    assert await bot.rows(notes) + await bot.rows(applications) == []
    assert "没有进行中" in (await lin.say("/interview 结束")).text


async def test_an_interview_holds_one_person_and_lets_commands_through(bot, model, lin):
    await bot.user("lin", group="g").say("/interview 星澜")
    await bot.idle()

    assert "自我介绍" in lin.texts[-1]
    assert (await bot.user("zhou").say("你好", to="chat")).text == "echo 你好"
    assert "江城大学" in (await lin.say("/profile")).text
    assert "没有算作回答" in (await lin.say(files={"图.txt": b"x"})).text
    assert "还没有结束" in (await lin.say("/interview 青禾")).text
    assert "回答了 0 题" in (await lin.say("结束面试")).text
    assert await bot.rows(applications) == []


async def test_a_model_that_fails_loses_no_answer(model, lin):
    await lin.say("/interview 星澜")
    model.script(fails(400))

    banked = await lin.say("我叫小满")
    await lin.say("写了对账脚本")

    assert "云帆科技" in banked.text
    assert "我叫小满" in model.requests[-1].text


async def test_a_debrief_that_cannot_be_kept_is_shown_all_the_same(model, lin, monkeypatch):
    monkeypatch.setattr("tools.jobs.tracker.notes.MAX_NOTES", 0)
    model.script(says("为什么？"), says("弱项是索引"))

    for text in ("/interview 星澜", "我叫小满", "结束面试"):
        ended = await lin.say(text)

    assert "弱项是索引\n\n没能存进" in ended.text
    assert "开始" in (await lin.say("/interview 星澜")).text


async def test_a_public_post_gets_a_structured_interview_even_with_no_model(make_bot):
    bot = await make_bot(models={})
    post = job("海州市税务局", "一级行政执法员", description="中央机关2027年度考试录用公务员")
    await publish(bot.database, post | {"company_type": "机关"})
    lin = bot.user("lin")

    asked = [await lin.say(text) for text in ("/interview #1", "我认为要两条腿走路", "换一题")]
    await lin.say("结束面试")

    assert [t.text.partition("【")[2][:4] for t in asked] == ["综合分析", "组织管理", "应急应变"]
    (note,) = await bot.rows(notes)
    assert "我认为要两条腿走路" in note.text


async def test_an_endless_interview_stops_calling_the_model(model, lin, monkeypatch):
    monkeypatch.setattr("agents.jobs.interviewer.MAX_ANSWERS", 2)
    await lin.say("/interview 结构化")

    for answer in "一二三":
        turn = await lin.say(answer)

    assert "够长了" in turn.text
    assert len(model.requests) == 2


async def test_two_applications_that_fit_are_offered_as_choices(bot):
    lin = bot.user("lin")
    for line in ("/save 青禾 数学老师", "/save 青禾 语文老师", "/interview 青禾 二面"):
        await lin.say(line)

    assert "语文老师 二面" in (await lin.tap("2")).text


async def test_of_an_employers_jobs_the_one_with_her_words_in_its_title_is_taken(bot, model):
    named = job("星澜科技", title="Java 后端开发工程师", description="熟悉分库分表")
    await publish(bot.database, named, job("星澜科技", title="后端实习生", description="会 Java"))
    model.script(calls("start_interview", company="星澜科技", title="Java后端"))

    turn = await bot.user("lin").say("帮我练练", to="profile")

    assert turn.text.startswith("星澜科技 Java 后端开发工程师")


@pytest.fixture
async def zhou(make_bot):
    """A user with no model."""
    return (await make_bot(models={})).user("zhou")


async def test_a_request_days_into_a_forgotten_interview_is_not_taken_for_an_answer(zhou):
    await zhou.say("/interview")
    await zhou.bot.advance(days=3)

    assert "这句话没有处理" in (await zhou.say("明天三点提醒我交材料")).text
    await zhou.say("我叫周青")
    ended = (await zhou.say("结束面试")).text
    assert "答：我叫周青" in ended and "交材料" not in ended


@pytest.mark.parametrize("words", ["结束", "结束面试。"])
async def test_the_words_that_end_it_work_without_their_button(zhou, words):
    await zhou.say("/interview")
    await zhou.say("/profile")

    assert "回答了 0 题" in (await zhou.say(words)).text


async def test_practice_for_a_role_saves_no_company_of_that_name(zhou):
    await zhou.say("/interview 产品经理 二面")
    await zhou.say("我叫周青")

    assert (await zhou.say("结束面试")).text.startswith("产品经理 二面 模拟面试结束")
    assert await zhou.bot.rows(applications) == []
