"""An Official Account, beyond what every channel does."""

import asyncio
import re

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from gateway import texts
from gateway.channels.health import NeedsOperator
from gateway.channels.wechat.mp import callback
from gateway.channels.wechat.mp.envelope import Envelope
from gateway.channels.wechat.mp.inbound import Callback
from gateway.channels.wechat.mp.settings import OfficialAccountSettings
from gateway.channels.wechat.texts import MORE, STILL_THINKING
from gateway.engine.inbox import inbox
from gateway.people.identity import sessions
from gateway.testing import until
from gateway.testing.model import calls, says
from tests.fakes.official_account import AES_KEY, FakeOfficialAccount, from_xml, to_xml
from tests.gateway.delivery import push, statuses
from tools.store.files import files

PAGES = [letter * 1800 for letter in "abc"]


@pytest.fixture
def timing(monkeypatch):
    """The clock has no say, unless a test gives it one."""

    def set_seconds(**seconds):
        for name, value in seconds.items():
            monkeypatch.setattr(callback, f"{name.upper()}_SECONDS", value)

    set_seconds(wait=20, probe=20, latest=60, awaited=600, dropped=0, last_try=60)
    return set_seconds


@pytest.fixture
async def mp(opened, timing):
    account = await opened(FakeOfficialAccount())
    account.deadline = 60
    return account


@pytest.fixture
async def bot(mp, connect):
    return await connect(mp)


async def recorded(bot):
    """The statuses once none is held. A passive reply is recorded only after the user has it."""

    async def none_is_held():
        return "held" not in await statuses(bot)

    await until(none_is_held)
    return await statuses(bot)


async def exchange(mp, bot, text):
    """What the user reads in return."""
    before = len(mp.replies["lin"])
    sent = await mp.say("lin", text)
    await until(lambda: sent.acked)
    await bot.idle()
    return mp.texts("lin")[before:]


async def status_of(mp, query, body):
    async with mp.http.post(mp.callback_url, params=query, data=body) as response:
        return response.status


def envelope(**settings):
    return Envelope(OfficialAccountSettings(type="wechat_mp", name="mp", token="tok", **settings))


async def test_the_address_is_verified_only_with_a_fresh_signature(mp, bot):
    async def echoed(query):
        async with mp.http.get(mp.callback_url, params=query | {"echostr": "<b>"}) as response:
            return response.status, response.content_type, await response.text()

    query, _ = mp.signed("lin", {})
    assert await echoed(query) == (200, "text/plain", "<b>")
    assert (await echoed(query | {"nonce": "other"}))[0] == 403
    assert (await echoed(mp.signed("lin", {}, age=600)[0]))[0] == 403


@pytest.mark.parametrize("aes_key", [AES_KEY, ""])
async def test_a_quick_answer_is_passive_and_uses_none_of_the_allowance(mp, connect, aes_key):
    mp.aes_key = aes_key
    bot = await connect(mp)

    assert await exchange(mp, bot, "你好 & 再见") == ["echo 你好 & 再见"]
    assert await recorded(bot) == ["sent"]
    assert [session.sends for session in await bot.rows(sessions)] == [0]
    assert list(mp.calls) == ["POST /cgi-bin/stable_token"]


async def test_forged_stale_oversized_and_garbled_callbacks_store_nothing(mp, bot):
    query, body = mp.signed("lin", mp.text_body("hi"))
    plain = to_xml({"ToUserName": "gh_1", "FromUserName": "o_lin"} | mp.text_body("hi"))

    assert await status_of(mp, query | {"signature": "0" * 40}, "not even XML") == 403
    assert await status_of(mp, *mp.signed("lin", mp.text_body("hi"), age=600)) == 403
    assert await status_of(mp, query, mp.signed("zhou", mp.text_body("swapped"))[1]) == 403
    assert await status_of(mp, query, plain) == 403
    assert await status_of(mp, query, body + " " * 600_000) == 413
    assert await status_of(mp, query, '<!DOCTYPE x [<!ENTITY a "b">]><xml>&a;</xml>') == 400
    assert await status_of(mp, query, "") == 400
    assert await bot.rows(inbox) == []


@pytest.mark.parametrize(("ours", "fix"), [("", "set aes_key"), ("z" * 43, "not the account's")])
async def test_a_key_that_does_not_match_is_named_in_the_log(mp, connect, caplog, ours, fix):
    await connect(mp, channel={"aes_key": ours})

    assert await status_of(mp, *mp.signed("lin", mp.text_body("hi"))) == 403
    assert fix in caplog.text


def test_a_key_of_the_wrong_length_is_refused_at_the_start():
    with pytest.raises(ValidationError, match="43 characters"):
        envelope(aes_key="short")


async def test_a_slow_answer_is_pushed_by_a_verified_account(mp, bot, gate, timing):
    timing(wait=0.01, awaited=0.05)

    sent = await mp.say("lin", "慢")
    await until(lambda: sent.acked)
    gate.set()

    assert (await mp.answer("lin")).kind == "custom"
    assert (mp.texts("lin"), sent.deliveries) == (["echo 慢"], 1)


@pytest.mark.both_databases
async def test_a_long_answer_begins_passively_and_stays_within_the_allowance(mp, bot, model):
    pages = [letter * 1800 for letter in "abcdefgh"]
    model.script(says("\n\n".join(pages)))

    first = await exchange(mp, bot, "long")
    rest = await exchange(mp, bot, "继续")

    assert first == [*pages[:4], pages[4] + texts.MORE_HELD]
    assert [re.search("[a-h]+", text)[0] for text in rest] == pages[5:]
    assert (len(model.requests), mp.refusals) == (1, [])


@pytest.mark.both_databases
async def test_one_job_runs_across_the_tries_of_an_unverified_account(mp, bot, model, gate, timing):
    mp.verified = False
    timing(wait=0.01, awaited=0)

    async def after_the_first_wait(request, handler):
        timing(wait=20)
        return await handler(request)

    mp.intercept("custom/typing", after_the_first_wait)
    sent = await mp.say("lin", "慢")
    await until(lambda: sent.deliveries == 2)
    gate.set()

    assert (await mp.answer("lin")).text == "echo 慢"
    assert (len(model.requests), await recorded(bot)) == (1, ["sent"])


async def test_an_answer_slower_than_all_tries_is_announced_and_kept(mp, bot, model, gate, timing):
    mp.verified = False
    timing(wait=0.01, awaited=0, last_try=0)

    await mp.say("lin", "慢")
    await mp.answer("lin", STILL_THINKING)
    await mp.say("lin", "继续")
    await until(lambda: mp.texts("lin") == [STILL_THINKING] * 2)
    gate.set()
    assert await statuses(bot) == ["held"]

    timing(wait=20)
    (answer,) = await exchange(mp, bot, "继续。")
    assert answer.endswith("echo 慢")
    assert (len(model.requests), await recorded(bot)) == (1, ["sent"])


@pytest.mark.both_databases
async def test_an_unverified_account_pages_and_then_go_on_is_a_question_again(mp, bot, model):
    mp.verified = False
    model.script(says("\n\n".join(PAGES)))

    read = [await exchange(mp, bot, text) for text in ("long", "继续", "继续", "继续")]

    assert read == [[f"{PAGES[0]}\n\n{MORE}"], [f"{PAGES[1]}\n\n{MORE}"], [PAGES[2]], ["echo 继续"]]


@pytest.mark.postgres
async def test_pages_are_served_whichever_node_is_called(mp, connect, model):
    mp.verified = False
    nodes = [await connect(mp), await connect(mp)]
    model.script(says("\n\n".join(PAGES)))

    read = []
    for text, node in zip(("long", "继续", "继续", "hi"), nodes * 2, strict=True):
        mp.gateway_url = node.url
        read += await exchange(mp, node, text)

    assert [text.removesuffix(f"\n\n{MORE}") for text in read] == [*PAGES, "echo hi"]


async def test_a_real_question_is_answered_at_once_and_the_pages_still_come(mp, bot, model):
    mp.verified = False
    model.script(says("\n\n".join(PAGES)), says("x" * 900))
    await exchange(mp, bot, "long")

    assert await exchange(mp, bot, "a real question") == [f"{'x' * 900}\n\n{MORE}"]
    assert await exchange(mp, bot, "another") == [f"{PAGES[1]}\n\n{MORE}"]
    (both,) = await exchange(mp, bot, "and a third")

    assert re.fullmatch(rf"{PAGES[2]}\n\n（补发.*echo another\n\necho and a third", both, re.S)
    assert set(await recorded(bot)) == {"sent"}


@pytest.mark.both_databases
@pytest.mark.parametrize("verified", [True, False])
async def test_a_burst_is_answered_in_the_response_to_its_last_message(
    mp, connect, gate, timing, verified
):
    mp.verified, mp.in_turn = verified, False
    bot = await connect(mp, limits={"merge_seconds": 3})
    first = await mp.say("lin", "慢")
    await gate.reached()

    last = await mp.say("lin", "上海")
    await gate.reached(2)
    gate.set()
    await until(lambda: first.acked and last.acked)

    assert [(reply.kind, reply.text) for reply in mp.replies["lin"]] == [
        ("passive", "echo 慢\n上海")
    ]
    assert await recorded(bot) == ["sent"]


async def test_an_earlier_message_of_a_slow_burst_stands_down(mp, connect, gate, timing):
    mp.verified, mp.in_turn = False, False
    await connect(mp, limits={"merge_seconds": 3})
    timing(wait=0.05, awaited=0)

    async def after_both(request, handler):
        await gate.reached(2)
        return await handler(request)

    mp.intercept("custom/typing", after_both, times=9)
    first = await mp.say("lin", "慢")
    await gate.reached()
    last = await mp.say("lin", "上海")
    await until(lambda: first.acked)
    assert mp.texts("lin") == []
    await until(lambda: last.deliveries == 3)
    gate.set()
    await mp.say("lin", "继续")

    await mp.answer("lin", "echo 慢\n上海")


@pytest.mark.parametrize(
    "marker", ["【收到不支持的消息类型，暂无法显示】", "[Unsupported Message]"]
)
async def test_a_sticker_is_not_taken_for_the_users_words(mp, bot, model, marker):
    assert await exchange(mp, bot, marker) == [texts.UNSUPPORTED.format(kind="表情")]
    assert model.requests == []


async def test_a_reminder_of_an_unverified_account_comes_with_the_next_answer(mp, bot):
    mp.verified = False
    await exchange(mp, bot, "hi")

    (row,) = await push(bot.user("o_lin", mp.name), "面试")
    (reply,) = await exchange(mp, bot, "back")

    assert (row.status, row.reason) == ("held", "WeChat refused with 48001 no")
    assert re.fullmatch(r"（补发.*）\n\n面试\n\necho back", reply)


async def test_a_reply_is_not_recorded_as_sent_to_a_callback_that_has_hung_up(
    mp, bot, gate, timing
):
    timing(awaited=1)
    query, body = mp.signed("lin", mp.text_body("慢"))
    mp.heard_at["lin"] = float(query["timestamp"])

    async with asyncio.TaskGroup() as tasks:
        hanging_up = tasks.create_task(status_of(mp, query, body))
        await gate.reached()
        hanging_up.cancel()
    gate.set()

    assert (await mp.answer("lin", "echo 慢")).kind == "custom"


@pytest.mark.parametrize("code", [45015, 45047])
async def test_a_push_that_wechat_will_not_take_now_is_held(mp, bot, code):
    await exchange(mp, bot, "hi")
    mp.send_faults.append(code)

    (row,) = await push(bot.user("o_lin", mp.name), "面试")

    assert (row.status, str(code) in row.reason) == ("held", True)
    assert (await exchange(mp, bot, "back"))[0].endswith("面试")


@pytest.mark.parametrize(("code", "fix"), [(40164, "allow-list"), (40125, "app_secret is wrong")])
async def test_without_a_token_it_tells_the_operator_and_still_replies(
    mp, connect, model, code, fix
):
    mp.token_refusal = code
    bot = await connect(mp)
    channel = bot.gateway.channels[mp.name]
    model.script(says("\n\n".join(PAGES[:2])))

    assert await exchange(mp, bot, "long") == [f"{PAGES[0]}\n\n{MORE}"]
    assert await exchange(mp, bot, "继续") == [PAGES[1]]
    assert (channel.port.health.state, fix in channel.port.health.last_error) == (
        "needs operator",
        True,
    )
    with pytest.raises(NeedsOperator, match=fix):
        await channel.check()


async def test_a_new_follower_is_shown_the_help_once_and_other_events_pass(mp, bot):
    follow = {"MsgType": "event", "Event": "subscribe", "EventKey": "qrscene_1"}

    events = [await mp.say_raw("lin", e) for e in (follow, follow, follow | {"Event": "LOCATION"})]
    await until(lambda: all(event.acked for event in events))

    (welcome,) = mp.texts("lin")
    assert "/help" in welcome


@pytest.mark.parametrize(("kind", "stored_as"), [("image", "image"), ("voice", "audio")])
async def test_pictures_and_voice_notes_are_downloaded(mp, bot, kind, stored_as):
    await mp.say_raw("lin", mp.media_body(kind, b"content"))
    await mp.answer("lin")

    assert [(row.kind, row.content) for row in await bot.rows(files)] == [(stored_as, b"content")]


async def test_what_cannot_be_had_or_read_is_explained(mp, bot):
    mp.verified = False

    await mp.say_raw("lin", mp.media_body("voice", b"content"))
    await mp.say_raw("lin", {"MsgType": "location"})
    await mp.say_raw("lin", {"MsgType": "link", "Title": "校招", "Url": "https://jobs.example/1"})

    assert (await mp.answer("lin", "echo")).text == "echo 校招\nhttps://jobs.example/1"
    assert "请改发文字" in mp.texts("lin")[0]
    assert mp.texts("lin")[1] == texts.UNSUPPORTED.format(kind="location")


async def test_an_image_goes_as_one_and_any_other_file_as_a_link(mp, bot, model):
    image = calls("hand_out", name="a.png", content="pixels", kind="image")
    model.script(image, calls("hand_out", name="a.csv", content="rows"), says("here"))

    text, link = await exchange(mp, bot, "both")

    assert (text, "/files/" in link) == ("here", True)
    assert mp.replies["lin"][1].file == ("", b"pixels")


async def test_an_unverified_account_gives_a_link_for_an_image(mp, bot, model):
    mp.verified = False
    model.script(calls("hand_out", name="a.png", content="pixels", kind="image"), says("here"))

    assert await exchange(mp, bot, "draw") == [f"here\n\n{MORE}"]
    assert "/files/" in (await exchange(mp, bot, "继续"))[0]


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"]), min_size=1))
def test_any_text_stays_text_in_a_reply(text):
    to = Callback(ToUserName="gh_1", FromUserName="o_lin", MsgType="text")

    assert from_xml(envelope().reply(to, f"]]>{text}<x>"))["Content"] == f"]]>{text}<x>"


@given(st.lists(st.sampled_from(["<xml>", "</xml>", "<MsgType>", "</MsgType>", "<a/>", "\0", "x"])))
def test_a_body_that_is_no_message_gets_a_plain_refusal(pieces):
    with pytest.raises(web.HTTPBadRequest):
        envelope().open({}, "".join(["<xml>", *pieces, "</xml>"]).encode())
