"""DingTalk: the many shapes of a message, and of a refusal."""

import json

import pytest

from gateway.channels.base import RetryLater, Undeliverable
from gateway.channels.dingtalk.api import checked
from gateway.channels.dingtalk.inbound import read_callback
from gateway.channels.rest import Answer
from gateway.messages import Media
from gateway.testing.contract.choices import offer
from tests.fakes.dingtalk import answering

CALLBACK = {"msgId": "m", "conversationId": "cid", "conversationType": "2", "senderStaffId": "1"}
DOCUMENT = {"biz_custom_action_url": "https://alidocs.example/1"}
WRAPPED = {
    "biz_custom_action_url": "dingtalk://dingtalkclient/page/link?url=https%3A%2F%2Fa.example"
}
ACTIONS = {
    "title": "校招",
    "text": "/forget",
    "actionUrlItemList": [{"actionUrl": "https://a.example"}],
}
QUOTED = {"isReplyMsg": True, "repliedMsg": {"msgType": "interactiveCard", "content": DOCUMENT}}


def read(kind, **fields):
    return read_callback("dingtalk", "ding", CALLBACK | {"msgtype": kind} | fields)


@pytest.mark.parametrize(
    ("kind", "fields", "text"),
    [
        ("interactiveCard", {"content": DOCUMENT}, "[卡片] https://alidocs.example/1"),
        ("interactiveCard", {"content": json.dumps(DOCUMENT)}, "[卡片] https://alidocs.example/1"),
        ("interactiveCard", DOCUMENT, "[卡片] https://alidocs.example/1"),
        (
            "interactiveCard",
            {"content": WRAPPED | {"title": "周报"}},
            "[卡片] 周报\nhttps://a.example",
        ),
        ("actionCard", {"content": ACTIONS}, "[卡片] 校招\n/forget\nhttps://a.example"),
        ("markdown", {"text": {"content": "# 岗位"}}, "# 岗位"),
        ("markdown", {"content": {"text": "# 岗位"}}, "# 岗位"),
        ("markdown", {"markdown": {"title": "t", "text": "# 岗位"}}, "# 岗位"),
        ("richText", {"richText": {"richTextList": [{"text": "旧的"}]}}, "旧的"),
        ("audio", {"audio": {"recognition": "你好"}}, "你好"),
        ("text", {"text": {"content": '{"text": 1}'}}, '{"text": 1}'),
        ("text", {"text": {"content": " @小王 /help"}}, "/help"),
    ],
)
def test_each_shape_is_read(kind, fields, text):
    assert read(kind, **fields).text == text


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("reply", {"text": {"content": "这个"} | QUOTED}),
        ("reply", {"text": {"content": "这个"}, "content": QUOTED}),
        ("richText", {"content": json.dumps({"richText": [{"text": "这个"}]} | QUOTED)}),
    ],
)
def test_a_quoted_document_brings_its_link(kind, fields):
    message = read(kind, **fields)

    assert (message.text, message.quote) == ("这个", "[卡片] https://alidocs.example/1")


def test_a_file_in_rich_text_is_no_picture():
    segments = [{"type": "file", "downloadCode": "c", "fileName": "a.pdf"}, {"text": "看看"}]

    message = read("richText", content={"richText": segments})

    assert (message.text, message.media[0].kind, message.media[0].name) == ("看看", "file", "a.pdf")


@pytest.mark.parametrize(
    ("content", "name"), [(b"OggS" + bytes(40), "voice.ogg"), (b"#!AMR\n" + bytes(40), "voice.amr")]
)
async def test_a_voice_note_is_named_by_what_it_is(connect, dingtalk, content, name):
    channel = (await connect(dingtalk)).gateway.channels["dingtalk"]
    voice = Media("audio", "voice", {"code": dingtalk.code(content), "robot": "ding"})

    assert (await channel.download(voice, 100)).name == name


@pytest.mark.parametrize(
    "body",
    [
        *(
            {"code": code}
            for code in ("too.many.group", "too.many.people", "Throttling.Api", "system.error")
        ),
        *({"errcode": 88, "sub_code": code} for code in ("90005", "90006", "-1")),
    ],
)
def test_throttling_and_passing_faults_are_tried_again(body):
    with pytest.raises(RetryLater):
        checked(Answer(400, {}, body))


@pytest.mark.parametrize(
    ("code", "cause"), [("contain.unsafe.url", "content"), ("send.forbidden", "permission")]
)
def test_a_refusal_has_its_cause(code, cause):
    with pytest.raises(Undeliverable) as caught:
        checked(Answer(400, {}, {"code": code}))

    assert caught.value.cause == cause


async def test_markdown_that_both_addresses_refuse_goes_as_plain_text(connect, dingtalk):
    await connect(dingtalk)
    dingtalk.intercept("sendBySession", answering({"errcode": 400105}))
    dingtalk.intercept("batchSend", answering({"code": "invalidParameter.msgParam.invalid"}, 400))

    await dingtalk.say("lin", "/shred **a**")

    reply = await dingtalk.answer("lin")
    assert (reply.raw["msgtype"], reply.text) == ("text", "shred a?\n\n可回复：确认 ｜ 取消")


async def test_a_group_is_told_what_to_do_if_a_tap_does_not_arrive(connect, dingtalk):
    await connect(dingtalk)

    assert "@我" in (await offer(dingtalk, "/menu", group="team")).text
    assert "@我" not in (await offer(dingtalk, "/menu")).text
