from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gateway.console.charts import stacked
from gateway.engine.inbox import inbox
from gateway.people.usage import usage
from gateway.testing import calls, fails, says
from gateway.testing.contract.clerk import clerk
from tools.store.owned import Rows
from tools.store.timers import schedule


async def test_figures_add_up_by_day_and_by_agent(bot, operator):
    today = datetime.now(bot.config.timezone).date()
    spent = {"prompt_tokens": 900, "cached_tokens": 500, "output_tokens": 100, "cost": 0.25}
    rows = [
        {"day": today - timedelta(back), "session_id": user, "user_id": user, "agent": agent}
        | {"messages": count, "answered": count, "failures": failed, "seconds": seconds, **spent}
        for back, user, agent, count, failed, seconds in [
            (0, "lin", "jobs", 3, 1, 3),
            (0, "lin", "chat", 1, 0, 9),
            (6, "zhou", "jobs", 4, 0, 4),
            (6, "only a digest", "jobs", 0, 0, 0),
            (7, "wang", "jobs", 100, 0, 100),
        ]
    ]
    await bot.database.write(lambda connection: connection.execute(usage.insert(), rows))

    week, month = await operator.get("/overview"), await operator.get("/overview", days=30)

    assert week.texts("figcaption b") == ["8", "2", "2.0 s", "1", "4,000", "1"]
    assert week.texts("tbody tr")[:2] == [
        "chat 1 1 9.0 s 0 1,000 0.25",
        "jobs 7 2 1.0 s 1 3,000 0.75",
    ]
    assert week.texts("#messages rect") == [
        f"{today - timedelta(6)} · jobs · 4",
        f"{today} · chat · 1",
        f"{today} · jobs · 3",
    ]
    assert week.texts("#users rect")[-1] == f"{today} · All agents · 1"
    assert month.texts("#messages b") == ["108"]


async def test_each_figure_of_a_known_day(make_bot, visitor, model, gate):
    async def broken(ctx):
        raise RuntimeError

    agent = replace(clerk, actions=[broken])
    bot = await make_bot(agents=[agent], limits={"merge_seconds": 3, "messages_per_day": 2})
    lin, zhou = bot.user("lin"), bot.user("zhou")
    await lin.send("慢")  # a burst of two messages, with one answer
    await gate.reached()
    await lin.send("上海")
    await gate.reached(2)
    gate.set()
    await bot.idle()
    await lin.say("x" * 20_001)  # refused as it comes
    await lin.say("/help")
    model.script(fails(400))
    await lin.say("a failure")
    model.default = lambda request: says("secret") if request.results else calls("confide")
    await bot.user("zhou", group="team").say("moved to a direct chat, which is one message")
    await bot.idle()
    await zhou.say("second")
    await zhou.say("over the quota, which is no failure")
    session = await bot.user("only a timer").session()
    await bot.database.write(lambda c: schedule(Rows(c, session.user_id), session.id, broken, {}))
    await bot.idle()

    page = await (await visitor(bot).log_in()).get("/overview")

    messages, people, latency, failures, tokens, cost = page.texts("figcaption b")
    turns = await bot.rows(inbox, inbox.c.kind == "message", inbox.c.outcome != "moved")
    steps = [step for row in await bot.rows(inbox) for step in row.trace or []]
    used = sum(s["usage"]["prompt"] + s["usage"]["completion"] for s in steps if s.get("usage"))
    assert (messages, people, failures, tokens, cost) == ("8", "2", "2", f"{used:,}", "0")
    waited = sum(row.finished_at - row.received_at for row in turns) / 8
    assert float(latency.removesuffix(" s")) == pytest.approx(waited, abs=0.1)


VALUES = st.lists(st.just(0) | st.floats(1e-6, 1e12), min_size=3, max_size=3)


@given(VALUES, VALUES)
def test_bars_fit_the_chart_and_are_to_scale(first, second):
    chart = stacked([date(2026, 1, day) for day in (1, 2, 3)], {"a": first, "b": second})

    assert len(chart.bars) == sum(map(bool, first + second))
    for bar in chart.bars:
        assert bar.y >= -1e-9
        assert bar.x + bar.width <= 100
        assert bar.height / 100 * chart.top == pytest.approx(bar.value)
