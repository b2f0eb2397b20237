"""Searching and following up with a model, through a channel."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from gateway.testing import calls, calls_together, fails
from tests.e2e.scenes import choices, employers, play, tap
from tests.tools.jobs.postings import in_days, job, publish
from tools import ToolError
from tools.conversation import Message
from tools.jobs.profile.store import profiles
from tools.jobs.search.misses import Miss, commonest_misses
from tools.jobs.toolsets.search import search_jobs

WISH = {"cities": ["上海"], "keywords": ["后端"], "exclude": ["外包"]}
CATALOGUE = [
    *(
        job(f"沪{n}", url=f"https://example.com/{n}", description=f"维护{n}号系统")
        for n in range(7)
    ),
    job("星澜", "服务端研发", graduation_years="2027", deadline=in_days(9), referral_code="XL2027"),
    job("人力派", description="外包到客户现场"),
    job("西湖", cities="杭州"),
    job("杭外包", "后端（外包）", "杭州"),
    job("钱塘", "Java开发", "杭州", graduation_years="2026"),
]
LOOKALIKES = [
    job("研究所", "博士后", "上海", degree="博士"),
    job("学院", "讲师", "上海", degree="博士"),
    job("影业", "4K 视频剪辑", "北京", salary="3-3.5K"),
    job("青岛啤酒", "品牌专员", "北京"),
    job("酒馆", "啤酒销售", "青岛"),
    job("财政局", "科员", "太原", description="专业代码 120203K"),
    job("低薪", "运营", "成都", salary="8-10K", graduation_years="2026"),
    job("中薪", "运营", "成都", salary="16-18K", graduation_years="2027"),
    job("高薪", "运营", "成都", salary="30-40K", graduation_years="2028"),
    job("派遣社", "运营（外包）", "武汉"),
    job("门店", "销售", "武汉"),
    job("书局", "编辑", "武汉", company_type="国企"),
]


@pytest.fixture
async def lin(bot):
    await publish(bot.database, *CATALOGUE)
    return bot.user("lin")


async def ask(person, text="找一下", tool="search_jobs", **arguments):
    return await play(person, text, (tool, arguments), to="jobs")


def listed(turn):
    return employers(turn.text)


async def test_a_search_is_answered_by_code_after_one_model_call(model, lin):
    turn = await ask(lin, year=2027, **WISH)

    assert turn.text.startswith("上海，后端，2027届，不要外包：共 8 个在招。\n\n1. 星澜")
    assert re.search(r"\d+月\d+日截止｜内推码 XL2027", turn.text)
    assert "https://example.com/6" in turn.text
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        ({"keywords": ["博士后"], "cities": ["上海市"]}, ["研究所"]),
        ({"keywords": ["4K", "视频", "剪辑"]}, ["影业"]),
        ({"keywords": ["青岛啤酒"]}, ["青岛啤酒"]),
        ({"keywords": ["120203K"], "cities": ["山西省"]}, ["财政局"]),
        ({"cities": ["Wuhan"], "exclude": ["外包", "销售"]}, ["书局"]),
        ({"min_pay": 15000, "max_pay": 20000}, ["中薪"]),
        ({"cities": ["成都"], "year": [26, 2027]}, ["中薪", "低薪"]),
        ({"any_keywords": ["编辑", "讲师"]}, ["书局", "学院"]),
        ({"job_types": ["央企"], "posted_days": 1}, ["书局"]),
        ({"query": "博士后 上海"}, ["研究所"]),
        ({"query": "青岛啤酒"}, ["青岛啤酒"]),
        ({"query": "武汉 不要 外包 销售"}, ["书局"]),
        ({"query": "运营", "cities": ["武汉"]}, ["派遣社"]),
    ],
)
async def test_arguments_are_used_as_they_are(database, context, arguments, found):
    await publish(database, *LOOKALIKES)

    reply = await search_jobs(context(text="换一批，不要上海，20k以上"), **arguments)

    assert sorted(employers(reply.text)) == found


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"cities": ["离家近"]}, "不认识地点"),
        ({"job_types": ["靠谱"]}, "可选：校招"),
        ({"min_pay": 15}, "元/月"),
        ({"min_pay": 20000, "max_pay": 15000}, "不大于"),
        ({"year": 202}, "毕业年份"),
        ({"posted_days": 10**12}, "之间"),
        ({"keywords": [str(n) for n in range(13)]}, "最多 12"),
        ({"clear": ["外包"]}, "没有“外包”"),
        ({"query": "后端 " * 100}, "太长"),
        ({"mode": "more"}, "还没有搜索过"),
    ],
)
async def test_what_cannot_be_meant_is_refused_with_its_cause(context, arguments, cause):
    with pytest.raises(ToolError, match=cause):
        await search_jobs(context(), **arguments)


@pytest.mark.parametrize(
    "said",
    ["我是本科生，能投要求硕士的后端岗吗", "我是想问 Scrum Master 有哪些", "27届本科，不要外包"],
)
async def test_a_search_never_touches_the_profile(bot, lin, said):
    await ask(lin, said, query=said)
    await ask(lin, said, degree="硕士", year=2027, **WISH)
    await lin.say(f"/jobs {said}")

    assert await bot.rows(profiles) == []


async def test_follow_ups_keep_the_filters_and_repeat_nothing(lin):
    first, second = listed(await ask(lin, **WISH)), listed(await ask(lin, mode="more"))

    assert sorted(first + second) == ["星澜", *(f"沪{n}" for n in range(7))]
    detail = await ask(lin, "第二个详细说说", "job_details", position=2)
    assert detail.text.startswith(second[1]) and "收藏" in choices(detail)
    assert "8 个前面都列过了" in (await ask(lin, query="换一批")).text
    assert sorted(listed(await ask(lin, mode="refine", cities=["杭州"]))) == ["西湖", "钱塘"]
    assert len(listed(await ask(lin, clear=["外包"]))) == 3
    assert (await ask(lin, clear=["cities"], keywords=["java"])).text.startswith("java：共 1 个")


async def test_an_old_choice_still_means_its_own_list(lin):
    first = await ask(lin, **WISH)
    await ask(lin, cities=["杭州"])

    assert (await tap(first, "详情2")).text.startswith(listed(first)[1])
    assert len({*listed(first), *listed(await tap(first, "换一批"))}) == 8
    assert "已订阅：上海，后端，不要外包" in (await tap(first, "订阅")).text
    assert (await tap(first, "外包也行")).text.startswith("上海，后端：共 9 个")
    assert "重新搜索" in (await lin.bot.user("zhou").say(choices(first)["换一批"])).text


async def test_filters_that_find_no_room_are_lifted_from_a_menu(lin):
    turn = await ask(lin, year=2027, job_types=["校招"], **WISH)

    assert len(choices(turn)) <= 10 and "详情5" in choices(turn)
    lifted = await tap(await tap(turn, "改条件"), "去掉上海")
    assert lifted.text.startswith("后端，校招，2027届，不要外包：共 9 个")


async def test_with_no_match_it_says_what_to_relax_and_the_operator_can_see_it(bot, lin):
    turn = await ask(lin, cities=["成都"], keywords=["Java"])

    assert turn.text == "成都，Java：没有找到在招的岗位。可以放宽：去掉“成都”有 1 个。"
    assert await bot.database.read(lambda c: commonest_misses(c, 0)) == [Miss("成都，Java", 1, 1)]
    assert listed(await tap(turn, "去掉成都")) == ["钱塘"]


async def test_lifting_a_class_gives_as_many_jobs_as_was_said(lin):
    turn = await ask(lin, keywords=["钱塘"], year=2027)

    assert "去掉“2027届”有 1 个" in turn.text
    assert listed(await tap(turn, "去掉2027届")) == ["钱塘"]


async def test_a_group_search_uses_nothing_private(bot, lin):
    await lin.say("/profile 届别 2027 不要 外包")
    assert listed(await ask(lin, cities=["杭州"])) == ["西湖"]

    turn = await ask(bot.user("lin", group="g"), cities=["杭州"])

    assert sorted(listed(turn)) == ["杭外包", "西湖", "钱塘"] and "符合" not in turn.text


async def test_a_page_made_again_after_a_crash_is_the_same_page(database, context):
    await publish(database, *CATALOGUE)
    await search_jobs(context(), cities=["上海"])
    ctx = replace(context(), message=Message("next", "换一批"))

    page = await search_jobs(ctx, mode="more")

    assert await search_jobs(ctx, mode="more") == page and len(page.data.jobs) == 4


async def test_search_goes_on_while_the_model_is_down(model, lin):
    model.default = fails(401)

    assert listed(await lin.say("杭州 Java", to="jobs")) == ["钱塘"]
    assert listed(await lin.say("／jobs 杭州 服务端 不要外包 27届")) == ["西湖"]


async def test_a_position_from_one_agents_list_holds_for_another_agent(lin):
    second = listed(await ask(lin, **WISH))[1]

    turn = await play(lin, "第二个我投了", ("track_application", {"position": 2}), to="tracker")

    assert second in turn.text


@pytest.mark.parametrize("first", [{"keywords": ["后段"]}, {"cities": ["杭州"]}])
async def test_a_search_tried_again_takes_the_place_of_the_first(model, lin, first):
    model.script(
        calls("search_jobs", **first, then="不合适就换个词"),
        calls("search_jobs", cities=["杭州"], keywords=["Java"]),
    )

    turn = await lin.say("杭州的", to="jobs")

    assert turn.text.startswith("杭州，Java：共 1 个在招。\n\n1. 钱塘") and len(listed(turn)) == 1


async def test_searches_made_together_are_all_answered_and_numbered_as_one(model, lin):
    words = ("西湖", "没有的", "星澜")
    model.script(calls_together(*(("search_jobs", {"keywords": [word]}) for word in words)))

    turn = await lin.say("查一下", to="jobs")

    assert re.findall(r"^\d\. \S+", turn.text, re.M) == ["1. 西湖", "2. 星澜"]
    assert "没有的：没有找到" in turn.text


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
