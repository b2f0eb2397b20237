import pytest

from gateway.testing import calls, says
from tests.fakes.site import SiteGuard
from tools.web.guard import Guard


async def test_an_article_is_read_by_the_chat_agent(bot, model, site):
    bot.gateway.services[Guard] = SiteGuard()
    url = site.serve("/raft", "<h1>Raft</h1><p>先选主，再复制日志。</p>", "jobs.test")
    model.script(calls("fetch_page", url=url), says("讲的是选主和日志复制"))

    turn = await bot.user("lin").say(f"这篇文章讲了啥，概括一下 {url}")

    assert "先选主，再复制日志。" in str(turn.result_of("fetch_page"))


async def test_an_introduction_is_remembered_in_one_model_call(bot, model):
    lin = bot.user("lin")
    model.script(calls("update_profile", year=2027, major="护理学"))

    turn = await lin.say("你好，我是27届护理的", to="chat")

    assert len(model.requests) == 1 and "护理学" in turn.text
    assert "护理学" in (await lin.say("/profile")).text


@pytest.mark.parametrize("agent", ["chat", "jobs", "profile", "tracker", "coach", "collect"])
async def test_every_agent_knows_the_user_and_the_commands(bot, model, agent):
    lin = bot.user("lin")
    await lin.say("/profile 专业 护理学")
    await lin.say("/applied 星澜医院 护士")
    await lin.say("/reset")

    await lin.say("接下来呢", to=agent)

    request = model.requests[-1]
    assert all(word in request.text for word in ("护理学", "星澜医院", "/link", "/forget"))
    assert {"update_profile", "undo"} <= {*request.tool_names}


async def test_a_group_is_told_nothing_private(bot, model):
    await bot.user("lin").say("/profile 专业 护理学")
    await bot.user("lin").say("/subscribe 佛山 护士")

    await bot.user("lin", group="g").say("有什么岗位", to="jobs")

    assert "护理学" not in model.requests[-1].text and "佛山" not in model.requests[-1].text
