import os

import pytest

from agents.models.settings import ModelSettings
from gateway.packs.roster import load_agents
from tests.fakes.channel import fake_channel
from tests.fakes.model import calls, says
from tests.program import CHECKOUT, run_jobgate

EXAMPLES = CHECKOUT / "examples"


async def test_the_order_bot_answers_from_its_tool(tmp_path, model):
    model.script(calls("order_status", order_id="1001"), lambda r: says(str(r.results)))
    env = {"MODEL_URL": model.settings["base_url"], "MODEL_KEY": "key"}
    env["DATABASE"] = f"sqlite:///{tmp_path}/orders.db"
    config = EXAMPLES / "order_bot.yaml"

    chat = await run_jobgate("chat", "--config", config, cwd=tmp_path, stdin="1001?\n", env=env)

    assert (chat.code, chat.err) == (0, "")
    assert "{'success': True, 'data': {'item': 'keyboard', 'status': 'shipped'}}" in chat.out
    assert [request.tool_names for request in model.requests] == [["order_status"]] * 2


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
