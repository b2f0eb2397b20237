"""A shop's support bot. Run it with: jobgate chat --config examples/order_bot.yaml"""

from dataclasses import dataclass
from typing import Annotated

from agents import Agent, Command
from tools import Choice, Reply, ToolContext, ToolError, tool

Number = Annotated[int, "The order's number"]


@dataclass
class Order:
    item: str
    status: str


ORDERS = {1001: Order("keyboard", "shipped"), 1002: Order("desk lamp", "being packed")}


def find(order_id: int) -> Order:
    if order_id not in ORDERS:
        raise ToolError(f"There is no order {order_id}. Please check the number.")
    return ORDERS[order_id]


@tool(idempotent=True, timeout=3)
async def order_status(order_id: Number) -> Reply:
    """Look up an order. Use it whenever the user asks where an order is."""
    order = find(order_id)
    text = f"Order {order_id}, {order.item}: {order.status}."
    return Reply(text, choices=[Choice("Refund", sends=f"/refund {order_id}")])


@tool
async def refund(ctx: ToolContext, order_id: Number) -> Reply:
    """Refund an order. The user is asked to confirm."""
    order = find(order_id)
    if order.status == "refunded":
        return Reply(f"Order {order_id} was refunded already.")
    ctx.confirm(f"Refund order {order_id}, {order.item}?")
    order.status = "refunded"
    return Reply(f"Order {order_id} is refunded.")


async def refund_command(ctx: ToolContext, argument: str) -> Reply:
    if not argument.isdecimal():
        raise ToolError("Send /refund and the order's number.")
    return await refund(ctx, int(argument))


support = Agent(
    name="support",
    purpose="Where an order is, and refunds",
    examples=["where is my order", "我的订单到哪了"],
    instructions="You answer a shop's customers. Look an order up before you speak of it.",
    tools=[order_status, refund],
    commands=[Command("refund", "Refund an order", refund_command, argument="NUMBER")],
)
