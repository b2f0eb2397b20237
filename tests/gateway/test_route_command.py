import asyncio
import json

import pytest
import yaml
from click.testing import CliRunner

from agents import Agent
from gateway.cli import main
from gateway.testing.model import says

orders = Agent("orders", "订单查询", ["我的订单到哪了"])
weather = Agent("weather", "天气预报", ["明天会下雨吗"])
payroll = Agent("payroll", "工资单", ["导出全员工资单"], admins_only=True)


@pytest.fixture
def route(tmp_path):
    async def run(lines, *options, **settings):
        config = tmp_path / "channels.yaml"
        config.write_text(yaml.safe_dump({"agents": [__name__], **settings}))
        arguments = ["route", "--config", str(config), *options]
        return await asyncio.to_thread(CliRunner().invoke, main, arguments, input=lines)

    return run


def printed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


async def test_each_line_gets_a_decision(route):
    lines = '\ufeff{"text": "订单到哪了"}\r\n\r\n{"text": "好的", "previous": "weather", "id": 7}'

    result = await route(lines, "--json")

    assert result.exit_code == 0
    assert printed(result) == [
        {"agent": "orders", "by": "local"},
        {"agent": "weather", "by": "local"},
    ]


async def test_the_configured_model_is_asked_when_unsure(route, model):
    model.script(says("weather"))

    result = await route('{"text": "鲸鱼"}', "--json", models={"router": model.settings})

    assert printed(result) == [{"agent": "weather", "by": "model"}]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("订单", "Invalid JSON"),
        ("[1]", "object"),
        ('{"message": "x"}', "text: Field required"),
        ('{"text": "x", "previous": 3}', "previous"),
    ],
)
async def test_a_bad_line_is_named_and_the_rest_are_routed(route, bad, cause):
    result = await route(f'\n{bad}\n{{"text": "订单到哪了"}}', "--json")

    mistake, decision = printed(result)
    assert result.exit_code == 1
    assert mistake["error"].startswith("line 2: ")
    assert cause in mistake["error"]
    assert mistake["error"] in result.stderr
    assert decision["agent"] == "orders"


async def test_an_unknown_previous_agent_is_pointed_out(route):
    result = await route('{"text": "订单到哪了", "previous": "wether"}', "--json")

    assert printed(result) == [{"agent": "orders", "by": "local"}]
    assert "no agent is named wether" in result.stderr


async def test_bare_messages_are_one_conversation(route):
    result = await route("明天会下雨吗\n好的\n")

    assert result.stdout.splitlines()[1].split()[:3] == ["weather", "local", "好的"]
    assert "after weather" in result.stdout


async def test_an_agent_for_admins_needs_the_flag(route):
    assert not (await route("导出全员工资单")).stdout.startswith("payroll")
    assert (await route("导出全员工资单", "--admin")).stdout.startswith("payroll")
