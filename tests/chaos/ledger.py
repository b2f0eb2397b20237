"""The rows that the agents of `plug_in.py` write, and the model that drives them."""

import asyncio
import json
import random
import re
import time
from collections import deque

from sqlalchemy import column, table

from gateway.testing.model import ScriptedModel, calls, delta, fails, says

TAG = re.compile(r"(u\d+)n(\d+)")  # a message's whole text: its sender and its number

entries = table("chaos_entries", column("id"), column("user_id"), column("tag"))


class LedgerModel(ScriptedModel):
    """Calls one of `tools`, and then says "TAGS written" or, if it got an error, "TAGS unknown"."""

    def __init__(self, seed=0, tools=("enter",)):
        super().__init__()
        self._tools = tools
        self.requests = deque(maxlen=100)
        self.default = self._answer
        self.mixed = []  # requests that held the words of more than one user
        self.failing_until = 0
        self._random = random.Random(seed)

    async def _answer(self, request):
        if len({user for user, _ in TAG.findall(request.text)}) > 1:
            self.mixed.append(request.question)
        await asyncio.sleep(self._random.uniform(0.02, 0.2))
        if time.monotonic() < self.failing_until:
            return self._random.choice([fails(500), fails(429), _cut_off])
        if not request.tool_names:  # the router asks
            return says("ledger")
        tags = " ".join(found[0] for found in TAG.finditer(request.question))
        last = request["messages"][-1]
        if last["role"] != "tool":
            is_clerk = "enter_and_tell" not in request.tool_names
            name = "enter" if is_clerk else self._random.choice(self._tools)
            handed = {"agent": "clerk", "request": tags}
            return calls(name, **handed if name == "hand_over" else {"tags": tags})
        outcome = "written" if json.loads(last["content"])["success"] else "unknown"
        if request.get("stream") and self._random.random() < 0.2:  # slowly enough to get a card
            start, end = delta(content=tags), delta("stop", content=f" {outcome}")
            return [start, lambda: asyncio.sleep(1.5), end]
        return says(f"{tags} {outcome}")


async def _cut_off(request):
    if request.http.transport:
        request.http.transport.abort()
    raise asyncio.CancelledError
