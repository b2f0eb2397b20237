import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents import Agent, Command
from agents import texts as agent_texts
from agents.history import MAX_CHARS, MAX_TURNS, turns_to_drop
from gateway import texts
from gateway.channels.base import RetryLater, Unreadable
from gateway.messages import as_command
from gateway.testing.channel import fake_channel
from gateway.testing.model import calls, calls_together, delta, fails, says
from tests.support import until
from tools import ToolContext, tool
from tools.store.files import files
from tools.store.notes import Note, Notes
from tools.store.owned import Owned

PNG = b"\x89PNG\r\n\x1a\n" + bytes(30)
SHOWN = Note("shown", str)


class Diary(Owned):
    """A private store."""


@tool(idempotent=True)
async def who(ctx: ToolContext) -> list:
    """Everything that a tool is told."""
    names = [file.name for file in ctx.message.attachments]
    return [ctx.user.id, ctx.session.id, ctx.channel.name, ctx.message.text, names]


@tool
async def show(ctx: ToolContext) -> None:
    """Show a list."""
    await ctx.mine(Notes).put(SHOWN, "群里的列表")


@tool(idempotent=True)
async def private(ctx: ToolContext) -> str:
    """Read what is private."""
    ctx.mine(Diary)
    return f"秘密 {await ctx.mine(Notes).get(SHOWN)}"


async def weather(ctx: ToolContext, city: str) -> str:
    return f"{city}晴"


SHOP = Agent("shop", "订单", ["我的订单到哪了", "退货"], "店员", [who, show, private])
SKY = Agent(
    "sky", "天气", ["明天下雨吗", "气温多少度"], commands=[Command("weather", "查天气", weather)]
)
OPS = Agent(
    "ops", "运维", ["重启服务器"], admins_only=True, commands=[Command("boot", "重启", weather)]
)


@pytest.fixture
async def bot(make_bot):
    return await make_bot(agents=[SHOP, SKY, OPS], admins=["test:boss"])


def questions_in(request):
    return [
        m["content"].split("\n\n<context>")[0] for m in request["messages"] if m["role"] == "user"
    ]


async def test_a_tool_is_told_the_user_session_channel_and_message(bot, model):
    lin = bot.user("lin")
    model.script(calls("who"))

    turn = await lin.say("我的订单到哪了", files={"a.txt": b""})

    session = await lin.session()
    assert turn.result_of("who") == [
        session.user_id,
        session.id,
        "test",
        "我的订单到哪了",
        ["a.txt"],
    ]
    assert len(lin.received) == 1  # nothing for the step that only called a tool


async def test_each_speaker_in_each_chat_has_a_history_of_their_own(bot, model):
    chats = [bot.user("lin"), bot.user("lin", group="g"), bot.user("zhou", group="g")]
    for number, person in enumerate(chats * 2):
        await person.say(str(number))

    assert [questions_in(r) for r in model.requests[3:]] == [["0", "3"], ["1", "4"], ["2", "5"]]
    assert (await chats[0].session()).user_id == (await chats[1].session()).user_id


async def test_reasoning_is_stored_and_replayed_after_a_restart(bot, model):
    model.script(
        calls_together(("who", {}), reasoning_content="先查"),
        says("好", reasoning_content="查到了"),
    )
    await bot.user("lin").say("我的订单到哪了")
    await bot.user("lin").say("/weather 上海")
    await bot.restart()
    await bot.user("lin").say("再问")

    own = [m for m in model.requests[-1]["messages"] if m["role"] == "assistant"]
    assert [message["reasoning_content"] for message in own] == ["先查", "查到了", ""]


async def test_history_is_trimmed_by_whole_turns_and_seldom(bot, model):
    lin = bot.user("lin")
    for number in range(8):
        model.script(calls("who"), says("好"))
        await lin.say(f"{number}" + "长" * 3000, to="shop")

    oldest = [questions_in(request)[0][0] for request in model.requests[::2]]
    assert oldest == ["0", "0", "0", "0", "0", "3", "3", "3"]


@given(st.lists(st.integers(0, 40_000), min_size=1, max_size=60))
def test_what_is_kept_fits_and_includes_the_last_turn(sizes):
    kept = sizes[turns_to_drop(sizes) :]

    assert 1 <= len(kept) <= MAX_TURNS
    assert sum(kept) <= MAX_CHARS or len(kept) == 1


async def test_moderated_text_is_not_retried_and_stays_out_of_later_requests(bot, model):
    lin = bot.user("lin")
    await lin.say("早")
    model.script(calls("who"), fails(400, "Content Exists Risk"))

    assert (await lin.say("敏感", to="shop")).text == agent_texts.MODEL_FAILURES["moderation"]
    await lin.say("算了")
    assert len(model.requests) == 4
    assert questions_in(model.requests[-1]) == ["早", "算了"]


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("/help", ("help", "")),
        (" ／Ｈｅｌｐ　", ("help", "")),
        ("/jobs上海 Java\n后端", ("jobs", "上海 Java\n后端")),
        ("/home/me/a.txt 打不开", None),
        ("/简历", None),
        ("3/4", None),
    ],
)
def test_a_command_is_recognised_as_people_type_it(text, parsed):
    assert as_command(text) == parsed


async def test_an_agent_stays_pinned_until_auto(bot):
    lin = bot.user("lin")
    assert (await lin.say("我的订单到哪了")).row.agent == "shop"
    assert "上一条由 shop" in (await lin.say("/current")).text

    await lin.say("/agent SKY")
    assert (await lin.say("我的订单到哪了")).row.agent == "sky"
    assert "固定使用 sky" in (await lin.say("/current")).text

    await lin.say("/agent auto")
    assert (await lin.say("我的订单到哪了")).row.agent == "shop"


async def test_what_is_for_admins_is_neither_listed_nor_reachable_for_others(bot):
    async def sees(name):
        asked = ("/help", "/agents", "/agent ops", "/boot 北京", "/invite")
        said = [(await bot.user(name).say(text)).text for text in asked]
        shown = ["/boot" in said[0], "ops" in said[1], "已固定" in said[2], "晴" in said[3]]
        return [
            *shown,
            "邀请码" in said[4],
            (await bot.user(name).say("重启服务器")).row.agent == "ops",
        ]

    assert (await sees("lin"), await sees("boss")) == ([False] * 6, [True] * 6)


async def test_reset_clears_the_history_and_an_unknown_command_gets_a_guess(bot, model):
    lin = bot.user("lin")
    await lin.say("早")

    assert "是想用 /reset 吗" in (await lin.say("/rest")).text
    await lin.say("/reset")
    await lin.say("晚")
    assert [questions_in(request) for request in model.requests] == [["早"], ["晚"]]


async def test_the_time_zone_sets_the_models_clock(bot, model):
    lin = bot.user("lin")

    assert "不认识" in (await lin.say("/timezone ../../etc/passwd")).text
    await lin.say("/timezone america/new york")
    await lin.say("几点")
    assert "America/New_York" in model.requests[0].text


async def test_a_private_request_in_a_group_is_answered_in_the_direct_chat(bot, model):
    in_group, direct = bot.user("lin", group="g"), bot.user("lin")
    model.script(calls("show"), says("列表"), calls("private"), calls("private"))
    model.default = lambda request: says(request.results[-1]["data"])
    await in_group.say("退货")

    await in_group.say("我的订单到哪了")
    await in_group.say("/whoami")
    await bot.idle()

    assert in_group.texts == ["列表", texts.MOVED, texts.MOVED]
    assert direct.texts[0] == "秘密 群里的列表"
    assert "test:lin" in direct.texts[1]
    assert not any(message.is_reply for message in direct.received)


async def test_a_streaming_channel_sees_the_answer_grow_and_then_finishes_its_card(make_bot, model):
    bot = await make_bot(agents=[SKY], channels=[fake_channel(streaming=True)])

    async def shown():
        await until(lambda: bot.wire().drafts)

    model.script([delta(content="<think>嗯</think>明天"), shown, delta("stop", content="有雨")])
    turn = await bot.user("lin").say("下雨吗")

    assert bot.wire().drafts[0] == "明天"
    assert [(each.text, each.live) for each in turn.received] == [("明天有雨", {"card": 1})]


async def test_a_card_does_not_overtake_an_answer_that_is_still_unsent(make_bot, model):
    bot = await make_bot(agents=[SKY], channels=[fake_channel(streaming=True)])
    lin, wire, goes = bot.user("lin"), bot.wire(), asyncio.Event()
    wire.faults.append(goes.wait)
    model.script(
        says("一"), [delta(content="二"), lambda: until(lambda: wire.drafts), delta("stop")]
    )
    await lin.send("第一问")
    await lin.send("第二问")
    await until(lambda: len(model.requests) == 2)

    with pytest.raises(TimeoutError):
        await until(lambda: wire.drafts, timeout=0.5)
    goes.set()
    await bot.idle()

    assert (lin.texts, wire.drafts) == (["一", "二"], ["二"])


class TestAttachments:
    async def test_a_file_and_the_sentence_after_it_reach_the_model_together(self, bot, model):
        lin = bot.user("lin")
        await lin.send(files={"../简历.pdf": b"%PDF"})
        await lin.say("看看这个", quote="之前的话")

        (file,) = await bot.rows(files)
        assert (file.name, file.user_id) == ("简历.pdf", (await lin.session()).user_id)
        assert questions_in(model.requests[-1]) == [
            f"[文件] 简历.pdf（file_id={file.id}）",
            "[引用] 之前的话\n\n看看这个",
        ]

    async def test_it_is_downloaded_at_once_while_its_turn_waits(self, bot, gate):
        lin = bot.user("lin")
        await lin.send("慢")
        sent = await lin.send(files={"a.txt": b"a"})

        await until(lambda: bot.rows(files))
        bot.wire().uploads[0] = Unreadable("链接过期")
        gate.set()
        assert "a.txt（file_id=" in (await lin.turn(sent)).text
        assert len(await bot.rows(files)) == 1

    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            (bytes((20 << 20) + 1), "超过了 20 MB"),
            (Unreadable("无法解密"), "无法解密"),
            (RetryLater("reset"), "下载失败"),
        ],
        ids=["too big", "unreadable", "network"],
    )
    async def test_one_that_cannot_be_had_is_named_and_the_text_still_answered(
        self, bot, content, cause, monkeypatch
    ):
        monkeypatch.setattr("gateway.engine.attachments.back_off", lambda _: 0)

        turn = await bot.user("lin").say("看看", files={"a.zip": content})

        assert "a.zip" in turn.text and cause in turn.text and turn.text.endswith("echo 看看")
        assert await bot.rows(files) == []

    async def test_what_cannot_be_understood_is_said_without_a_model_call(self, bot, model):
        lin = bot.user("lin")

        assert (await lin.say(files={"a.png": PNG}, kind="image")).text == texts.NO_VISION
        assert (await lin.say(files={"a.ogg": b"OggS"}, kind="audio")).text == texts.NO_SPEECH
        assert "视频" in (await lin.say(files={"a.mp4": b""}, kind="video")).text
        assert "sticker" in (await lin.say(unsupported="sticker")).text
        assert (await lin.say(" ")).text == texts.EMPTY
        assert model.requests == []

    async def test_pictures_are_read_and_voice_is_heard_by_their_own_models(self, make_bot, model):
        roles = {"chat": model.settings, "speech": model.settings}
        bot = await make_bot(
            agents=[SHOP], models=roles | {"vision": model.settings | {"model": "eye"}}
        )
        model.script(says("海报上的字"), says("好"), calls("who"))

        await bot.user("lin").say("这是啥", files={"a.png": PNG}, kind="image")
        heard = await bot.user("zhou").say(files={"voice": b"OggS..."}, kind="audio")

        seeing, answering = model.requests[:2]
        assert seeing["model"] == "eye" and "data:image/png;base64," in seeing.text
        assert answering.question.endswith("海报上的字\n\n这是啥")
        assert (model.heard, heard.result_of("who")[3]) == (b"OggS...", model.transcript)

    async def test_stop_ends_the_reading_of_a_picture_and_of_those_that_wait(self, make_bot, model):
        bot = await make_bot(
            agents=[SHOP], models=dict.fromkeys(["chat", "vision"], model.settings)
        )
        lin, model.default = bot.user("lin"), lambda _: asyncio.Future()
        sent = [await lin.send(files={"a.png": PNG}, kind="image") for _ in range(2)]
        await until(lambda: model.requests)

        assert (await lin.say("/stop")).text == texts.STOP
        assert [(await lin.turn(each)).row.outcome for each in sent] == ["stopped"] * 2
        assert (len(model.requests), lin.texts) == (1, [texts.STOP])

    async def test_voice_is_not_heard_over_a_quota(self, make_bot, model):
        roles = dict.fromkeys(["chat", "speech"], model.settings)
        bot = await make_bot(agents=[SHOP], models=roles, limits={"messages_per_day": 1})
        await bot.user("lin").say("早")

        turn = await bot.user("lin").say(files={"voice": b"OggS..."}, kind="audio")

        assert agent_texts.MODEL_FAILURES["quota"] in turn.text
        assert not hasattr(model, "heard")
