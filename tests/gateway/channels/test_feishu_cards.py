"""Feishu's streamed cards: an answer is seen exactly once, whatever fails on the way."""

import asyncio

import pytest

from agents import Agent
from gateway.channels import rest, texts
from gateway.channels.feishu import cards
from gateway.engine import delivery, dispatcher
from gateway.testing import until
from gateway.testing.model import delta, says
from tests.fakes.feishu_api import refusing
from tools import Choice, Reply, ToolContext, tool

MAKE = "POST /open-apis/cardkit/v1/cards"
SEND = "POST /open-apis/im/v1/messages"
ANSWER = "one two three"
CALLS = ["make", "send", "update", "finish", "close"]  # of one streamed answer


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(cards, "UPDATE_SECONDS", 0.01)
    monkeypatch.setattr(cards, "HESITATE_SECONDS", 0)
    monkeypatch.setattr(rest, "back_off", lambda _: 0)
    monkeypatch.setattr(delivery, "GRACE_SECONDS", 0)  # so that a stop is as abrupt as a kill
    monkeypatch.setattr(dispatcher, "GRACE_SECONDS", 0)


@pytest.fixture
async def bot(connect, feishu):
    return await connect(feishu)


def slowly(feishu, last=" three", midway=lambda: None):
    """An answer whose each word waits until the one before is seen, or refused."""

    def seen(text):
        return lambda: until(lambda: text in feishu.texts("lin") or feishu.refusals)

    async def pause():
        midway()

    return [
        delta(content="one"),
        seen("one"),
        pause,
        delta(content=" two"),
        seen("one two"),
        delta(content=last),
        delta("stop"),
    ]


async def settled(bot, feishu, containing="three"):
    """What the user is left with."""
    await feishu.answer("lin", containing)
    await bot.idle()
    assert not any(reply.streaming for reply in feishu.replies["lin"])
    return [(reply.kind, reply.text) for reply in feishu.replies["lin"]]


async def test_a_slow_answer_grows_in_one_card(bot, feishu, model):
    model.script(slowly(feishu))

    await feishu.say("lin", "count")

    assert await settled(bot, feishu) == [("interactive", ANSWER)]
    assert feishu.refusals == []


async def test_an_answer_that_ends_soon_after_it_begins_gets_no_card(
    bot, feishu, model, monkeypatch
):
    monkeypatch.setattr(cards, "HESITATE_SECONDS", 60)
    model.script(
        [delta(content="one"), lambda: asyncio.sleep(0.05), delta("stop", content=" three")]
    )

    await feishu.say("lin", "count")

    assert await settled(bot, feishu) == [("post", "one three")]
    assert feishu.cards == {}


async def test_streaming_can_be_turned_off(connect, feishu, model):
    bot = await connect(feishu, channel={"streaming": False})

    await feishu.say("lin", "three")

    assert await settled(bot, feishu) == [("post", "echo three")]
    assert not model.requests[0].get("stream")


async def test_six_tables_and_a_picture_still_fit_a_card(bot, feishu, model):
    tables = "".join(f"\n\n| 公司 |\n|---|\n| 第{n}家 |" for n in range(6))
    model.script(slowly(feishu, f"{tables}\n\n![海报](https://example.com/a.jpg)"))

    await feishu.say("lin", "count")

    ((kind, text),) = await settled(bot, feishu, "海报")
    assert kind == "interactive"
    assert all(f"第{n}家" in text for n in range(6))
    assert text.endswith("\n[海报](https://example.com/a.jpg)")


async def test_what_does_not_fit_the_card_follows_it(bot, feishu, model):
    model.script(slowly(feishu, "\n\n" + "很长。" * 4000 + "three"))

    await feishu.say("lin", "count")

    shown = await settled(bot, feishu)
    assert [kind for kind, _ in shown] == ["interactive", "post"]
    assert "".join(text for _, text in shown).count("很长。") == 4000


async def test_after_ten_minutes_updates_stop_and_the_answer_is_a_new_message(bot, feishu, model):
    model.script(slowly(feishu, midway=lambda: setattr(feishu, "streams_expired", True)))

    await feishu.say("lin", "count")

    assert await settled(bot, feishu) == [("interactive", texts.ANSWER_BELOW), ("post", ANSWER)]
    assert feishu.refusals == [200850]


async def test_without_the_permission_for_cards_the_answer_is_a_message(bot, feishu, model):
    feishu.intercept(MAKE, refusing(99991672))
    tried = [delta(content="one two"), lambda: until(lambda: feishu.calls[MAKE])]
    model.script([*tried, delta("stop", content=" three")])

    await feishu.say("lin", "count")

    assert await settled(bot, feishu) == [("post", ANSWER)]


@pytest.mark.parametrize(("fault", "times"), [(refusing(230099), 1), (500, 3)])
async def test_a_card_that_was_given_up_is_not_finished_by_a_retry(
    bot, feishu, model, fault, times
):
    async def failing(request, handler):
        if "/elements/" in request.path:
            feishu.intercept("PUT /open-apis/cardkit", fault, times)
            feishu.intercept(SEND, lose_the_answer)
        return await handler(request)

    async def lose_the_answer(request, handler):
        await handler(request)
        return await refusing(1, 500)()

    feishu.intercept("/elements/", failing)
    model.script(slowly(feishu))

    await feishu.say("lin", "count")

    assert await settled(bot, feishu) == [("interactive", texts.ANSWER_BELOW), ("post", ANSWER)]
    assert feishu.calls[SEND] == 3


@pytest.mark.parametrize("arrived", [False, True], ids=["before", "after"])
@pytest.mark.parametrize(
    ("call", "again"),
    [
        ("make", "slow"),
        ("send", "slow"),
        ("send", "quick"),
        ("update", "slow"),
        ("finish", ""),
        ("close", ""),
    ],
)
async def test_a_stop_at_any_call_leaves_the_answer_once(bot, feishu, model, call, arrived, again):
    """`again` is how the model answers after the restart."""
    await until(lambda: feishu.sockets)
    reached, earlier = asyncio.Event(), CALLS.index(call)

    async def hang(request, handler):
        if arrived:
            await handler(request)
        reached.set()
        await asyncio.Event().wait()

    feishu.intercept("/open-apis/", lambda request, handler: handler(request), times=earlier)
    feishu.intercept("/open-apis/", hang)
    forever = [*slowly(feishu)[: 1 if earlier < 2 else 4], asyncio.Event().wait]
    slow = [delta(content="one two"), lambda: asyncio.sleep(0.05), delta("stop", content=" three")]
    model.script(forever if again else slowly(feishu), slow if again == "slow" else says(ANSWER))

    await feishu.say("lin", "count")
    await until(reached.is_set)
    await bot.restart()

    assert [text for _, text in await settled(bot, feishu)] == [ANSWER]


async def test_a_card_that_is_too_old_after_a_stop_points_to_the_answer(
    bot, feishu, model, monkeypatch
):
    model.script([delta(content="one"), asyncio.Event().wait], says(ANSWER))
    await feishu.say("lin", "count")
    await until(lambda: feishu.texts("lin"))

    await bot.stop()
    monkeypatch.setattr(cards, "LIFE_SECONDS", 0)
    await bot.start()

    assert await settled(bot, feishu) == [("interactive", texts.ANSWER_BELOW), ("post", ANSWER)]


async def test_a_streamed_answer_ends_with_its_buttons(connect, feishu, model):
    @tool
    async def offer(ctx: ToolContext) -> Reply:
        """Offer more."""
        return Reply("three", [Choice("更多")])

    bot = await connect(feishu, agents=[Agent("clerk", tools=[offer])])
    call = {"index": 0, "id": "c", "function": {"name": "offer", "arguments": "{}"}}
    model.script([*slowly(feishu)[:2], delta("tool_calls", tool_calls=[call])])

    await feishu.say("lin", "count")

    assert await settled(bot, feishu) == [("interactive", "one\n\nthree")]
    assert list(feishu.replies["lin"][0].buttons) == ["更多"]


async def test_a_stopped_answer_keeps_what_was_shown(bot, feishu, model):
    model.script([delta(content="one"), asyncio.Event().wait])
    await feishu.say("lin", "count")
    await until(lambda: feishu.texts("lin") == ["one"])

    await feishu.say("lin", "/stop")

    assert (await settled(bot, feishu, "已停止"))[0] == ("interactive", "one\n\n（已停止）")


async def test_a_card_whose_end_fails_the_audit_is_closed_and_explained(bot, feishu, model):
    feishu.forbidden = "three"
    model.script(slowly(feishu))

    await feishu.say("lin", "count")

    shown = await settled(bot, feishu, "审核")
    assert [text for _, text in shown] == [texts.ANSWER_BELOW, texts.CONTENT_REFUSED]
