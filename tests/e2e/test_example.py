import os
import re

import pytest

from agents.models.settings import ModelSettings
from gateway.packs.loading import load_agents
from gateway.testing.channel import fake_channel
from gateway.testing.model import calls
from tests.program import CHECKOUT, run_jobgate

EXAMPLES = CHECKOUT / "examples"


async def test_the_order_bot_replies_and_refunds_after_a_yes_with_one_model_call(tmp_path, model):
    model.script(calls("order_status", order_id="1001"))
    env = {"MODEL_URL": model.settings["base_url"], "MODEL_KEY": "key"}
    env["DATABASE"] = f"sqlite:///{tmp_path}/orders.db"
    config = EXAMPLES / "order_bot.yaml"

    lines = "1001?\nRefund\nyes\n/refund 1001\n"

    chat = await run_jobgate("chat", "--config", config, cwd=tmp_path, stdin=lines, env=env)

    assert (chat.code, chat.err) == (0, "")
    assert re.search(
        r"keyboard: shipped.*Refund.*keyboard\?.*is refunded.*refunded already", chat.out, re.S
    )
    assert [request.tool_names for request in model.requests] == [["order_status", "refund"]]


@pytest.mark.skipif("REAL_MODEL_URL" not in os.environ, reason="opt in with REAL_MODEL_URL")
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("streaming", [False, True])
async def test_a_real_model_calls_the_tool_and_answers_from_it(make_bot, monkeypatch, streaming):
    monkeypatch.syspath_prepend(EXAMPLES)
    chat = ModelSettings(
        base_url=os.environ["REAL_MODEL_URL"],
        api_key=os.environ.get("REAL_MODEL_KEY"),
        model=os.environ.get("REAL_MODEL_NAME"),
        provider=os.environ.get("REAL_MODEL_PROVIDER"),
        timeout=600,
    )
    bot = await make_bot(
        agents=load_agents(["order_bot"]),
        channels=[fake_channel(streaming=streaming)],
        models={"chat": chat},
        limits={"turn_timeout": 800},
    )
    lin = bot.user("lin")

    for number, status in ((1001, "shipped"), (1002, "packed")):
        turn = await lin.turn(await lin.send(f"Where is order {number}?"), timeout=800)
        steps = [step for step in turn.row.trace if step["kind"] == "tool"]
        assert turn.row.outcome == "answered", turn.row.problem
        assert any(status in step["detail"] for step in steps), turn.text
        assert status in turn.text.lower()
