"""The agent."""

from datetime import timedelta

from agents import Agent, Command
from library_pack.loans import LibrarySettings, Loans, loans
from tools import Reply, ToolContext, timers, tool


@tool
async def borrow(ctx: ToolContext, title: str) -> Reply:
    """Lend the user a book."""
    due = ctx.now() + timedelta(days=ctx.shared(LibrarySettings).loan_days)

    def lend(rows):  # one transaction, so there is no loan without its reminder
        rows.insert(loans, title=title, due_at=due.timestamp())
        timers.schedule(rows, ctx.session.id, recall_book, {"title": title}, at=due)

    await ctx.mine(Loans).write(lend)
    return Reply(f"{title} is yours until {due:%Y-%m-%d}.")


async def recall_book(ctx: ToolContext, title: str) -> str:
    return f"{title} is due today."


async def show(ctx: ToolContext, argument: str) -> str:
    mine = await ctx.mine(Loans).read(lambda rows: rows.select(loans))
    return ", ".join(loan.title for loan in mine) or "You have no books."


librarian = Agent(
    name="librarian",
    purpose="Lends books",
    examples=["I'd like to borrow Dune", "我想借一本书"],
    instructions="You work at a library's desk.",
    tools=[borrow],
    actions=[recall_book],
    commands=[Command("loans", "Show my books", show)],
)
