"""DingTalk: Stream mode, what people send, the two ways of answering, and AI cards."""

import asyncio
import io
import json
import zipfile

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from gateway.channels import texts
from gateway.channels.dingtalk import cards
from gateway.channels.dingtalk.inbound import read_callback
from gateway.channels.health import NeedsOperator
from gateway.channels.rest import Unreached
from gateway.channels.urls import SuppliedUrls
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.testing import until
from gateway.testing.model import calls, delta, says
from tests.fakes.dingtalk import FakeDingTalk, answering
from tests.gateway.channels.shapes import json_with
from tools.store.files import files

GUEST = {"senderStaffId": None}
UPDATE = "PUT /v1.0/card/streaming"
CALLBACK = {"msgId": "m", "conversationId": "cid", "conversationType": "2", "senderStaffId": "1"}


@pytest.fixture
async def bot(connect, dingtalk):
    return await connect(dingtalk)


def text(content, **fields):
    return {"msgtype": "text", "text": {"content": content}, **fields}


def read(body):
    return read_callback("dingtalk", "ding", CALLBACK | body)


async def test_a_ping_is_echoed_and_a_bad_frame_skipped(bot, dingtalk):
    (socket,) = await until(lambda: dingtalk.sockets)

    for frame in ("not JSON", "[]", '{"headers": 1}'):
        await socket.send_str(frame)
    await socket.send_str(dingtalk.frame("SYSTEM", {"opaque": "o1"}, topic="ping", messageId="p"))

    (ack,) = await until(lambda: dingtalk.acks)
    assert (ack["code"], ack["headers"]["messageId"]) == (200, "p")
    assert json.loads(ack["data"]) == {"opaque": "o1"}


async def test_a_disconnect_frame_opens_a_new_connection_without_waiting(bot, dingtalk):
    (socket,) = await until(lambda: dingtalk.sockets)

    dingtalk.retire(socket)
    await socket.send_str(dingtalk.frame("SYSTEM", {"reason": "rebalance"}, topic="disconnect"))
    await dingtalk.say("lin", "hello")

    await dingtalk.answer("lin", "hello")
    assert dingtalk.connections == 2


async def test_a_stop_is_prompt_and_does_not_reconnect(bot, dingtalk):
    await until(lambda: dingtalk.sockets)

    await asyncio.wait_for(bot.stop(), 5)

    await until(lambda: not dingtalk.sockets)
    assert dingtalk.connections == 1


async def test_the_allowlist_matches_the_staff_id(connect, dingtalk):
    await connect(dingtalk, access="allowlist", allowlist=["dingtalk:staff_lin"])

    await dingtalk.say("lin", "hello")
    await dingtalk.say_raw("zhou", text("hi", senderStaffId="staff_lin", senderCorpId="other"))

    assert (await dingtalk.answer("lin")).text == "echo hello"
    assert "没有使用权限" in (await dingtalk.answer("zhou")).text


async def test_a_sender_without_a_staff_id_is_the_same_user_once_it_appears(bot, dingtalk):
    await dingtalk.say_raw("lin", text("one", **GUEST))
    assert (await dingtalk.answer("lin", "one")).kind == "webhook"
    await dingtalk.say_raw("zhou", text("two", senderStaffId=""))
    await dingtalk.answer("zhou", "two")

    await dingtalk.say("lin", "three")
    await dingtalk.answer("lin", "three")

    lin, zhou, lin_published = (row.user_id for row in await bot.rows(inbox))
    assert lin == lin_published != zhou


async def test_a_message_from_nobody_is_acknowledged_and_dropped(bot, dingtalk):
    sent = await dingtalk.say_raw("lin", text("one", senderId="", **GUEST))

    await until(lambda: sent.acked)
    assert await bot.rows(inbox) == []


async def test_what_a_guest_cannot_be_sent_waits_for_their_next_message(bot, dingtalk, model):
    model.default = lambda request: says("secret") if request.results else calls("confide")
    await dingtalk.say_raw("lin", text("mine?", **GUEST), group="team")
    await until(lambda: bot.rows(outbox, outbox.c.status == "held"))

    await dingtalk.say_raw("lin", text("/whoami", **GUEST))

    assert "补发" in (await dingtalk.answer("lin", "secret")).text
    assert not any("secret" in each for each in dingtalk.texts("team"))


async def test_a_guest_gets_a_file_as_a_link(bot, dingtalk, model):
    model.script(calls("hand_out", name="a.pdf", content="x"), says("here"))

    await dingtalk.say_raw("lin", text("export", **GUEST))

    assert "a.pdf" in (await dingtalk.answer("lin", "/files/")).text


def test_rich_text_keeps_its_order_and_loses_the_mention():
    segments = [
        {"text": "@求职助手"},
        {"text": " 先看"},
        {"type": "picture", "downloadCode": "c1"},
        {"text": "@周 再看"},
        {"type": "picture", "downloadCode": "c2"},
    ]

    message = read({"msgtype": "richText", "content": {"richText": segments}})

    assert message.text == "先看[图片]@周 再看[图片]"
    assert [media.source["code"] for media in message.media] == ["c1", "c2"]


@pytest.mark.parametrize(
    ("kind", "content", "words", "media"),
    [
        ("audio", {"downloadCode": "c", "recognition": "明天提醒我"}, "明天提醒我", []),
        ("audio", {"downloadCode": "c"}, "", ["audio"]),
        ("picture", {"downloadCode": "c"}, "", ["image"]),
        ("video", {"downloadCode": "c"}, "", ["video"]),
        ("chatRecord", {"summary": "周：招后端", "chatRecord": "[]"}, "周：招后端", []),
        ("chatRecord", {"chatRecord": '[{"senderName": "周", "content": "招"}]'}, "周：招", []),
    ],
)
def test_each_type_of_message_is_read(kind, content, words, media):
    message = read({"msgtype": kind, "content": content})

    assert message.text.removeprefix("[转发的聊天记录]\n") == words
    assert ([each.kind for each in message.media], message.unsupported) == (media, "")


@pytest.mark.parametrize(
    ("kind", "content", "quote"),
    [
        ("text", {"text": "招后端"}, "招后端"),
        ("text", {"content": "招后端"}, "招后端"),
        ("richText", {"richText": [{"msgType": "text", "content": "招后端"}]}, "招后端"),
        ("picture", {"downloadCode": "c"}, "[图片]"),
        (
            "interactiveCard",
            {"cardContent": [{"children": [{"value": "招后端"}]}]},
            "[卡片] 招后端",
        ),
        ("interactiveCard", None, texts.QUOTE_UNSEEN),
        ("file", {"fileName": "a.pdf"}, texts.QUOTE_UNSEEN),
    ],
)
def test_each_type_of_quote_is_read(kind, content, quote):
    replied = {"isReplyMsg": True, "repliedMsg": {"msgType": kind, "content": content}}

    message = read({"msgtype": "text", "text": {"content": " 这个", **replied}})

    assert (message.text, message.quote) == ("这个", quote)
    assert len(message.media) == (kind == "picture")


_WORDS = "text", "content", "richText", "downloadCode", "repliedMsg", "msgType", "chatRecord"


@given(st.sampled_from([*_WORDS, "audio", "file"]), json_with(*_WORDS, "recognition"))
def test_any_content_gives_text_or_is_called_unsupported(kind, body):
    message = read({"msgtype": kind, "content": body, "text": body, "quoteMessage": body})

    assert isinstance(message.text + message.quote, str)
    assert message.unsupported in ("", kind)


async def test_a_used_up_quota_is_told_to_the_operator(bot, dingtalk):
    await dingtalk.say_raw("lin", {"errorCode": 20001})

    assert "quota" in await until(lambda: bot.gateway.channels["dingtalk"].port.health.last_error)


@pytest.mark.parametrize("claimed", [None, 2**42], ids=["on time", "early"])
@pytest.mark.parametrize("group", ["", "team"])
async def test_an_expired_webhook_gives_way_to_the_robot_api(bot, dingtalk, group, claimed):
    dingtalk.webhook_seconds = -1
    body = text("hello") | ({"sessionWebhookExpiredTime": claimed} if claimed else {})

    await dingtalk.say_raw("lin", body, group=group)

    sent = (await dingtalk.answer(group or "lin", "hello")).raw
    assert sent.get("openConversationId") == ("cid_team" if group else None)
    assert sent.get("userIds") == (None if group else ["staff_lin"])
    assert dingtalk.refusals == ([300001] if claimed else [])


async def test_a_webhook_that_cannot_be_reached_gives_way_too(bot, dingtalk, monkeypatch):
    async def unreached(*_):
        raise Unreached("no route")

    monkeypatch.setattr(SuppliedUrls, "post", unreached)

    await dingtalk.say("lin", "hello")
    await dingtalk.say_raw("zhou", text("hello", **GUEST))

    assert (await dingtalk.answer("lin")).kind == "sampleMarkdown"
    (guests,) = await until(lambda: bot.rows(outbox, outbox.c.reason != ""))
    assert guests.status == "pending"


async def test_a_webhook_that_calls_its_session_a_bad_token_gives_way_too(bot, dingtalk):
    async def rejected(*_):
        return web.json_response({"errcode": 40014})

    dingtalk.intercept("sendBySession", rejected, times=100)

    await dingtalk.say("lin", "hello")

    assert (await dingtalk.answer("lin")).kind == "sampleMarkdown"


def test_a_chat_of_an_unknown_type_is_not_taken_for_a_private_one():
    assert read(text("mine?", conversationType="3")).address.group == "cid"


async def test_the_robot_api_renews_its_token(bot, dingtalk):
    dingtalk.webhook_seconds = -1
    await dingtalk.say("lin", "one")
    await dingtalk.answer("lin")

    dingtalk.expire_tokens()
    await dingtalk.say("lin", "two")

    await dingtalk.answer("lin", "two")
    assert dingtalk.refusals == ["InvalidAuthentication"]


@pytest.mark.parametrize(
    ("route", "answer", "status"),
    [
        ("sendBySession", {"errcode": 430101}, "failed"),
        ("sendBySession", {"errcode": 410100}, "pending"),
        ("batchSend", {"invalidStaffIdList": ["staff_lin"]}, "failed"),
        ("batchSend", {"filteredStaffIdList": ["staff_lin"]}, "failed"),
        ("batchSend", {"flowControlledStaffIdList": ["staff_lin"]}, "pending"),
        ("batchSend", {}, "pending"),
    ],
)
async def test_a_failure_hidden_in_http_200_is_not_taken_for_sent(
    bot, dingtalk, route, answer, status
):
    dingtalk.webhook_seconds = 60 if route == "sendBySession" else -1
    dingtalk.intercept(route, answering(answer), times=100)

    await dingtalk.say("lin", "hello")

    row, *_ = await until(lambda: bot.rows(outbox, outbox.c.reason != ""))
    assert row.status == status


async def test_a_supplied_url_cannot_lead_to_another_private_server(bot, dingtalk, opened):
    other = await opened(FakeDingTalk("other"))
    dingtalk.intercept("messageFiles", answering({"downloadUrl": f"{other.url}/files/1"}))
    webhook = {"sessionWebhook": f"{other.url}/robot/sendBySession?session=1"}

    await dingtalk.say_raw("lin", dingtalk.file_body("a.pdf", b"x") | webhook)

    assert (await dingtalk.answer("lin", texts.FORBIDDEN_DOWNLOAD)).kind == "sampleMarkdown"
    assert (other.calls, await bot.rows(files)) == ({}, [])


async def test_a_reply_in_a_group_mentions_only_who_asked(bot, dingtalk, model):
    model.script(says("**找到** 1 个\n@all @staff_zhou"))

    await dingtalk.say("lin", "hello", group="team")

    sent = (await dingtalk.answer("team")).raw
    assert (sent["at"], sent["markdown"]["title"]) == ({"atUserIds": ["staff_lin"]}, "找到 1 个")


async def test_a_table_becomes_a_list(bot, dingtalk, model):
    model.script(says("| 公司 | 城市 |\n|---|---|\n| 星澜 | 北京 |"))

    await dingtalk.say("lin", "hello")

    assert (await dingtalk.answer("lin")).text == "- 公司：星澜  \n  城市：北京"


async def test_a_file_of_a_refused_type_goes_in_a_zip(bot, dingtalk, model):
    model.script(calls("hand_out", name="日程.ics", content="BEGIN"), says("here"))

    await dingtalk.say("lin", "export")
    await until(lambda: len(dingtalk.replies["lin"]) == 2)

    name, content = dingtalk.replies["lin"][1].file
    assert (name, zipfile.ZipFile(io.BytesIO(content)).read("日程.ics")) == (
        "日程.ics.zip",
        b"BEGIN",
    )


async def test_a_wrong_secret_names_its_fix(connect, dingtalk):
    bot = await connect(dingtalk, channel={"client_secret": "wrong"})
    channel = bot.gateway.channels["dingtalk"]

    await until(lambda: channel.port.health.state == "needs operator")

    with pytest.raises(NeedsOperator, match="client_secret"):
        await channel.check()


def token_by_token(until_true):
    """An answer that goes on, a word at a time, until the condition holds."""

    async def word():
        await asyncio.sleep(0 if until_true() else 0.01)

    return [*(step for _ in range(300) for step in (delta(content="字"), word)), delta("stop")]


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(cards, "UPDATE_SECONDS", 0.02)


async def test_cards_are_off_unless_asked_for(bot, dingtalk, model):
    await dingtalk.say("lin", "hello")

    assert (await dingtalk.answer("lin", "echo")).kind == "webhook"
    assert not model.requests[0].get("stream")


async def test_fast_streams_share_a_limit_and_all_end_whole(connect, dingtalk, model, hurried):
    await connect(dingtalk, channel={"streaming": True})
    users = ["lin", "zhou", "wu"]
    model.default = lambda _: token_by_token(lambda: all(map(dingtalk.replies.get, users)))

    for user in users:
        await dingtalk.say(user, "hello")

    assert [(await dingtalk.answer(user)).text for user in users] == ["字" * 300] * 3
    assert [reply.kind for user in users for reply in dingtalk.replies[user]] == ["card"] * 3
    assert dingtalk.refusals == []


async def test_updates_of_one_answer_are_capped(connect, dingtalk, model, hurried, monkeypatch):
    monkeypatch.setattr(cards, "CALLS_PER_SECOND", 1000)
    await connect(dingtalk, channel={"streaming": True})
    beyond = [delta(content="\n更多"), lambda: asyncio.sleep(0.05)] * 3
    *capped, stop = token_by_token(lambda: dingtalk.calls[UPDATE] >= cards.MAX_UPDATES)
    model.script([*capped, *beyond, stop])

    await dingtalk.say("lin", "hello", group="team")

    assert (await dingtalk.answer("team")).text == "字" * 300 + "<br>更多" * 3
    assert dingtalk.calls[UPDATE] == cards.MAX_UPDATES + 1


async def test_a_card_that_fails_gives_way_to_a_message(connect, dingtalk, model, hurried):
    await connect(dingtalk, channel={"streaming": True})
    dingtalk.intercept(UPDATE, answering({"code": "param.invalid"}, 400), times=100)
    model.script(token_by_token(lambda: dingtalk.calls[UPDATE]))

    await dingtalk.say("lin", "hello")

    assert (await dingtalk.answer("lin", "字" * 300)).kind == "webhook"
    assert (await dingtalk.answer("lin", texts.ANSWER_BELOW)).kind == "card"
