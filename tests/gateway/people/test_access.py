import re
import time

import pytest

from agents import Agent
from agents import texts as agent_texts
from gateway import texts
from gateway.people.identity import update_user
from gateway.people.usage import usage
from gateway.testing.channel import fake_channel
from tools.store.files import files

AGENTS = [Agent("a")]
OVER_QUOTA = agent_texts.MODEL_FAILURES["quota"]


async def test_an_allowlist_admits_the_listed_by_any_of_their_ids_and_admins(make_bot, model):
    bot = await make_bot(
        agents=AGENTS, access="allowlist", allowlist=["test:0042"], admins=["test：boss"]
    )

    stranger = await bot.user("zhou").say("你好", files={"a.txt": b""})

    assert "test:zhou" in stranger.text
    assert (model.requests, await bot.rows(files)) == ([], [])
    assert (await bot.user("opaque").say("你好", aliases=("0042",))).text == "echo 你好"
    assert (await bot.user("boss").say("你好")).text == "echo 你好"


async def test_someone_without_access_can_still_take_and_delete_their_data(make_bot):
    lin = (await make_bot(agents=AGENTS, access="allowlist")).user("lin")

    assert list((await lin.say("/export")).files) == [texts.EXPORT_NAME]
    code = re.search(r"/forget \w+", (await lin.say("/forget")).text)[0]
    assert (await lin.say(code)).text == texts.FORGOTTEN


async def test_someone_who_gains_a_second_id_stays_one_user(plain_bot):
    await plain_bot.user("opaque").say("一")
    await plain_bot.user("0042").say("二", aliases=("opaque",))

    before, after = await plain_bot.user("opaque").session(), await plain_bot.user("0042").session()
    assert before.user_id == after.user_id


async def test_an_invitation_admits_as_many_as_it_says_until_it_expires(make_bot, time_machine):
    bot = await make_bot(agents=AGENTS, access="invite", admins=["test:boss"])

    async def invitation(uses):
        return re.search(r"：(\w{12})", (await bot.user("boss").say(f"/invite {uses}")).text)[1]

    code, stale = await invitation(2), await invitation(1)
    tries = {"a": "你好", "b": code, "c": f" {code.lower()} ", "d": code}
    said = [(await bot.user(name).say(text)).text for name, text in tries.items()]

    assert said == [texts.NEEDS_INVITATION, texts.WELCOME, texts.WELCOME, texts.NEEDS_INVITATION]
    time_machine.move_to(time.time() + 8 * 86400)
    assert (await bot.user("e").say(stale)).text == texts.NEEDS_INVITATION
    assert (await bot.user("b").say("你好")).text == "echo 你好"


async def test_a_blocked_user_gets_nothing(plain_bot, model):
    lin = plain_bot.user("lin")
    session = await lin.session()
    await plain_bot.database.write(lambda c: update_user(c, session.user_id, blocked=True))

    turn = await lin.say("你好")

    assert (turn.row.outcome, lin.texts, model.requests) == ("refused", [], [])


@pytest.mark.parametrize("limit", [{"messages_per_day": 1}, {"tokens_per_day": 5}])
async def test_a_daily_quota_spans_linked_channels_spares_commands_and_ends_with_the_day(
    make_bot, model, time_machine, limit
):
    bot = await make_bot(agents=AGENTS, channels=[fake_channel(), fake_channel("b")], limits=limit)
    here, there = bot.user("lin"), bot.user("lin2", "b")
    await there.say(re.search(r"/link \w+", (await here.say("/link")).text)[0])
    assert (await here.say("一")).text == "echo 一"

    assert (await there.say("二")).text == OVER_QUOTA
    assert "/reset" in (await there.say("/help")).text
    assert (await bot.user("zhou").say("三")).text == "echo 三"
    assert len(model.requests) == 2
    time_machine.move_to(time.time() + 86400)
    assert (await there.say("四")).text == "echo 四"


async def test_the_sites_cost_cap_stops_everyones_model_calls(make_bot, model):
    priced = model.settings | {"price": {"output": 100_000}}  # 10 tokens a reply, so 1 each
    bot = await make_bot(agents=AGENTS, models={"chat": priced}, limits={"cost_per_day": 2})

    said = [(await bot.user(name).say("好")).text for name in "abc"]

    assert said == ["echo 好", "echo 好", OVER_QUOTA]
    assert sum(row.cost for row in await bot.rows(usage)) == pytest.approx(2)
