"""What a newcomer sees first, and what everyone gets while the model is down."""

import pytest

from tests.e2e.scenes import choices, employers, tap
from tests.tools.jobs.postings import job, publish
from tools.jobs.profile.store import profiles
from tools.jobs.subscriptions.store import subscriptions
from tools.store.timers import timers
from tools.text import NO_WORDS, YES_WORDS

CATALOGUE = [
    *(job(f"沪{n}", salary="15-18K", description=f"维护{n}号系统，导出报表") for n in range(6)),
    job("星澜", salary="22-30K"),
    job("人力派", description="外包到客户现场"),
    job("钱塘", "Java开发", "杭州", salary="25-30K"),
    job("深圳海关", "一级行政执法员", "深圳", description="英语六级"),
    job("晋中一中", "高中数学教师", "晋中", degree="本科"),
]


@pytest.fixture
async def lin(make_bot):
    bot = await make_bot(models={})
    await publish(bot.database, *CATALOGUE)
    return bot.user("lin")


async def test_any_few_words_are_a_search_whichever_agent_is_guessed(lin):
    for agent in (None, "jobs", "chat", "profile", "tracker", "collect"):
        assert employers((await lin.say("海关 英语", to=agent)).text) == ["深圳海关"], agent
    for words in ("量子 炼丹", "护士", "青岛啤酒"):
        assert "没有找到" in (await lin.say(words)).text, words


async def test_a_yes_or_no_to_no_question_is_no_search(lin):
    await lin.say("上海 后端")
    for text in (*YES_WORDS, *NO_WORDS, "确认！", "Cancel"):
        assert "没有等你确认的事" in (await lin.say(text)).text, text


async def test_a_greeting_is_answered_with_what_the_bot_can_do(lin):
    for text in ("你好呀", "Hi!", "在吗？", "早上好"):
        turn = await lin.say(text)
        assert turn.text.startswith("你好！我能帮你") and "全部命令" in choices(turn), text


async def test_a_sentence_about_a_job_is_no_fact_about_its_speaker(lin):
    turn = await lin.say("想回山西当高中数学老师")

    assert employers(turn.text) == ["晋中一中"]
    assert await lin.bot.rows(profiles) == []


async def test_a_follow_up_keeps_the_filters_and_says_what_it_did(lin):
    await lin.say("上海 后端")

    assert (await lin.say("去掉外包")).text.startswith("上海，后端，不要外包：共 7 个")
    assert (await lin.say("不要外包")).text.startswith("条件没有变。")
    turn = await lin.say("要20k以上的")
    assert turn.text.startswith("上海，后端，月薪20K以上，不要外包：共 1 个")
    assert sorted(employers((await tap(turn, "去掉上海")).text)) == ["星澜", "钱塘"]


async def test_the_count_is_the_number_of_jobs_that_can_be_listed_and_read(lin):
    first = await lin.say("本科，想找上海的后端，不要外包")
    second = await lin.say("换一批")

    assert "共 7 个" in first.text and len({*employers(f"{first.text}\n{second.text}")}) == 7
    for asking in ("第二个详细说说", "2", "/job 2"):
        assert (await lin.say(asking)).text.startswith(employers(second.text)[1])


async def test_a_scrap_of_a_sentence_is_set_aside_and_named(lin):
    turn = await lin.say("杭州后端还有好去处吗")

    assert turn.text.startswith("没有岗位提到“好去处”，") and employers(turn.text) == ["钱塘"]


async def test_what_is_not_understood_changes_nothing_and_gets_a_way_to_do_it(lin):
    await lin.say("上海 后端")
    unclear = ("谢谢", "上海今天天气怎么样", "后端面试怎么准备", "我不想活了")

    for text in (*unclear, "外包的就别给我了", "早半小时喊我一声", "导出", "第二个不太行"):
        turn = await lin.say(text)
        assert not employers(turn.text) and "没有" in turn.text, text
        assert choices(turn) or "/" in turn.text, text

    assert [await lin.bot.rows(table) for table in (profiles, subscriptions, timers)] == [[]] * 3
    assert (await lin.say("/more")).text.startswith("上海，后端：")


async def test_one_can_subscribe_list_and_cancel(lin):
    wish = await lin.say("深圳有新的嵌入式岗就告诉我，每晚八点")
    assert "已订阅：深圳，嵌入式。每天 20:00" in wish.text
    assert "每周一 20:00" in (await lin.say("/subscribe 27届 上海 20k以上 每周一")).text
    assert "2. 上海，2027届，月薪20K以上" in (await lin.say("我的订阅")).text
    assert "已取消：深圳" in (await lin.say("取消深圳的订阅")).text
    assert "已取消：上海" in (await lin.say("取消订阅")).text
    assert await lin.bot.rows(timers) == []


async def test_a_subscription_changes_only_when_every_word_was_understood(lin):
    await lin.say("/subscribe 深圳 嵌入式")
    before = await lin.bot.rows(subscriptions)

    for text in (
        *("不要取消订阅", "订阅会自动取消吗", "取消北京的订阅", "别再给我推送了"),
        *(
            "订阅是什么意思",
            "取消订阅的话会怎样",
            "/subscribe 先取消一下",
            "/subscribe 取消 1 以外的",
        ),
    ):
        assert "没有任何改动" in (await lin.say(text)).text, text
        assert await lin.bot.rows(subscriptions) == before
