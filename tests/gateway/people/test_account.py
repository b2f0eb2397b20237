import io
import re
import time
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from agents import Agent
from gateway import texts
from gateway.channels.base import WindowClosed
from gateway.commands import personal_data
from gateway.engine.worker import Result
from gateway.testing.channel import fake_channel
from gateway.testing.model import calls
from tools import ToolContext, tool
from tools.store.files import Files
from tools.store.owned import Rows
from tools.store.schema import metadata
from tools.store.timers import schedule


@tool(idempotent=True)
async def my_files(ctx: ToolContext) -> list[str]:
    """List."""
    return sorted(file.name for file in await ctx.mine(Files).recent())


async def ring(ctx: ToolContext) -> str:
    return "叮"


@pytest.fixture
async def bot(make_bot):
    agent = Agent("a", tools=[my_files], actions=[ring])
    channels = [fake_channel(), fake_channel("b")]
    return await make_bot(agents=[agent], channels=channels, admins=["test:lin"])


async def offer(person, command="/link"):
    return re.search(rf"{command} \w+", (await person.say(command)).text)[0]


async def files_of(person):
    person.bot.model.script(calls("my_files"))
    return (await person.say("文件")).result_of("my_files")


async def ring_in_an_hour(person):
    session, at = await person.session(), datetime.now(UTC) + timedelta(hours=1)
    await person.bot.database.write(
        lambda c: schedule(Rows(c, session.user_id), session.id, ring, {}, at=at)
    )


async def test_linking_merges_data_and_roles_and_the_code_works_once(bot):
    here, there, third = bot.user("lin"), bot.user("lin2", "b"), bot.user("zhou", "b")
    await here.say(files={"a.txt": b""})
    await there.say(files={"b.txt": b""})
    code = await offer(here)

    assert (await bot.user("zhou").say(code)).text == texts.LINK_SAME
    assert (await there.say(code.lower())).text == texts.LINKED
    assert (await third.say(code)).text == texts.LINK_BAD_CODE
    assert await files_of(here) == await files_of(there) == ["a.txt", "b.txt"]
    assert await files_of(third) == []
    assert re.search("b:lin2.*管理员.*test:lin", (await there.say("/whoami")).text, re.DOTALL)


async def test_a_code_expires_is_replaced_by_the_next_and_dies_if_shown_in_a_group(
    bot, time_machine
):
    here, there = bot.user("lin"), bot.user("lin2", "b")
    replaced, exposed = await offer(here), await offer(here)
    assert (await there.say(replaced)).text == texts.LINK_BAD_CODE

    assert (await bot.user("lin", group="g").say("/link")).text == texts.LINK_DIRECT_ONLY
    assert (await bot.user("lin2", "b", group="g").say(exposed)).text == texts.LINK_CODE_EXPOSED
    assert (await there.say(exposed)).text == texts.LINK_BAD_CODE

    expired = await offer(here)
    time_machine.move_to(time.time() + 601)
    assert (await there.say(expired)).text == texts.LINK_BAD_CODE


async def test_a_turn_under_way_during_a_link_ends_as_the_merged_user(bot, gate):
    here, there = bot.user("lin"), bot.user("lin2", "b")
    code = await offer(here)
    sent = await here.send("慢")
    await gate.reached()

    await there.say(code)
    gate.set()

    turn = await here.turn(sent)
    assert (turn.text, turn.row.crashes) == ("echo 慢", 0)
    assert turn.replies[0].user_id == (await there.session()).user_id


@pytest.mark.parametrize("asked_from", ["the channel itself", "another channel"])
async def test_an_unlinked_channel_starts_empty_and_reminders_follow_the_data(
    bot, model, time_machine, asked_from
):
    here, there = bot.user("lin"), bot.user("lin2", "b")
    assert (await here.say("/unlink")).text == texts.NOT_LINKED
    await there.say(await offer(here))
    await there.say("私事", files={"b.txt": b""})
    await ring_in_an_hour(there)

    await (there.say("/unlink") if asked_from == "the channel itself" else here.say("/unlink b"))

    assert (await files_of(here), await files_of(there)) == (["b.txt"], [])
    assert "私事" not in model.requests[-1].text
    assert "管理员" not in (await there.say("/whoami")).text
    exported = (await there.say("/export")).files[texts.EXPORT_NAME]
    assert "私事" not in "".join(contents_of(exported).values())
    time_machine.move_to(time.time() + 3601)
    await bot.idle()
    assert (here.texts.count("叮"), there.texts.count("叮")) == (1, 0)


async def test_linking_and_unlinking_gives_no_fresh_quota(make_bot, model):
    channels = [fake_channel(), fake_channel("b")]
    bot = await make_bot(agents=[Agent("a")], channels=channels, limits={"messages_per_day": 1})
    here, there = bot.user("lin"), bot.user("lin2", "b")
    await there.say("一")
    await there.say(await offer(here))
    await there.say("/unlink")

    await there.say("二")
    await here.say("三")

    assert [request.question for request in model.requests] == ["一", "三"]


async def test_a_file_that_waits_during_an_unlink_goes_to_the_parted_user(bot, gate, monkeypatch):
    async def not_yet(*_):
        return Result("answered")

    monkeypatch.setattr("gateway.turn.Turns._download_early", not_yet)
    here, there = bot.user("lin"), bot.user("lin2", "b")
    await there.say(await offer(here))
    await there.send("慢")
    await there.send(files={"b.txt": b""})
    await gate.reached()

    await here.say("/unlink b")
    gate.set()
    await bot.idle()

    assert (await files_of(here), await files_of(there)) == ([], ["b.txt"])


def contents_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name).decode() for name in opened.namelist()}


async def test_an_export_holds_the_users_data_and_nobody_elses(bot, monkeypatch):
    lin = bot.user("lin")
    object.__setattr__(lin.address, "route", {"token": "platform-secret"})
    await bot.user("zhou").say("周的话", files={"z.txt": "周的文件".encode()})
    await lin.say("林的话", files={"l.txt": "林的文件".encode(), "big.bin": bytes(90_000)})
    monkeypatch.setattr(personal_data, "MAX_FILE_BYTES", 100_000)

    sent = (await lin.say("/export")).files

    contents = contents_of(sent[texts.EXPORT_NAME])
    everything = "".join(contents.values())
    assert "林的话" in contents["transcript.json"] and "林的文件" in everything
    assert "周的" not in everything and "platform-secret" not in everything
    assert sent["big.bin"] == bytes(90_000)


async def test_forgetting_needs_the_code_and_then_leaves_nothing_and_pushes_nothing(
    bot, time_machine
):
    lin, zhou = bot.user("lin"), bot.user("zhou")
    await zhou.say("周的话")
    await lin.say(
        "林的话", files={"林的.txt": "林的文件".encode()}, sender_name="林的名字", message_id="old"
    )
    bot.wire().faults.append(WindowClosed("shut"))
    await bot.user("lin", group="g").say("林的群聊")
    await ring_in_an_hour(lin)
    code = await offer(lin, "/forget")

    for wrong in ("/forget 确认", await offer(zhou, "/forget")):
        assert (await lin.say(wrong)).text == texts.FORGET_BAD_CODE
    assert await files_of(lin) == ["林的.txt"]
    assert (await lin.say(code, sender_name="林的名字")).text == texts.FORGOTTEN

    stored = str([await bot.rows(table) for table in metadata.sorted_tables])
    assert "林的" not in stored and "周的话" in stored
    await lin.send("林的话", message_id="old")
    time_machine.move_to(time.time() + 3601)
    await bot.idle()
    assert lin.texts[-1] == texts.FORGOTTEN
