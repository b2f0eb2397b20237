"""Searching and following up, through a channel."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.e2e.scenes import employers, play
from tests.fakes.model import calls, calls_together, fails, says
from tests.tools.jobs.postings import in_days, job, publish
from tools.conversation import Message
from tools.jobs.profile.store import profiles
from tools.jobs.search.dialogue import search
from tools.jobs.search.misses import Miss, commonest_misses
from tools.jobs.tracker.tables import applications

WISH = "27届本科，想找上海的后端，不要外包"
CATALOGUE = [
    *(
        job(f"沪{n}", url=f"https://example.com/{n}", description=f"维护{n}号系统")
        for n in range(7)
    ),
    job("星澜", "服务端研发", graduation_years="2027", deadline=in_days(9), referral_code="XL2027"),
    job("人力派", description="外包到客户现场"),
    job("研究院", degree="硕士"),
    job("西湖", cities="杭州"),
    job("杭外包", "后端（外包）", "杭州"),
    job("钱塘", "Java开发", "杭州", graduation_years="2026"),
]


@pytest.fixture
async def lin(bot):
    await publish(bot.database, *CATALOGUE)
    return bot.user("lin")


async def ask(person, text, tool="search_jobs", **arguments):
    return await play(person, text, (tool, arguments), to="jobs")


def listed(turn):
    return employers(turn.text)


async def test_one_sentence_gives_open_jobs_and_its_facts_are_remembered(bot, model, lin):
    turn = await ask(lin, WISH, query="上海 后端")

    assert turn.text.startswith("上海，后端，2027届，本科可投，不要外包：共 8 个在招。\n1. 星澜")
    assert re.search(r"\d+月\d+日截止｜内推码 XL2027", turn.text)
    assert "https://example.com/6" in turn.text
    ((facts,),) = [[row.facts] for row in await bot.rows(profiles)]
    assert (facts["year"], facts["degree"], facts["excluded"]) == (2027, "本科", ["外包"])

    await lin.say("/reset")
    assert listed(await ask(lin, "杭州有什么后端岗", query="杭州 后端")) == ["西湖"]
    assert "2027届" in model.requests[-1]["messages"][-3]["content"]


async def test_follow_ups_keep_the_filters_and_repeat_nothing(lin):
    first = listed(await ask(lin, WISH, query=WISH))
    second = listed(await ask(lin, "换一批", query="上海 后端"))

    assert sorted(first + second) == ["星澜", *(f"沪{n}" for n in range(7))]
    detail = await ask(lin, "第二个详细说说", "job_details", position=2)
    assert f"维护{second[1][-1]}号系统" in detail.text
    assert "8 个前面都列过了" in (await ask(lin, "换一批", query="", mode="more")).text
    assert listed(await ask(lin, "那杭州呢", query="杭州")) == ["西湖"]


async def test_with_no_match_it_says_what_to_relax_and_the_operator_can_see_it(bot, lin):
    turn = await ask(lin, "成都的Java", query="成都 Java")

    assert turn.text == "成都，java：没有找到在招的岗位。可以放宽：去掉“成都”有 1 个。"
    assert await bot.database.read(lambda c: commonest_misses(c, 0)) == [Miss("成都，java", 1, 1)]
    assert listed(await lin.say("/jobs 去掉成都")) == ["钱塘"]


async def test_a_group_search_neither_uses_nor_stores_anything_private(bot, model, lin):
    await ask(lin, WISH, query=WISH)
    before = await bot.rows(profiles)

    turn = await ask(bot.user("lin", group="g"), "26届硕士，想找杭州的", query="杭州 26届 硕士")

    assert sorted(listed(turn)) == ["杭外包", "西湖", "钱塘"]
    assert "2027" not in model.requests[-1].text
    assert await bot.rows(profiles) == before


async def test_a_page_made_again_after_a_crash_is_the_same_page(database, context):
    await publish(database, *CATALOGUE)
    await search(context(), "上海")
    ctx = replace(context(), message=Message("next", "换一批"))

    assert (await search(ctx, "")).jobs == (await search(ctx, "")).jobs != []


@pytest.mark.parametrize("agent", [None, "jobs", "chat", "profile", "tracker", "collect"])
async def test_with_no_model_keywords_are_answered_whichever_agent_is_guessed(make_bot, agent):
    bot = await make_bot(models={})
    await publish(bot.database, *CATALOGUE)

    turn = await bot.user("lin").say("杭州 Java", to=agent)

    assert listed(turn) == ["钱塘"]
    assert "还没有配置模型" in turn.text


async def test_with_no_model_follow_ups_work_and_small_talk_gets_no_jobs(make_bot):
    bot = await make_bot(models={})
    await publish(bot.database, *CATALOGUE)
    lin = bot.user("lin")

    assert len(listed(await lin.say(WISH)) + listed(await lin.say("换一批"))) == 8
    assert "号系统" in (await lin.say("第二个详细说说")).text
    wordy = await lin.say("杭州后端还有好去处吗")
    assert (wordy.text[:12], listed(wordy)) == ("没有岗位提到“好去处”，", ["西湖"])
    for text in ("你好", "谢谢", "上海今天天气怎么样", "后端面试怎么准备", "我不想活了", "系统"):
        assert (await lin.say(text)).text.startswith("（还没有配置模型"), text


async def test_search_goes_on_while_the_model_is_down(model, lin):
    model.default = fails(401)

    assert listed(await lin.say("杭州 Java", to="jobs")) == ["钱塘"]
    assert listed(await lin.say("／jobs 杭州 服务端 不要外包 27届")) == ["西湖"]


async def test_a_position_from_one_agents_list_holds_for_another_agent(lin):
    second = listed(await ask(lin, WISH, query=WISH))[1]

    await play(lin, "第二个我投了", ("track_application", {"position": 2}), to="tracker")

    assert [row.company for row in await lin.bot.rows(applications)] == [second]


async def test_the_command_line_prints_jobs_as_json(bot, tmp_path):
    await publish(
        bot.database, job("在招", salary="15-25K·14薪"), job("过期", deadline="2020-01-31")
    )
    (tmp_path / "channels.yaml").write_text(f"database: {bot.config.database}")

    def run(*words):
        command = [sys.executable, "-m", "gateway", "jobs", *words, "--json"]
        environment = {"PYTHONPATH": str(Path(__file__).parents[2])}
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))

    (found,) = run("上海", "后端")
    assert (found["company"], found["cities"], found["deadline"]) == ("在招", ["上海"], None)
    assert found["salary"] == {"min": 15000, "max": 25000, "per": "month", "months": 14}
    assert [(each["deadline"], each["status"]) for each in run("--all")] == [
        ("2020-01-31", "closed"),
        (None, "open"),
    ]


async def test_going_back_to_a_city_lists_its_jobs_again(lin):
    first = listed(await ask(lin, "杭州的后端", query="杭州 后端"))
    await ask(lin, "那上海呢", query="上海")

    assert listed(await ask(lin, "还是看杭州吧", query="杭州")) == first
    assert first[1] in (await ask(lin, "第二个呢", "job_details", position=2)).text


@pytest.mark.parametrize("said", ["你呢", "more", "那帮我查一下", "北京"])
async def test_a_query_that_the_message_does_not_hint_at_is_a_new_search(lin, said):
    await ask(lin, "杭州的后端", query="杭州 后端")

    assert listed(await ask(lin, said, query="研究院")) == ["研究院"]


async def test_remembered_facts_that_empty_a_search_are_named_and_can_be_lifted(lin):
    await ask(lin, WISH, query=WISH)

    turn = await ask(lin, "搜一下", query="研究院")

    assert "“2027届，本科可投，不要外包”是你之前说过的，不算它有 1 个" in turn.text
    assert listed(await ask(lin, "看看", query="研究院 学历不限")) == ["研究院"]


@pytest.mark.parametrize(
    ("said", "degree"), [("想找硕士岗", "本科"), ("我是硕士", "硕士"), ("我研二，找后端", "硕士")]
)
async def test_only_what_users_say_of_themselves_replaces_their_degree(bot, lin, said, degree):
    await ask(lin, WISH, query=WISH)
    await ask(lin, said, query="硕士")

    assert [row.facts["degree"] for row in await bot.rows(profiles)] == [degree]


@pytest.mark.parametrize(
    ("agent", "tool", "key"),
    [("jobs", "search_jobs", "query"), ("tracker", "list_applications", "keyword")],
)
async def test_another_look_up_does_not_let_a_call_be_repeated(model, lin, agent, tool, key):
    model.script(*(calls(tool, **{key: word}) for word in ("西湖", "星澜", "西湖")), says("好"))

    turn = await lin.say("查一下", to=agent)

    assert [result["success"] for result in turn.results_of(tool)] == [True, True, False]


async def test_searches_made_together_are_numbered_as_one_list(model, lin):
    searches = (("search_jobs", {"query": word}) for word in ("西湖", "星澜", "钱塘"))
    model.script(calls_together(*searches), says("好"))

    results = (await lin.say("查一下", to="jobs")).results_of("search_jobs")

    assert [each["data"]["jobs"][0][:5] for each in results] == ["1. 西湖", "2. 星澜", "3. 钱塘"]
