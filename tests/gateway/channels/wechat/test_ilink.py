"""Personal WeChat, beyond what every channel does."""

import asyncio
import base64
import os

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from gateway import texts
from gateway.channels.base import Unreadable
from gateway.channels.health import NeedsOperator
from gateway.channels.texts import NOT_SENT
from gateway.channels.wechat import aes
from gateway.channels.wechat import texts as wechat_texts
from gateway.channels.wechat.ilink import channel, polling
from gateway.channels.wechat.ilink.accounts import Account
from gateway.channels.wechat.ilink.inbound import messages_in
from gateway.channels.wechat.ilink.settings import ILinkSettings
from gateway.testing import until
from gateway.testing.model import calls, says
from tests.fakes.ilink import MAX_CHARS, REFUSED, FakeILink, number_of
from tests.fakes.wechat_crypto import seal_file, unseal_file
from tests.gateway.channels.shapes import json_objects
from tests.gateway.delivery import push, statuses
from tools.store.files import files


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(polling, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(polling, "SETTLE_SECONDS", 0.02)
    monkeypatch.setattr(channel, "BURST_SECONDS", 0)


@pytest.fixture
async def ilink(opened):
    return await opened(FakeILink())


@pytest.fixture
async def bot(ilink, connect):
    return await connect(ilink)


@pytest.fixture
async def lin(ilink, bot):
    await ask(ilink, "hi")
    await bot.idle()
    return bot.user(ilink.user_id("lin"), "wechat")


async def ask(ilink, text, user="lin"):
    sent = await ilink.say(user, text)
    await ilink.answer(user, f"echo {text}")
    return sent


def adapter(bot):
    return bot.gateway.channels["wechat"]


async def add(bot, ilink, *users):
    accounts = [Account(ilink.user_id(user), ilink.url, ilink.bind(user)) for user in users]
    await asyncio.gather(*map(adapter(bot).accounts.add, accounts))


def quoting(ilink, text, **reference):
    return ilink.text_body(text, ref_msg=reference)


async def test_eleven_parts_are_never_tried_and_the_overflow_comes_later(ilink, bot, model):
    paragraphs = [f"{n:02}" + "字" * (MAX_CHARS - 200) for n in range(11)]
    model.script(says("\n\n".join(paragraphs)))

    await ilink.say("lin", "long")
    await ilink.answer("lin", texts.MORE_HELD)
    await ask(ilink, "more")

    read = "".join(ilink.texts("lin"))
    assert read.replace(texts.MORE_HELD, "").replace(texts.CONTINUED, "") == "".join(
        [*paragraphs, "echo more"]
    )
    assert ilink.refusals == []


async def test_a_push_refused_inside_http_200_waits_for_the_next_message(ilink, lin, model):
    ilink.heard_at["lin"] -= 25 * 3600

    (row,) = await push(lin, "面试")
    assert (row.status, row.reason) == ("held", "iLink refused with -2 prepare failed")
    assert ilink.refusals == [-2]

    await ask(ilink, "back")
    assert ilink.texts("lin")[1].startswith("（补发")
    assert [request.question for request in model.requests] == ["hi", "back"]


async def test_a_refusal_just_after_a_send_is_tried_once_more(ilink, lin, monkeypatch):
    monkeypatch.setattr(channel, "BURST_SECONDS", 1)
    ilink.send_faults.extend([None, REFUSED, REFUSED])

    _, second = await push(lin, "1", "2")

    assert [attempt["status"] for attempt in second.attempts] == ["pending", "held"]


async def test_the_context_token_outlives_a_restart(ilink, bot, lin):
    await bot.restart()

    await push(lin, "ring")

    assert ilink.texts("lin") == ["echo hi", "ring"]


async def test_a_send_with_no_id_is_recorded_as_accepted_and_made_once(ilink, lin):
    ilink.gives_ids = False

    (row,) = await push(lin, "ring")

    assert [(a["status"], a["detail"]) for a in row.attempts] == [
        ("sent", "accepted, with no message id")
    ]


async def test_a_proxys_page_is_not_taken_for_success(ilink, lin):
    async def portal(*_):
        return web.Response(text="<h1>Sign in</h1>", content_type="text/html")

    ilink.intercept("sendmessage", portal)
    await push(lin, "ring")

    assert ilink.texts("lin") == ["echo hi", "ring"]


async def test_an_unknown_refusal_is_a_failure_with_its_code(ilink, lin):
    ilink.send_faults.append({"ret": 0, "errcode": -7, "errmsg": "bad"})

    row, _ = await push(lin, "ring")

    assert (row.status, row.reason) == ("failed", "iLink refused with -7 bad")
    assert ilink.texts("lin")[-1] == NOT_SENT


async def test_with_no_account_it_contacts_nobody_and_says_once_how_to_log_in(
    opened, connect, caplog
):
    ilink = await opened(FakeILink(configured=False))
    bot = await connect(ilink)
    health = adapter(bot).port.health

    await until(lambda: health.state == "login needed")
    with pytest.raises(NeedsOperator, match="jobgate login wechat"):
        await adapter(bot).check()
    assert not ilink.calls

    await add(bot, ilink, "lin")
    await until(lambda: health.state == "up")
    assert caplog.text.count("jobgate login wechat") == 1


async def test_a_dead_token_is_shown_as_login_needed_and_is_not_polled_on(ilink, bot, lin):
    health = adapter(bot).port.health
    await adapter(bot).check()

    ilink.kill_token()
    await until(lambda: health.state == health.accounts["token"].state == "login needed")
    polls = ilink.calls["POST /ilink/bot/getupdates"]
    (row,) = await push(lin, "ring")

    assert (row.status, "login needed" in row.reason) == ("held", True)
    assert ilink.calls["POST /ilink/bot/getupdates"] == polls
    with pytest.raises(NeedsOperator, match="1 of 1 accounts must log in again"):
        await adapter(bot).check()


async def test_one_dead_account_stops_no_other_and_scanning_again_revives_it(ilink, bot):
    await add(bot, ilink, "lin", "zhou")
    health = adapter(bot).port.health
    await ask(ilink, "before")

    ilink.kill_token("lin")
    await until(lambda: "1 of 3 accounts must log in again" in health.last_error)
    await push(bot.user(ilink.user_id("lin"), "wechat"), "ring")
    await ask(ilink, "still here", "zhou")
    assert health.state == "up"

    await add(bot, ilink, "lin")
    await ask(ilink, "after")
    assert "ring" in ilink.texts("lin")[1]
    assert len(health.accounts) == 3


async def test_a_platform_that_fails_is_shown_as_down(ilink, connect):
    ilink.intercept("/ilink", 502, times=1000)
    health = adapter(await connect(ilink)).port.health

    await until(lambda: (health.state, health.last_error) == ("down", "HTTP 502"))
    ilink.stop_intercepting()
    await until(lambda: health.state == "up")


async def test_a_poll_that_runs_out_of_time_is_no_failure(ilink, connect, monkeypatch):
    monkeypatch.setattr(polling, "POLL_SECONDS", 0.03)
    health = adapter(await connect(ilink)).port.health

    await until(lambda: ilink.calls["POST /ilink/bot/getupdates"] > 3)

    assert health.last_error == ""


async def test_hundreds_of_accounts_are_added_while_it_runs_and_keep_apart(ilink, bot):
    users = [f"u{n}" for n in range(200)]
    await add(bot, ilink, *users)

    for user in users:
        await ilink.say(user, user, message_id="the same id")
    await until(lambda: all(ilink.replies[user] for user in users), timeout=90)

    assert [ilink.texts(user) for user in users] == [[f"echo {user}"] for user in users]


async def test_a_removed_account_is_no_longer_polled(ilink, bot):
    await add(bot, ilink, "lin")
    await ask(ilink, "hi")

    await adapter(bot).accounts.remove(ilink.user_id("lin"))
    await until(lambda: list(adapter(bot).port.health.accounts) == ["token"])

    (row,) = await push(bot.user(ilink.user_id("lin"), "wechat"), "ring")
    assert (row.status, row.reason) == ("held", "the user's account has been removed")


async def test_what_cannot_be_read_does_not_hold_up_the_rest(ilink, bot):
    await ilink.say_raw("lin", {"from_user_id": ["?"]})
    await ilink.say_raw("lin", ilink.text_body("our own") | {"message_type": 2})
    await ilink.say_raw("lin", {"item_list": [{"type": 99}]})
    await ilink.say("lin", "half \ud83d an emoji")
    await ilink.answer("lin", "an emoji")

    assert ilink.texts("lin") == [texts.UNSUPPORTED.format(kind="type 99"), "echo half ? an emoji"]


async def test_a_voice_note_is_read_by_its_transcript(ilink, bot):
    voice = {"type": 3, "voice_item": {"text": "明天天气", "media": {}}}

    await ilink.say_raw("lin", {"item_list": [voice]})

    assert (await ilink.answer("lin")).text == "echo 明天天气"


async def test_a_voice_note_with_no_transcript_and_no_model_is_explained(ilink, bot):
    voice = {"type": 3, "voice_item": {"media": ilink.stored(b"#!SILK_V3")}}

    await ilink.say_raw("lin", {"item_list": [voice]})

    assert (await ilink.answer("lin")).text == texts.NO_SPEECH


@pytest.mark.parametrize("spelling", ["hex", "base64", "base64 of hex", "none"])
async def test_an_image_is_decrypted_however_its_key_is_spelled(ilink, bot, spelling):
    key = b"" if spelling == "none" else os.urandom(16)
    item = {"media": ilink.stored(b"picture", key)}
    if spelling == "hex":
        item = {"aeskey": key.hex(), "media": item["media"] | {"aes_key": "AAAA"}}
    elif spelling == "base64":
        item["media"]["aes_key"] = base64.b64encode(key).decode()

    await ilink.say_raw("lin", {"item_list": [{"type": 2, "image_item": item}]})
    await ilink.answer("lin")

    assert [(row.kind, row.content) for row in await bot.rows(files)] == [("image", b"picture")]


async def test_a_file_sent_again_with_a_wrong_key_is_explained(ilink, bot):
    media = ilink.stored(b"%PDF", b"k" * 16) | {"aes_key": base64.b64encode(b"x" * 16).decode()}

    await ilink.say_raw("lin", {"item_list": [{"type": 4, "file_item": {"media": media}}]})
    await ask(ilink, "next")

    assert wechat_texts.WRONG_KEY in ilink.texts("lin")[0]
    assert await bot.rows(files) == []


async def test_a_file_at_another_private_address_is_not_fetched(ilink, bot, opened):
    other = await opened(FakeILink())
    media = {"full_url": f"{other.url}/c2c/download"}

    await ilink.say_raw("lin", {"item_list": [{"type": 4, "file_item": {"media": media}}]})

    assert "没能收到" in (await ilink.answer("lin")).text
    assert not other.calls


async def test_a_file_that_is_too_big_is_refused_unfetched(ilink, bot):
    item = {"media": ilink.stored(b"x"), "len": str(90 << 20)}

    await ilink.say_raw("lin", {"item_list": [{"type": 4, "file_item": item}]})

    assert "20 MB" in (await ilink.answer("lin")).text
    assert not ilink.calls["GET /c2c/download"]


async def test_an_image_goes_out_as_one_though_the_cdn_fails_once(ilink, bot, model):
    model.script(calls("hand_out", name="a.png", content="pixels", kind="image"), says("here"))
    ilink.intercept("/c2c/upload", 500)

    await ilink.say("lin", "draw")
    await until(lambda: len(ilink.replies["lin"]) == 2)

    assert (ilink.replies["lin"][1].kind, ilink.replies["lin"][1].file) == (
        "image",
        ("", b"pixels"),
    )
    assert await statuses(bot) == ["sent", "sent"]


@pytest.mark.both_databases
async def test_a_quote_is_read_in_full_or_found_by_its_id(ilink, bot, model):
    model.script(says("the answer"))
    asked = await ilink.say("lin", "the question")
    answer = await ilink.answer("lin")
    await bot.idle()

    inline = {"type": 1, "text_item": {"text": "spelled out"}}
    await ilink.say_raw("lin", quoting(ilink, "a", message_item=inline))
    await ilink.say_raw("lin", quoting(ilink, "b", svr_id=number_of(asked.id)))
    await ilink.say_raw(
        "lin", quoting(ilink, "c", message_item={"msg_id": answer.raw["message_id"]})
    )
    await until(lambda: len(model.requests) == 4)

    assert [request.question for request in model.requests[1:]] == [
        "[引用] spelled out\n\na",
        "[引用] the question\n\nb",
        "[引用] the answer\n\nc",
    ]


async def test_another_users_message_cannot_be_quoted(ilink, bot):
    asked = await ask(ilink, "secret")
    await bot.idle()

    for number in (number_of(asked.id), ilink.replies["lin"][0].raw["message_id"]):
        await ilink.say_raw("zhou", quoting(ilink, "this", svr_id=number))
    await until(lambda: len(ilink.replies["zhou"]) == 2)

    assert ilink.texts("zhou") == [f"{texts.NOT_LOOKED_UP}\n\necho this"] * 2


async def test_typing_shows_during_a_slow_answer_and_ends_before_it(ilink, bot, gate, monkeypatch):
    monkeypatch.setattr(channel, "TYPING_AFTER_SECONDS", 0.01)
    monkeypatch.setattr(channel, "TYPING_CALL_SECONDS", 20)

    await ilink.say("lin", "慢")
    await until(lambda: ilink.typing["lin"])
    gate.set()
    await ilink.answer("lin")

    assert (ilink.typing["lin"][0], ilink.typing["lin"][-1]) == (1, 2)


def test_a_stand_in_for_the_platform_is_also_its_cdn():
    settings = ILinkSettings(type="wechat", name="wechat", base_url="http://127.0.0.1:9")

    assert settings.cdn_url == "http://127.0.0.1:9/c2c"


@given(st.binary(max_size=100), st.binary(min_size=32, max_size=32))
def test_files_survive_encryption_both_ways(content, key):
    assert unseal_file(aes.encrypt(content, key[:16]), key[:16]) == content
    assert aes.decrypt(seal_file(content, key[:16]), key[:16]) == content
    assert aes.decrypt(seal_file(content, key), key, chained=True) == content


@pytest.mark.parametrize(("sealed", "key"), [(b"", b"k" * 16), (b"cut", b"k" * 16), (b"", b"")])
def test_what_is_not_ciphertext_is_unreadable(sealed, key):
    with pytest.raises(Unreadable):
        aes.decrypt(sealed, key)


@given(
    json_objects("item_list type text_item file_item text media len ref_msg svr_id message_item")
)
def test_a_message_of_any_shape_is_kept_for_its_sender(fields):
    (message,) = messages_in({"msgs": [fields | {"from_user_id": "u"}]}, "wechat", "token")

    assert message.address.sender == "u"
