"""Announcements: who gets one, and that nobody is missed."""

import json
import re
from collections import Counter

import pytest

from agents import Agent
from gateway.channels.base import Window
from gateway.config import Config
from gateway.engine.announcements import Announcer
from gateway.messages import Address
from gateway.people import labels, texts
from gateway.people.identity import open_session, update_user
from gateway.setup.storage import open_database
from gateway.testing import until
from gateway.testing.channel import fake_channel
from tests.fakes.feishu import FakeFeishu
from tests.gateway.delivery import fall_silent
from tests.program import start_jobgate
from tools.store.owned import Rows


@pytest.fixture
async def bot(make_bot):
    channels = [
        fake_channel(),
        fake_channel("wx", window=Window(sends=10, seconds=3600, reserve=2)),
    ]
    return await make_bot(agents=[Agent("echo")], admins=["test:teacher"], channels=channels)


async def announce(bot, argument):
    """The question that was asked first."""
    question = await bot.user("teacher").say(f"/announce {argument}")
    await bot.user("teacher").say("确认")
    await bot.idle()
    return question.text


def got(bot, text):
    sent = (each for name in ("test", "wx") for each in bot.wire(name).sent)
    shown = texts.ANNOUNCEMENT.format(text=text)
    return sorted(f"{each.to.sender}{each.to.group}" for each in sent if each.text.endswith(shown))


async def test_everybody_gets_it_once_and_in_private_but_those_who_should_not(bot):
    people = {name: bot.user(name) for name in ("lin", "blocked", "muted", "forgotten")}
    for person in (*people.values(), bot.user("lin", group="g"), bot.user("zhou", group="g")):
        await person.say("hi")
    await bot.user("lin2", "wx").say(
        re.search(r"/link \w+", (await people["lin"].say("/link")).text)[0]
    )
    blocked = (await people["blocked"].session()).user_id
    await bot.database.write(lambda c: update_user(c, blocked, blocked=True))
    await people["muted"].say("/notices off")
    for text in ("/forget", "确认"):
        await people["forgotten"].say(text)

    assert "共 3 人" in await announce(bot, "周五招聘会")
    assert got(bot, "周五招聘会") == ["lin2", "teacher", "zhou"]

    await people["muted"].say("/notices on")
    await people["forgotten"].say("又来了")
    assert "共 5 人" in await announce(bot, "改到周六")


async def test_tags_choose_who_gets_it_and_a_misspelt_one_sends_nothing(bot):
    for name, tags in {"lin": ["2027届", "cs"], "zhou": ["法学"], "wang": []}.items():
        user_id = (await bot.user(name).session()).user_id
        await bot.database.write(lambda c, u=user_id, t=tags: labels.set_tags(Rows(c, u), t))

    assert await announce(bot, "#法学 #法字 讲座") == texts.NO_SUCH_TAG.format(tag="法字")
    await announce(bot, "＃CS #2027届 #法学\n讲座")

    assert got(bot, "讲座") == ["lin", "zhou"]


async def test_nothing_goes_without_a_yes_or_from_a_user(bot):
    await bot.user("lin").say("/announce 假的")
    await bot.user("lin").say("确认")
    await bot.user("teacher").say("/announce 假的")
    await bot.user("teacher").say("取消")
    await bot.idle()

    assert got(bot, "假的") == []


async def test_only_those_who_are_let_in_get_it(make_bot):
    access = {"access": "allowlist", "allowlist": ["test:lin"], "admins": ["test:teacher"]}
    bot = await make_bot(
        agents=[Agent("echo")], channels=[fake_channel(), fake_channel("wx")], **access
    )
    for name in ("lin", "stranger"):
        await bot.user(name).say("hi")

    await announce(bot, "通知")

    assert got(bot, "通知") == ["lin", "teacher"]


async def test_one_that_is_held_comes_when_the_user_writes(bot):
    await bot.user("lin", "wx").say("hi")
    await fall_silent(bot, hours=2, channel="wx")
    await announce(bot, "通知")
    assert got(bot, "通知") == ["teacher"]

    await bot.user("lin", "wx").say("back")

    assert got(bot, "通知") == ["lin", "teacher"]


async def test_a_kill_halfway_through_two_thousand_misses_nobody(tmp_path):
    def reached():
        return sum(map(len, feishu.replies.values()))

    async with FakeFeishu() as feishu:
        settings = {"server": {"port": 0}, "channels": [feishu.settings]}
        settings |= {"agents": ["gateway.testing.contract.clerk:clerk"]}
        settings |= {"database": f"sqlite:///{tmp_path}/jobgate.db"}
        (tmp_path / "channels.yaml").write_text(json.dumps(settings))
        config = Config.model_validate(settings)

        def queue(connection):
            for number in range(2000):
                open_session(connection, Address("feishu", f"ou_{number}"))
            Announcer(config, {}).send(connection, "key", "招聘会", [])

        async with open_database(config) as database:
            await database.write(queue)
        at_each_kill = []
        for enough in (500, 2000):
            process = await start_jobgate("serve", cwd=tmp_path)
            try:
                await until(lambda enough=enough: reached() >= enough, timeout=80)
            finally:
                process.kill()
                await process.wait()
            at_each_kill.append(reached())

    assert at_each_kill[0] < 2000
    assert Counter(len(feishu.replies[str(number)]) for number in range(2000)) == {1: 2000}
