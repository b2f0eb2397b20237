"""Two people in a group send, tap and say yes in any order, while the gateway crashes."""

import asyncio
import random

import pytest

from agents import Agent, Command
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.testing.model import calls, says
from tests.gateway.crashing import crash
from tools import Reply, ToolContext, tool

MOVES = 40


def pay_the_last_bill(request):
    bills = [line for line in request.question.split() if line.startswith("bill")]
    is_first = request["messages"][-1]["role"] == "user"
    return calls("pay", bill=bills[-1]) if bills and is_first else says("ok")


async def questions_in(bot, people):
    """The owner, the bill and the yes of each that has been queued for sending, oldest first."""
    owners = {each.address.session_id: each.address.sender for each in people}
    rows = await bot.rows(outbox, outbox.c.choices.is_not(None))
    return [(owners[r.session_id], r.text.rstrip("？"), r.choices[0]["sends"]) for r in rows]


async def play(bot, rng, first):
    """Returns the owner and the bill of each question that its owner may have said yes to."""
    people, agreed = [bot.user(name, group="g") for name in ("lin", "zhou")], set()
    for number in range(first, first + MOVES):
        person, move = rng.choice(people), rng.random()
        name = person.address.sender
        if move < 0.35:
            await person.send(rng.choice(["", "/pay "]) + f"bill{number}", sender_name=name)
        elif move < 0.6 and (asked := await questions_in(bot, people)):
            owner, bill, yes = rng.choice(asked[-3:])
            agreed |= {(owner, bill)} if owner == name else set()
            await person.send(yes, tapped=True, sender_name=name)
        elif move < 0.85:
            await person.send("确认", sender_name=name)
            theirs = [each[:2] for each in await questions_in(bot, people) if each[0] == name]
            agreed |= set(theirs[-2:])  # a newer one may have been queued just after the yes
        elif move < 0.93:
            await person.send(rng.choice(["取消", "随便说说"]), sender_name=name)
        else:
            await crash(bot)
        if rng.random() < 0.6:
            await bot.idle()
    await bot.idle()
    return agreed


@pytest.mark.parametrize("seed", range(5))
async def test_no_call_runs_twice_or_without_a_yes_and_no_message_goes_unanswered(
    make_bot, model, no_grace, seed
):
    ran = []

    @tool
    async def pay(ctx: ToolContext, bill: str) -> Reply:
        """Pay."""
        ctx.confirm(f"{bill}？")
        ran.append((ctx.user.name, bill))
        await asyncio.sleep(0.005)  # so that a crash can fall between the deed and its record
        return Reply("paid")

    model.default = pay_the_last_bill
    agent = Agent("a", tools=[pay], commands=[Command("pay", "", pay)])
    bot = await make_bot(agents=[agent], limits={"merge_seconds": 0.01})

    rng, agreed = random.Random(seed), set()
    for first in range(0, 400, MOVES):
        agreed |= await play(bot, rng, first)
        if len(ran) >= 2:
            break

    assert ran and len(ran) == len(set(ran)) and set(ran) <= agreed
    answered = {row.turn_id for row in await bot.rows(outbox, outbox.c.status == "sent")}
    for row in await bot.rows(inbox):
        merged = [int(step["name"]) for step in row.trace if step["kind"] == "merged"]
        assert {row.id, *merged} & answered
