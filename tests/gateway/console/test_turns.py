import asyncio
import re

import pytest
from sqlalchemy import event

from agents import Agent
from gateway.channels.base import RetryLater, Undeliverable, WindowClosed
from gateway.console import turn_search
from gateway.console.turn_search import OUTCOMES, Search, find_turns
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.people.identity import update_user
from gateway.testing import until
from gateway.testing.model import calls, fails, says
from tests.console import MARKUP
from tools import ToolError, tool


@tool
async def look_up(what: str) -> str:
    """Look something up."""
    raise ToolError(f"no {what}")


CLERK = Agent(name="clerk", tools=[look_up])


@pytest.fixture
async def bot(make_bot):
    return await make_bot(agents=[CLERK])


async def newest(operator):
    listing = await operator.get("/turns")
    return await operator.get(listing.select("td.main a")[0]["href"])


async def found(operator, **search):
    return (await operator.get("/turns", **search)).texts("td.main")


async def test_the_timeline_has_every_step_and_every_attempt(bot, operator, model):
    model.script(calls("look_up", what=MARKUP), says("没有找到"))
    bot.wire().faults.append(RetryLater("HTTP 502"))
    await bot.user("lin").say(MARKUP, sender_name=MARKUP)

    page = await newest(operator)

    assert page.texts(".timeline b") == [
        "Received on test",
        "Routed to clerk",
        "Asked the model (fake)",
        "Ran look_up",
        "Asked the model (fake)",
        "Reply ready",
        "Could not be sent on test",
        "Accepted by test",
    ]
    assert all(fact in page.text for fact in ("the only agent", "no <img", "HTTP 502", MARKUP))
    assert page.texts("#verdict h2") == ["Delivered"]
    assert page.select("main img, main script") == []


async def test_escaped_arguments_are_shown_as_words_even_with_half_an_emoji(bot, operator, model):
    model.script(calls("look_up", what="上海\ud83d"), says("没有"))
    await bot.user("lin").say("a")

    assert "上海" in (await newest(operator)).texts("summary code")[0]


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [(WindowClosed("shut"), "Held"), (Undeliverable("shut", cause="recipient"), "Not delivered")],
)
async def test_a_reply_that_did_not_arrive_can_be_sent_again_once(bot, operator, fault, verdict):
    lin = bot.user("lin")
    bot.wire().faults.append(fault)
    await lin.say("hello")
    page, waiting = await newest(operator), await operator.get("/turns/undelivered", user="lin")
    assert page.texts("#verdict h2") == waiting.texts("td .badge") == [verdict]
    assert "Reason given: shut" in page.text
    assert await found(operator, outcome="undelivered") == ["hello"]

    await operator.press(page, "Send again")
    await bot.idle()

    assert "already sent" in (await operator.press(waiting, "Send again")).text
    assert len(lin.texts) == 1
    assert (await newest(operator)).texts("#verdict h2") == ["Delivered"]


@pytest.mark.parametrize(
    ("settings", "steps", "texts", "verdict"),
    [
        ({"models": {}}, [], ["a"], "No model"),
        ({}, [fails(401)], ["a"], "The model failed"),
        ({"limits": {"messages_per_day": 1}}, [], ["a", "b"], "Over quota"),
        ({"limits": {"messages_per_minute": 1}}, [], ["a", "b"], "Too many messages"),
        ({"limits": {"steps": 1}}, [calls("look_up", what="a")] * 2, ["a"], "Not finished"),
        ({"access": "invite"}, [], ["a"], "No access"),
        ({"access": "allowlist"}, [], ["a"], "No access"),
        ({}, [], ["a" * 20_001], "Too large"),
    ],
)
async def test_each_mishap_is_named(make_bot, visitor, model, settings, steps, texts, verdict):
    bot = await make_bot(agents=[CLERK], **settings)
    model.script(*steps)
    for text in texts:
        await bot.user("lin").say(text)

    page = await newest(await visitor(bot).log_in())

    assert page.texts("#verdict h2") == [verdict]


async def test_what_is_still_under_way_is_told_apart(bot, operator, model):
    model.script(says("a"), lambda _: asyncio.Event().wait())
    bot.wire().faults.append(RetryLater("busy", after=60))
    blocked = await bot.user("zhou").session()
    await bot.database.write(lambda c: update_user(c, blocked.user_id, blocked=True))
    await bot.user("zhou").say("z")
    for text in "abc":
        await bot.user("lin").send(text)
    await until(lambda: len(model.requests) == 2)
    await until(lambda: bot.rows(outbox, outbox.c.reason == "busy"))

    verdicts = (await operator.get("/turns")).texts("td .badge")

    assert verdicts == ["Waiting its turn", "Being answered", "Trying again", "User blocked"]
    assert await found(operator, outcome="unfinished") == ["c", "b"]
    await bot.user("lin").send("/stop")


async def test_turns_are_found_by_user_text_outcome_and_time(bot, operator, model):
    model.script(says("有三个"), fails(401), says("好"))
    await bot.user("ou_1").say("上海 Java", sender_name="林晓")
    await bot.user("ou_1").say("100%")
    await bot.user("ou_2").say("北京", sender_name="周")
    hourly = inbox.update().values(received_at=1_800_000_030 + inbox.c.id * 3600)  # from 17:00:30
    await bot.database.write(lambda connection: connection.execute(hourly))

    assert await found(operator, user="林") == ["100%", "上海 Java"]
    assert await found(operator, user="OU_2") == ["北京"]
    assert await found(operator, text="java") == ["上海 Java"]
    assert await found(operator, text="三个") == ["上海 Java"]
    assert await found(operator, text="%") == ["100%"]
    assert await found(operator, outcome="failed") == ["100%"]
    assert await found(operator, since="2027-01-15T18:00", until="2027-01-15T18:00") == ["100%"]
    assert "never reached the gateway" in (await operator.get("/turns", since="2030-01-01")).text
    assert "2026-10-09 14:30" in (await operator.get("/turns", since="昨天")).text


@pytest.mark.parametrize(("text", "count"), [("", 130), ("7", 22)])
async def test_paging_reaches_every_match_once(bot, operator, monkeypatch, text, count):
    monkeypatch.setattr(turn_search, "TURNS_READ", 16)
    origin = {"kind": "message", "channel": "test", "user_id": "u", "session_id": "s"}
    rows = [
        {"key": str(n), "payload": {"text": str(n), "media": []}, "received_at": n, **origin}
        for n in range(130)
    ]
    await bot.database.write(lambda c: c.execute(inbox.insert().values(outcome="answered"), rows))

    seen, links = [], [{"href": f"/turns?text={text}"}]
    while links:
        page = await operator.get(links[0]["href"])
        seen += page.texts("td.main")
        links = [link for link in page.select(".pager a") if link.text == "Older"]

    assert seen == [str(n) for n in reversed(range(130)) if text in str(n)]
    assert len(seen) == count


@pytest.mark.parametrize(
    "search", [Search(user="lin"), Search(since=1), *(Search(outcome=o) for o in OUTCOMES[1:])]
)
@pytest.mark.sqlite
async def test_a_rare_match_is_not_looked_for_in_every_row(database, search):
    def plans(connection):
        ran = []
        event.listen(connection, "before_cursor_execute", lambda *call: ran.append(call[2:4]))
        find_turns(connection, search)
        explain = connection.exec_driver_sql
        return [
            row[3] for sql, values in ran[:] for row in explain(f"EXPLAIN QUERY PLAN {sql}", values)
        ]

    steps = await database.read(plans)

    assert any("inbox" in step for step in steps)
    assert not any(re.fullmatch(r"SCAN (in|out)box", step) for step in steps)


async def test_a_forgotten_turn_shows_nothing_of_what_was_said(bot, operator):
    lin = bot.user("lin")
    first = await lin.say("秘密")
    await lin.say(re.search(r"/forget \w+", (await lin.say("/forget")).text)[0])

    for path in ("/turns", f"/turns/{first.row.id}"):
        page = await operator.get(path)
        assert "not kept" in page.text
        assert "秘密" not in page.text
