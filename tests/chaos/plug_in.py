"""The agents under test. Their tools are not idempotent, so a repeat would show.

Only the nodes import it: in the tests' own process its table would join the gateway's.
"""

import asyncio

from sqlalchemy import Column, Text

from agents import Agent
from tools import Choice, Owned, Reply, ToolContext, owned_table, tool

entries = owned_table("chaos_entries", Column("tag", Text, nullable=False))


class Ledger(Owned):
    async def add(self, tags):
        await self.write(lambda rows: [rows.insert(entries, tag=tag) for tag in tags.split()])


@tool
async def enter(ctx: ToolContext, tags: str) -> str:
    """Add lines to the user's ledger."""
    await ctx.mine(Ledger).add(tags)
    await asyncio.sleep(0.05)  # so that faults fall between the write and its result
    return "entered"


@tool
async def enter_and_tell(ctx: ToolContext, tags: str) -> Reply:
    """The same, with a receipt."""
    await enter(ctx, tags)
    return Reply(f"{tags} written", [Choice("help", "/help")])


@tool
async def enter_after_a_yes(ctx: ToolContext, tags: str) -> Reply:
    """The same, once the user agrees."""
    ctx.confirm(f"{tags} asked")
    return await enter_and_tell(ctx, tags)


async def name_the_message(ctx: ToolContext) -> str:
    """Makes an apology say what it is for."""
    return " ".join([*ctx.message.text.split(), "apology"])


ledger = Agent("ledger", tools=[enter, enter_and_tell, enter_after_a_yes], offline=name_the_message)
clerk = Agent("clerk", tools=[enter], offline=name_the_message)
