"""A small shop with two agents, for the tests of replies, choices, confirmation and hand-over."""

from agents import Agent, Command
from tools import Choice, Reply, ToolContext, ToolError, tool


class Shop:
    def __init__(self):
        self.prices = {1: 10, 2: 20}
        self.refunded = []  # (user's name, order)
        self.pause = None  # awaited between a refund and its result

    @tool(idempotent=True)
    async def status(self, number: int) -> Reply:
        """Look up."""
        if number not in self.prices:
            raise ToolError("没有这个订单")
        refund = Choice(f"退货{number}", f"/refund {number}")
        return Reply(f"订单 {number}：已发货", [refund], note="快递 SF", data={"number": number})

    @tool(idempotent=True)
    async def find(self, words: str) -> Reply:
        """Search."""
        return Reply(f"找到 {words}", key="search")

    @tool(idempotent=True)
    async def price(self, number: int) -> int:
        """A plain result."""
        return self.prices[number]

    @tool
    async def refund(self, ctx: ToolContext, number: int) -> Reply:
        """Asks first."""
        ctx.confirm(f"退回订单 {number}，共 {self.prices[number]} 元？")
        self.refunded.append((ctx.user.name, number))
        if self.pause:
            await self.pause()
        return Reply(f"已退回订单 {number}")

    async def _refund_command(self, ctx, number):
        return await self.refund(ctx, int(number))

    def agent(self, name="shop", **fields):
        command = Command("refund", "退货", self._refund_command)
        return Agent(name, "订单", tools=[self], commands=[command], **fields)


@tool
async def note_down(text: str) -> Reply:
    """Write."""
    return Reply(f"记下了：{text}")


NOTES = Agent("notes", "记事", tools=[note_down])


def saying(words, step):
    """A step of calls with words beside them."""
    return step | {"message": step["message"] | {"content": words}}


def choices_in(turn):
    return {choice.label: choice.sends for each in turn.received for choice in each.choices}
