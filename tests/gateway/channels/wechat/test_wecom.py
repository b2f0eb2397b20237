"""A WeCom smart bot, beyond what every channel does."""

import asyncio
import time
from contextlib import suppress

import pytest
from hypothesis import given
from pydantic import ValidationError

from gateway import texts
from gateway.channels.base import RetryLater
from gateway.channels.draft import Draft
from gateway.channels.texts import QUOTE_UNSEEN
from gateway.channels.wechat.texts import STILL_WORKING, WELCOME
from gateway.channels.wechat.wecom import channel, connection, link
from gateway.channels.wechat.wecom.inbound import Callback, incoming, without_mention
from gateway.channels.wechat.wecom.settings import WeComSettings
from gateway.messages import Address, Blob, Outgoing
from gateway.testing import until
from gateway.testing.model import calls, delta, says
from tests.fakes.wecom import FakeWeCom
from tests.gateway.channels.shapes import json_objects
from tests.gateway.delivery import push, statuses
from tools import Choice
from tools.store.files import files

SETTINGS = WeComSettings(type="wecom", name="wecom")


@pytest.fixture
async def wecom(opened, monkeypatch):
    monkeypatch.setattr(channel, "REFRESH_SECONDS", 0.01)
    return await opened(FakeWeCom())


@pytest.fixture
async def bot(wecom, connect):
    bot = await connect(wecom)
    await until(lambda: health(bot).state == "up")
    return bot


@pytest.fixture
def second_half(model):
    """The model writes 前半, and 后半 once this is set."""
    event = asyncio.Event()
    model.script([delta(content="前半"), event.wait, delta(content="后半"), delta("stop")])
    return event


def health(bot):
    return bot.gateway.channels["wecom"].port.health


def seen(wecom):
    return [(reply.kind, reply.text, reply.streaming) for reply in wecom.replies["lin"]]


async def test_an_answer_is_streamed_into_one_bubble(wecom, bot, second_half):
    await wecom.say("lin", "go")
    await until(lambda: seen(wecom) == [("stream", "前半", True)])
    second_half.set()
    await wecom.answer("lin")

    assert seen(wecom) == [("stream", "前半后半", False)]


async def test_refreshes_are_capped_and_the_whole_answer_still_comes(
    wecom, bot, model, monkeypatch
):
    monkeypatch.setattr(channel, "MAX_REFRESHES", 1)

    async def shown_a_while():
        await until(lambda: wecom.replies["lin"])
        with suppress(TimeoutError):
            await until(lambda: len(wecom.frames) > 2, timeout=0.1)

    words = [delta(content="1"), shown_a_while, delta(content="2"), shown_a_while]
    model.script([*words, delta(content="3"), delta("stop")])
    await wecom.say("lin", "go")
    await wecom.answer("lin")

    assert [frame["body"]["stream"]["content"] for frame in wecom.frames[1:]] == ["1", "123"]


async def test_an_answer_whose_stream_has_expired_is_pushed(wecom, bot, second_half):
    await wecom.say("lin", "go")
    await until(lambda: wecom.replies["lin"])
    wecom.stream_seconds = 0
    second_half.set()

    assert (await wecom.answer("lin", "前半后半")).kind == "markdown"
    assert (set(wecom.refusals), await statuses(bot)) == ({846608}, ["sent"])


async def test_a_long_job_closes_its_bubble_by_our_own_clock(wecom, bot, model, monkeypatch):
    await wecom.say("zhou", "warm up")
    await wecom.answer("zhou")
    monkeypatch.setattr(channel, "STREAM_SECONDS", 1.5)

    async def closed():
        await wecom.answer("lin", STILL_WORKING)

    model.script([delta(content="前半"), closed, delta(content="后半"), delta("stop")])
    await wecom.say("lin", "go")
    await wecom.answer("lin", "前半后半")

    assert seen(wecom) == [("stream", STILL_WORKING, False), ("markdown", "前半后半", False)]


async def test_a_frame_that_is_not_acknowledged_is_not_recorded_as_sent(wecom, bot, monkeypatch):
    await wecom.say("lin", "hi")
    await wecom.answer("lin")
    monkeypatch.setattr(link, "ACK_SECONDS", 0.3)
    wecom.silent_on.add("aibot_send_msg")

    pushing = asyncio.create_task(push(bot.user("lin", "wecom"), "ring"))
    await until(lambda: wecom.subscriptions > 1)
    wecom.silent_on.clear()

    (row,) = await pushing
    assert row.attempts[0]["detail"] == "WeCom did not acknowledge aibot_send_msg"
    assert (row.status, wecom.texts("lin")[-1]) == ("sent", "ring")


async def test_a_lost_subscription_is_renewed_and_the_refused_reply_sent(wecom, bot):
    wecom.expire_tokens()

    await wecom.say("lin", "hi")

    assert (await wecom.answer("lin")).text == "echo hi"
    assert (wecom.subscriptions, set(wecom.refusals)) == (2, {846609})


async def test_a_link_that_answers_no_ping_is_replaced(wecom, connect, monkeypatch):
    monkeypatch.setattr(connection, "PING_SECONDS", 0.01)
    monkeypatch.setattr(link, "ACK_SECONDS", 0.3)
    wecom.silent_on.add("ping")

    await connect(wecom)

    assert await until(lambda: wecom.subscriptions > 1)


async def test_a_rate_limit_on_subscribing_is_no_wrong_secret(wecom, connect, monkeypatch):
    monkeypatch.setattr(connection, "SUBSCRIBE_PAUSE_SECONDS", 0.01)
    wecom.subscribe_faults.append(45009)

    bot = await connect(wecom)

    await until(lambda: health(bot).state == "up")
    assert "45009" in health(bot).last_error


async def test_a_wrong_secret_is_told_to_the_operator(wecom, connect):
    bot = await connect(wecom, channel={"secret": "wrong"})

    await until(lambda: health(bot).state == "needs operator")

    assert "check bot_id and secret" in health(bot).last_error


async def test_it_does_not_fight_another_program_for_the_bot(wecom, bot):
    await wecom.displace()

    await until(lambda: health(bot).state == "needs operator")

    assert ("another program" in health(bot).last_error, wecom.subscriptions) == (True, 1)


async def test_the_check_does_not_displace_a_running_gateway(wecom, bot):
    await bot.gateway.channels["wecom"].check()
    wecom.intercept("GET /", 502)

    with pytest.raises(RetryLater, match="502"):
        await bot.gateway.channels["wecom"].check()
    assert wecom.subscriptions == 1


async def test_a_node_without_the_socket_shows_no_progress(wecom, bot):
    idle = bot.config.channels[0].build(bot.gateway.channels["wecom"].port)
    draft = Draft(None, None)
    draft.watch(lambda: "text")

    await idle.show_progress(Address("wecom", "lin", route={"req_id": "r", "at": 1e12}), draft)

    assert (draft.live, len(wecom.frames)) == (None, 1)


async def test_someone_who_opens_the_chat_is_welcomed(wecom, bot):
    await wecom.say_raw("lin", {"msgtype": "event", "event": {"eventtype": "enter_chat"}})

    assert (await wecom.answer("lin")).text == WELCOME


async def test_frames_that_cannot_be_read_do_not_end_the_connection(wecom, bot):
    for frame in ("not JSON", "[]", '{"cmd": "aibot_msg_callback", "body": {"from": 1}}'):
        await wecom.socket.send_str(frame)
    await wecom.say_raw("lin", {"msgtype": "location"})

    assert (await wecom.answer("lin")).text == texts.UNSUPPORTED.format(kind="location")
    assert wecom.subscriptions == 1


async def test_voice_mixed_messages_and_quotes_are_read(wecom, bot, model):
    words = {"msgtype": "text", "text": {"content": "看这个"}}
    mixed = {"msg_item": [words, wecom.file_body("海报.png", b"pixels", "image")]}

    await wecom.say_raw("lin", {"msgtype": "voice", "voice": {"content": "明天"}, "quote": words})
    await wecom.say_raw("lin", {"msgtype": "mixed", "mixed": mixed})
    await until(lambda: len(model.requests) == 2)

    assert [request.question for request in model.requests] == ["[引用] 看这个\n\n明天", "看这个"]
    assert [(row.kind, row.content) for row in await bot.rows(files)] == [("image", b"pixels")]


async def test_a_large_file_is_uploaded_in_chunks(wecom, bot):
    wecom.has_written.add("lin")
    file = Blob("大.bin", bytes(range(256)) * 5000)

    await bot.gateway.channels["wecom"].send(Outgoing(Address("wecom", "lin"), "key", file=file))

    assert wecom.replies["lin"][0].file == (file.name, file.content)


async def test_a_private_answer_waits_until_the_user_has_a_direct_chat(wecom, bot, model):
    wecom.met_in_direct = False
    model.script(calls("confide"), calls("confide"), says("secret"))

    await wecom.say("lin", "my applications", group="team")
    await wecom.answer("team")
    assert await statuses(bot) == ["sent", "held"]

    await wecom.say("lin", "here")
    await wecom.answer("lin", "secret")
    assert wecom.texts("team") == [texts.MOVED]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("@助手\u2005你好 @林", "你好 @林"),
        ("@助手/help", "/help"),
        ("@助手你好", "@助手你好"),
        ("@Job Bot /help", "/help"),
        ("@求职 助手\u2005／jobs 上海", "／jobs 上海"),
        ("@小王 @助手 /help", "/help"),
        ("@Ann Lee @Job Bot 2 /jobs 北京", "/jobs 北京"),
        ("/jobs 上海 @Job Bot ", "/jobs 上海"),
        ("@助手 解释一下 /forget", "解释一下 /forget"),
        ("@助手 what is /forget", "what is /forget"),
        ("@助手 Java /Python 哪个好", "Java /Python 哪个好"),
        ("@助手 前端/backend", "前端/backend"),
    ],
)
def test_the_mention_is_dropped_but_never_a_word_with_it(typed, read):
    fields = {"msgid": "m", "from": {"userid": "lin"}, "chattype": "group", "chatid": "g"}
    callback = Callback.model_validate(fields | {"msgtype": "text", "text": {"content": typed}})

    assert incoming(callback, SETTINGS, "r").text == read


@pytest.mark.parametrize(
    ("chat", "group"),
    [
        ({"chattype": "single", "chatid": "c"}, ""),
        ({"chattype": "room", "chatid": "c"}, "c"),
        ({"chattype": "group"}, None),
    ],
)
def test_only_a_single_chat_is_taken_for_a_private_one(chat, group):
    callback = Callback.model_validate({"msgid": "m", "from": {"userid": "lin"}, **chat})

    message = incoming(callback, SETTINGS, "r")

    assert (message and message.address.group) == group


async def test_a_quote_that_cannot_be_read_does_not_lose_the_question(wecom, bot):
    question = {"msgtype": "text", "text": {"content": "这个呢"}}

    await wecom.say_raw("lin", question | {"quote": {"msgtype": "text", "text": "bare"}})

    assert QUOTE_UNSEEN in (await wecom.answer("lin", "这个呢")).text


@pytest.mark.parametrize("typed", ["@my job bot 确认", "确认 @my job bot", "@my job bot确认"])
def test_the_bots_name_marks_the_end_of_its_mention(typed):
    assert without_mention(typed, "my job bot") == "确认"


@pytest.mark.parametrize("unit", ["@", "@a ", " ", "@A B ", " @a", "@助手 助手"])
@pytest.mark.parametrize("start", ["", "/a"])
@pytest.mark.usefixtures("no_collections")
def test_no_run_of_mentions_is_slow_to_read(start, unit):
    began = time.thread_time()
    without_mention(start + unit * (19_000 // len(unit)) + " x y", "")

    assert time.thread_time() - began < 0.05


async def test_choices_come_as_a_card_or_as_a_line_where_that_is_refused(wecom, bot):
    choices = (Choice("甲", "/a"), Choice("乙", "/a"))
    await wecom.say("lin", "hi")
    await wecom.answer("lin")
    channel = bot.gateway.channels["wecom"]
    _, last = channel.render_choices("哪个？", choices, by_label=True)
    card = Outgoing(Address("wecom", "lin"), "key", last, choices=choices)

    for _ in range(2):  # WeCom takes a card's id only once
        await channel.send(card)

    assert list(wecom.replies["lin"][1].buttons) == ["甲", "乙"]
    assert wecom.texts("lin")[2] == "请选择：\n\n可回复：甲 ｜ 乙"
    assert len(channel.render_choices("哪个？", choices * 4, by_label=True)) == 1


@pytest.mark.parametrize(
    ("code", "kind"), [(6000, "stream"), (45033, "stream"), (600039, "markdown")]
)
async def test_a_refused_stream_is_tried_again_or_pushed(wecom, bot, code, kind):
    wecom.send_faults.append(code)

    await wecom.say("lin", "hi")

    assert (await wecom.answer("lin", "echo hi")).kind == kind


def test_the_address_may_be_written_as_wecom_writes_it():
    settings = WeComSettings(type="wecom", name="wecom", base_url="wss://wecom.example/")

    assert settings.base_url == "https://wecom.example"


@given(json_objects("msgtype text content voice image file url mixed msg_item quote"))
def test_a_callback_of_any_shape_is_read_or_refused(fields):
    with suppress(ValidationError):
        callback = Callback.model_validate(fields | {"msgid": "m", "from": {"userid": "lin"}})

        assert incoming(callback, SETTINGS, "r").address.sender == "lin"
