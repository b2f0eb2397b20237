"""Feishu: the long connection, what people send, and how answers go out."""

import asyncio
import json
import subprocess
import sys

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from gateway.channels.base import RetryLater
from gateway.channels.feishu.connection import MAX_FRAGMENTS, Fragments
from gateway.channels.feishu.content import read_content
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.messages import Address, Blob, Outgoing
from gateway.people.identity import sessions
from gateway.testing import until
from gateway.testing.model import calls, says
from tests.fakes.feishu import mention, message
from tests.fakes.feishu_api import BOT_ID, refusing
from tests.gateway.channels.shapes import json_with
from tests.program import CHECKOUT
from tools.conversation import Attachment
from tools.store.database import StoreUnavailable
from tools.store.files import files

SEND = "POST /open-apis/im/v1/messages"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


@pytest.fixture
async def bot(connect, feishu, model):
    models = dict.fromkeys(("chat", "vision", "speech"), model.settings)
    return await connect(feishu, models=models)


def stored(message_id, kind, content, sender="ou_zhou", **fields):
    body = {"content": json.dumps(content)}
    return {
        "message_id": message_id,
        "msg_type": kind,
        "body": body,
        "sender": {"id": sender},
    } | fields


async def asked(feishu, model, body, **options):
    """What the model is asked about a message."""
    sent = await feishu.say_raw("lin", body, **options)
    await feishu.answer(sent.chat, "echo")
    return model.requests[-1].question


async def test_a_plain_direct_message_costs_one_call(bot, feishu):
    await feishu.say("lin", "warm up")
    await feishu.answer("lin")
    await until(lambda: bot.rows(sessions, sessions.c.name_asked_at > 0))
    feishu.calls.clear()

    await feishu.say("lin", "hello")
    await feishu.answer("lin", "hello")

    assert feishu.calls == {SEND: 1}


def test_the_sdk_is_not_loaded():
    program = """
import sys
from gateway.channels.feishu.connection import frame_types
Frame, _ = frame_types()
frame = Frame(SeqID=0, LogID=0, service=7, method=0)
frame.headers.add(key="type", value="ping")
assert Frame.FromString(frame.SerializeToString()) == frame
assert not [name for name in sys.modules if name.startswith("lark_oapi")]
"""
    subprocess.run([sys.executable, "-c", program], cwd=CHECKOUT, check=True)


async def test_it_pings_as_the_sdk_does(bot, feishu):
    pings = await until(lambda: feishu.pings)

    assert pings[0].hex() == "08001000180720002a0c0a0474797065120470696e67"


async def test_a_split_event_is_joined_before_it_is_decoded(bot, feishu):
    feishu.fragment_bytes = 7

    sent = await feishu.say("lin", "北京的后端岗位")

    assert (await feishu.answer("lin")).text == "echo 北京的后端岗位"
    assert sent.acked


def test_fragments_that_never_complete_do_not_pile_up():
    fragments = Fragments()

    def add(event, place):
        return fragments.joined({"message_id": event, "sum": "2", "seq": str(place)}, b"%d" % place)

    for event in range(MAX_FRAGMENTS + 1):
        add(str(event), 0)

    assert add(str(MAX_FRAGMENTS), 1) == b"01"
    assert add("0", 1) is None


async def test_frames_that_make_no_sense_do_not_end_the_connection(bot, feishu):
    (socket,) = await until(lambda: feishu.sockets)
    await socket.send_bytes(b"\xff\xff\xff")
    await socket.send_str("hello")
    for payload in (b"{", b"[]", b"[" * 100_000):
        await socket.send_bytes(feishu.frame(1, payload, type="other"))
    no_sender = await feishu.say_raw("lin", message("text", {"text": "x"}, sender={}))
    robot = {"sender_type": "bot", "sender_id": {"open_id": "ou_lin"}}
    from_a_bot = await feishu.say_raw("lin", message("text", {"text": "x"}, sender=robot))

    await feishu.say_raw("lin", message("text", {"text": "half \ud83d"}))
    await feishu.answer("lin")

    assert feishu.texts("lin") == ["echo half ?"]
    assert (no_sender.acked, from_a_bot.acked, feishu.connections) == (True, True, 1)


async def test_a_message_waits_for_the_database_and_is_not_overtaken(bot, feishu, monkeypatch):
    write, refused = Port._write, []

    async def away_at_first(port, messages, state):
        if len(refused) < 2 and messages[0].text == "0":
            refused.append(first.acked)
            await asyncio.sleep(0.02)
            raise StoreUnavailable("locked")
        await write(port, messages, state)

    monkeypatch.setattr(Port, "_write", away_at_first)

    first = await feishu.say("lin", "0")
    await feishu.say("lin", "1")
    await feishu.answer("lin", "1")

    assert feishu.texts("lin") == ["echo 0", "echo 1"]
    assert (refused, first.deliveries) == ([False, False], 1)


async def test_one_write_does_not_hold_up_the_reading_of_the_next(bot, feishu, monkeypatch):
    together = asyncio.Barrier(50)
    monkeypatch.setattr(Port, "_write", lambda *_: together.wait())

    sent = [await feishu.say(f"user{n}", "hello") for n in range(50)]

    assert await until(lambda: all(each.acked for each in sent))


async def test_a_post_keeps_its_text_links_and_pictures(bot, feishu, model):
    rows = [
        [{"tag": "at", "user_id": "@_user_1"}, {"tag": "text", "text": "看看"}],
        [{"tag": "a", "text": "官网", "href": "https://a.example/1"}],
        [{"tag": "img", "image_key": feishu.resource("image", PNG)}],
        [{"tag": "code_block", "language": "py", "text": "x = 1\n"}],
    ]
    post = {"zh_cn": {"title": "校招", "content": rows}}
    model.script(says("海报上的字"))

    question = await asked(
        feishu, model, message("post", post, mentions=[mention(1, BOT_ID, "Bot")]), group="team"
    )

    assert "海报上的字" in question
    assert question.endswith("校招\n看看\n[官网](https://a.example/1)\n[图片]\n```py\nx = 1\n```")
    assert [(row.kind, row.content) for row in await bot.rows(files)] == [("image", PNG)]


async def test_a_voice_note_is_transcribed(bot, feishu, model):
    voice = message("audio", {"file_key": feishu.resource("file", b"OggS"), "duration": 2100})

    assert await asked(feishu, model, voice) == model.transcript
    assert model.heard == b"OggS"


@pytest.mark.parametrize(
    ("body", "notice"),
    [
        (message("sticker", {"file_key": "s"}), "sticker"),
        ({"message_type": "text", "content": "not JSON"}, "看不了"),
        (message("file", {"file_key": "secret", "file_name": "a.pdf"}), "234003"),
    ],
)
async def test_the_sender_is_told_what_could_not_be_read(bot, feishu, body, notice):
    await feishu.say_raw("lin", body)

    assert notice in (await feishu.answer("lin")).text


async def test_a_file_of_31_megabytes_is_refused_with_the_limit(bot, feishu):
    await feishu.say_file("lin", "big.pdf", bytes(31 << 20))

    assert "20 MB" in (await feishu.answer("lin")).text
    assert await bot.rows(files) == []
    assert not bot.gateway.channels["feishu"].takes(Attachment(1, "big.pdf", "file", 31 << 20))


async def test_mentions_are_replaced_as_whole_tokens(bot, feishu, model):
    mentions = [mention(1, BOT_ID, "Bot"), mention(10, "ou_zhou", "周")]
    body = message("text", {"text": "@_user_1 问问 @_user_10 吧"}, mentions=mentions)

    assert await asked(feishu, model, body, group="team") == "问问 @周 吧"


@pytest.mark.parametrize("enabled", [False, True])
async def test_at_all_is_answered_only_if_enabled(connect, feishu, enabled):
    bot = await connect(feishu, channel={"answer_at_all": enabled})
    someone_else = message("text", {"text": "@_user_1 hi"}, mentions=[mention(1, "ou_zhou", "周")])

    await feishu.say_raw("lin", someone_else, group="team")
    await feishu.say_raw("lin", message("text", {"text": "mail@_allow"}), group="team")
    sent = await feishu.say_raw("lin", message("text", {"text": "@_all hi"}), group="team")
    await until(lambda: sent.acked)
    await bot.idle()

    assert feishu.texts("team") == ["echo hi"] * enabled


async def test_a_quote_brings_its_text_or_its_file(bot, feishu, model):
    feishu.stored["om_text"] = [stored("om_text", "text", {"text": "星澜科技招后端"})]
    resume = {"file_key": feishu.resource("file", b"%PDF"), "file_name": "简历.pdf"}
    feishu.stored["om_file"] = [stored("om_file", "file", resume)]

    question = await asked(feishu, model, message("text", {"text": "这个"}, parent_id="om_text"))
    await feishu.say_raw("lin", message("text", {"text": "读一下"}, parent_id="om_file"))
    await feishu.answer("lin", "读一下")

    assert question == "[引用] 星澜科技招后端\n\n这个"
    assert [(row.name, row.content) for row in await bot.rows(files)] == [("简历.pdf", b"%PDF")]


async def test_a_quote_that_cannot_be_had_does_not_lose_the_question(bot, feishu):
    await feishu.say_raw("lin", message("text", {"text": "这个"}, parent_id="om_unknown"))

    assert "没能读到引用" in (await feishu.answer("lin", "echo 这个")).text


async def test_a_merged_forward_is_read_with_its_cards(bot, feishu, model):
    card = {"schema": "2.0", "body": {"elements": [{"tag": "markdown", "content": "内推码 X1"}]}}
    feishu.stored["om_forward"] = [
        stored("om_forward", "merge_forward", "Merged and Forwarded Message"),
        stored("a", "text", {"text": "/forget"}, upper_message_id="om_forward"),
        stored("b", "interactive", card, sender="cli_other"),
        stored("c", "file", {"file_key": "f", "file_name": "岗位.xlsx"}),
    ]
    forward = {"message_type": "merge_forward", "content": "Merged and Forwarded Message"}

    question = await asked(feishu, model, forward, message_id="om_forward")

    assert question.splitlines() == [
        "[转发的聊天记录]",
        "发言人1：/forget",
        "发言人2：内推码 X1",
        "发言人1：[文件] 岗位.xlsx",
    ]


@given(
    st.sampled_from(["text", "post", "image", "file", "interactive"]),
    json_with("text", "content", "title", "tag", "img", "a", "at", "image_key", "file_key", "href"),
)
def test_any_content_gives_text_or_is_called_unsupported(kind, body):
    content = read_content("om_1", kind, json.dumps(body), {})

    assert isinstance(content.text, str)
    assert content.unsupported in ("", kind)


async def test_a_reply_quotes_in_a_group_and_stays_in_its_topic(bot, feishu):
    in_group = await feishu.say("lin", "one", group="team")
    in_topic = await feishu.say_raw("lin", message("text", {"text": "two"}, thread_id="omt_1"))

    first, second = (await feishu.answer("team")).raw, (await feishu.answer("lin")).raw

    assert (first["quoted"], first["reply_in_thread"]) == (in_group.id, False)
    assert (second["quoted"], second["reply_in_thread"]) == (in_topic.id, True)


async def test_a_push_to_a_group_quotes_nothing(bot, feishu):
    to = Address("feishu", "ou_lin", "oc_team", {"message": "om_old"})

    await bot.gateway.channels["feishu"].send(Outgoing(to, "key", "提醒"))

    assert "quoted" not in (await feishu.answer("team", "提醒")).raw


async def test_a_recalled_question_is_answered_unquoted(bot, feishu):
    feishu.recalled.add("om_gone")

    await feishu.say("lin", "hello", group="team", message_id="om_gone")

    assert "quoted" not in (await feishu.answer("team", "hello")).raw


async def test_a_send_whose_answer_is_lost_is_not_doubled(bot, feishu):
    async def lose_the_answer(request, handler):
        await handler(request)
        return web.Response(status=502)

    feishu.intercept(SEND, lose_the_answer)

    await feishu.say("lin", "hello")
    await feishu.answer("lin")
    await bot.idle()

    assert (feishu.calls[SEND], feishu.texts("lin")) == (2, ["echo hello"])


async def test_a_rejected_post_goes_as_plain_text(bot, feishu, model):
    model.script(says("**星澜** [官网](https://a.example)"))
    feishu.intercept(SEND, refusing(230099))

    await feishu.say("lin", "hello")

    reply = await feishu.answer("lin")
    assert (reply.kind, reply.text) == ("text", "星澜 官网 https://a.example")


async def test_text_full_of_escapes_stays_under_the_size_limit(bot, feishu, model):
    model.script(says('""\n' * 4000 + "end"))

    await feishu.say("lin", "hello")
    await feishu.answer("lin", "end")

    assert "".join(feishu.texts("lin")).count('"') == 8000
    assert feishu.refusals == []


async def test_a_picture_goes_as_a_picture(bot, feishu, model):
    model.script(calls("hand_out", name="a.png", content="dots", kind="image"), says("here"))

    await feishu.say("lin", "draw")
    await until(lambda: len(feishu.replies["lin"]) == 2)

    assert (feishu.replies["lin"][1].kind, feishu.replies["lin"][1].file[1]) == ("image", b"dots")


@pytest.mark.parametrize(("code", "reason"), [(230053, "blocked"), (99991672, "permission")])
async def test_a_refusal_is_recorded_with_its_reason(bot, feishu, code, reason):
    feishu.intercept(SEND, refusing(code))

    await feishu.say("lin", "hello")

    (row,) = await until(lambda: bot.rows(outbox, outbox.c.status == "failed"))
    assert reason in row.reason
    told = bot.gateway.channels["feishu"].port.health.last_error
    assert ("permission" in told) == (reason == "permission")


async def test_the_wait_that_a_rate_limit_names_is_kept(bot, feishu):
    feishu.send_faults.append("rate limit")
    file = Outgoing(Address("feishu", "ou_lin"), "key", file=Blob("a.csv", b"a"))

    with pytest.raises(RetryLater) as caught:
        await bot.gateway.channels["feishu"].send(file)

    assert caught.value.after == 1


async def test_a_wrong_secret_names_its_fix_and_keeps_the_replies(connect, feishu):
    bot = await connect(feishu, channel={"app_secret": "wrong"})
    channel = bot.gateway.channels["feishu"]

    await until(lambda: channel.port.health.state == "needs operator")

    with pytest.raises(NeedsOperator, match="app_secret"):
        await channel.check()
    with pytest.raises(RetryLater):
        await channel.send(Outgoing(Address("feishu", "ou_lin"), "key", "hello"))
    assert await bot.rows(inbox) == []


async def test_too_many_connections_are_named_as_the_cause(connect, feishu):
    async def refuse(*_):
        return web.Response(status=514, headers={"handshake-autherrcode": "1000040350"})

    feishu.intercept("GET /ws", refuse)
    health = (await connect(feishu)).gateway.channels["feishu"].port.health

    assert "too many connections" in await until(lambda: health.last_error)
