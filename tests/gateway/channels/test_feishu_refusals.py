"""Feishu: the plainer ways that follow a refusal, taps, and what shares a bubble or a topic."""

import asyncio
import json

import pytest
from aiohttp import web

from gateway.channels import texts
from gateway.channels.base import RetryLater, Undeliverable
from gateway.channels.feishu import inbound
from gateway.channels.feishu.api import checked
from gateway.channels.feishu.content import read_content
from gateway.channels.port import Port
from gateway.channels.rest import Answer
from gateway.doctor import examination
from gateway.engine.outbox import outbox
from gateway.testing import calls, says, until
from gateway.testing.contract.choices import offer
from gateway.testing.contract.fixtures import ask
from tests.fakes.feishu import FakeFeishu, FakeFeishuWebhook, message
from tests.fakes.feishu_api import refusing
from tests.gateway.delivery import push
from tools.store.files import files

CLERK = "gateway.testing.contract.clerk:clerk"
SEND = "POST /open-apis/im/v1/messages"


@pytest.fixture
async def bot(connect, feishu):
    return await connect(feishu)


async def test_an_app_on_a_personal_account_learns_to_name_the_chat(bot, feishu, model):
    feishu.personal = True
    await ask(feishu, "one")
    model.script(calls("hand_out", name="a.csv", content="rows"), says("here"))

    await feishu.say("lin", "export")
    await until(lambda: len(feishu.replies["lin"]) == 3)
    await push(bot.user("ou_lin", "feishu"), "提醒")

    assert (feishu.texts("lin"), feishu.refusals) == (["echo one", "here", "提醒"], [230101])


async def test_a_chat_that_takes_neither_id_gets_a_reply(bot, feishu):
    feishu.intercept(SEND, refusing(230101), times=2)

    asked = await ask(feishu, "one")

    assert feishu.replies["lin"][0].raw["quoted"] == asked.id


async def test_a_reply_does_not_wait_out_a_minute_that_digests_have_used_up(bot, feishu):
    async def used_up(*_):
        headers = {"x-ogw-ratelimit-reset": "50"}
        return web.json_response({"code": 99991400}, status=429, headers=headers)

    feishu.intercept(SEND, used_up)

    asked = await ask(feishu, "one")

    assert feishu.replies["lin"][0].raw["quoted"] == asked.id


async def test_a_private_answer_waits_for_the_chat_that_a_personal_app_needs(bot, feishu, model):
    feishu.personal = True
    model.script(calls("confide"), calls("confide"), says("secret"))

    await feishu.say("lin", "mine", group="team")
    await until(lambda: bot.rows(outbox, outbox.c.status == "held"))
    await feishu.say("lin", "here")

    await feishu.answer("lin", "secret")


async def test_a_refused_card_goes_as_a_post_that_lists_its_choices(bot, feishu):
    feishu.intercept(SEND, refusing(230099))

    await feishu.say("lin", "/shred a")

    reply = await feishu.answer("lin")
    assert (reply.kind, reply.text) == ("post", "shred a?\n\n可回复：确认 ｜ 取消")


async def test_a_file_that_may_not_be_uploaded_goes_as_a_link(bot, feishu, model):
    feishu.intercept("im/v1/files", refusing(99991672))
    model.script(calls("hand_out", name="a.csv", content="rows"), says("here"))

    await feishu.say("lin", "export")

    await feishu.answer("lin", "/files/")


async def test_doctor_names_what_keeps_a_connected_bot_mute(bot, feishu, tmp_path, monkeypatch):
    monkeypatch.setattr(examination, "find_spec", lambda _: None)
    feishu.intercept(SEND, refusing(230013), times=3)
    for text in "abc":
        await feishu.say("lin", text)
    await until(lambda: bot.gateway.channels["feishu"].port.health.refusals)
    config = {"database": bot.config.database, "channels": [feishu.settings], "agents": [CLERK]}
    (tmp_path / "c.yaml").write_text(json.dumps(config))

    found = {each.check: each async for each in examination.examine(tmp_path / "c.yaml")}

    assert found["channel feishu"].status == "failed"
    assert "outside the app's availability" in found["channel feishu"].detail


@pytest.mark.parametrize("code", [11020, 11232, 11233, 11247, 99991402, 1000004, 55001, 200810])
def test_throttling_and_passing_faults_are_tried_again(code):
    with pytest.raises(RetryLater):
        checked(Answer(400, {}, {"code": code}))


@pytest.mark.parametrize("status", [200, 403, 404, 407, 408, 502])
def test_a_page_from_something_in_between_is_no_refusal(status):
    with pytest.raises(RetryLater):
        checked(Answer(status, {}, {}))


@pytest.mark.parametrize(
    ("code", "cause"), [(230022, "content"), (230029, "recipient"), (7, "refused")]
)
def test_a_refusal_has_its_cause(code, cause):
    with pytest.raises(Undeliverable) as caught:
        checked(Answer(400, {}, {"code": code}))

    assert caught.value.cause == cause


@pytest.mark.parametrize("kind", [FakeFeishu, FakeFeishuWebhook])
async def test_a_tap_is_answered_in_time_however_slow_the_database(
    kind, opened, connect, monkeypatch
):
    await connect(feishu := await opened(kind()))
    menu, write, free = await offer(feishu, "/menu"), Port._write, asyncio.Event()

    async def slow(*arguments):
        await free.wait()
        await write(*arguments)

    monkeypatch.setattr(Port, "_write", slow)
    monkeypatch.setattr(inbound, "TAP_SECONDS", 0.01)
    await feishu.tap("lin", menu, "下一页")

    assert await until(lambda: feishu.toasts) == [texts.CHOSEN.format(label="下一页")]
    free.set()
    await feishu.answer("lin", "picked")


async def test_a_tap_on_a_forwarded_card_is_not_answered_where_others_read(bot, feishu):
    menu = await offer(feishu, "/menu")

    await feishu.tap("lin", menu, "下一页", group="team")

    assert (await feishu.answer("lin", "picked")).raw["receive_id"] == "ou_lin"
    assert feishu.replies["team"] == []


async def test_without_the_callback_choices_can_be_a_line(connect, feishu):
    await connect(feishu, channel={"buttons": False})

    await feishu.say("lin", "/shred a")

    assert (await feishu.answer("lin", "可回复：确认 ｜ 取消")).kind == "post"


CAPTION = {"title": "", "content": [[{"tag": "text", "text": "看看"}]]}
FILES = {"files": [{"file_key": "a", "file_name": "a.pdf"}, {"key": "b", "name": "b.pdf"}]}


@pytest.mark.parametrize(
    "body", [CAPTION | FILES, {"zh_cn": CAPTION | FILES}, FILES | {"zh_cn": CAPTION}]
)
def test_files_that_share_a_bubble_with_their_caption_are_kept(body):
    content = read_content("om_1", "post", json.dumps(body), {})

    assert (content.text, [each.name for each in content.media]) == ("看看", ["a.pdf", "b.pdf"])


def test_a_folder_is_named_as_what_cannot_be_read():
    body = {"files": [{"file_key": "d", "is_folder": True}, *FILES["files"]]}

    content = read_content("om_1", "post", json.dumps(body), {})

    assert (len(content.media), content.unsupported) == (2, texts.FOLDER)


@pytest.mark.both_databases
@pytest.mark.parametrize("root_was_seen", [False, True])
async def test_a_topics_file_is_fetched_once_for_each_speaker(bot, feishu, root_was_seen):
    root = feishu.file_body("简历.pdf", b"%PDF")
    feishu.stored["om_root"] = [{"message_id": "om_root", "msg_type": "file", "body": root}]
    topic = {"parent_id": "om_root", "root_id": "om_root", "thread_id": "omt_1"}
    if root_was_seen:
        await feishu.say_raw("lin", root | {"thread_id": "omt_1"}, message_id="om_root")

    for user, text in [("lin", "one"), ("lin", "two"), ("zhou", "three")]:
        await feishu.say_raw(user, message("text", {"text": text}, **topic))
        assert "简历.pdf" in (await feishu.answer(user, text)).text

    assert len({row.user_id for row in await bot.rows(files)}) == len(await bot.rows(files)) == 2


async def test_a_yes_can_be_typed_in_a_topic_and_a_tap_stays_in_it(bot, feishu):
    feishu.stored["om_root"] = [{"message_id": "om_root", "msg_type": "text"}]
    topic = {"parent_id": "om_root", "root_id": "om_root", "thread_id": "omt_1"}
    await feishu.say_raw("lin", message("text", {"text": "/shred a"}, **topic))
    question = await feishu.answer("lin", "shred a?")

    await feishu.say_raw("lin", message("text", {"text": "确认"}, **topic))
    await feishu.answer("lin", "shredded")
    await feishu.tap("lin", question, "取消")

    assert (await feishu.answer("lin", "失效")).raw["reply_in_thread"]
