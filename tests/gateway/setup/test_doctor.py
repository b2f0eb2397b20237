import json

import psycopg
import pytest
from aiohttp.test_utils import unused_port

from gateway.doctor import examination
from gateway.testing import calls, fails, says
from tests.fakes import mcp_server
from tests.fakes.dingtalk import FakeDingTalk
from tests.fakes.feishu import FakeFeishu
from tests.fakes.wecom import FakeWeCom
from tests.program import run_jobgate


@pytest.fixture
def examine(tmp_path, monkeypatch):
    monkeypatch.setattr(examination, "find_spec", lambda _: None)

    async def run(**config):
        (tmp_path / "c.yaml").write_text(json.dumps(config))
        return {
            finding.check: finding async for finding in examination.examine(tmp_path / "c.yaml")
        }

    return run


async def test_a_sound_installation_passes_every_check(tmp_path, model, chromium):
    model.default = lambda r: (
        calls("multiply", a=1, b=2) if r.tool_names and not r.results else says("好")
    )
    async with FakeFeishu() as feishu, FakeDingTalk() as dingtalk:
        config = {
            "models": dict.fromkeys(
                ("chat", "fallback", "router", "vision", "speech"), model.settings
            ),
            "channels": [feishu.settings, dingtalk.settings, {"type": "feishu", "name": "unset"}],
            "mcp_servers": [{"name": "fake", "command": mcp_server.COMMAND}],
        }
        (tmp_path / "channels.yaml").write_text(json.dumps(config))

        done = await run_jobgate("doctor", "--json", cwd=tmp_path)

    statuses = {finding["check"]: finding["status"] for finding in json.loads(done.out)}
    assert statuses.pop("channel unset") == "off"
    assert (done.code, len(statuses), set(statuses.values())) == (0, 11, {"ok"}), done.out
    assert feishu.connections == dingtalk.connections == 0  # it takes nobody's messages


async def test_any_failure_makes_it_exit_non_zero_without_a_traceback(tmp_path):
    (tmp_path / "channels.yaml").write_text("acess: open")

    done = await run_jobgate("doctor", cwd=tmp_path)

    assert (done.code, done.err) == (1, "")
    assert (
        done.out
        == "failed configuration: channels.yaml:1: acess: unknown key; did you mean access?\n"
    )


@pytest.mark.parametrize(
    ("answer", "fix"),
    [
        (fails(401, "bad key sk-fake-key"), "set a valid api_key"),
        (fails(402), "top up"),
        (fails(404), "check the model's name"),
        (says("7006652"), "supports tools"),
    ],
)
async def test_a_models_failure_is_named_with_its_fix(examine, model, answer, fix):
    model.default = answer

    finding = (await examine(models={"chat": model.settings}))["chat model"]

    assert finding.status == "failed" and fix in finding.detail
    assert "sk-fake-key" not in finding.detail


async def test_each_broken_part_is_found_and_the_sound_ones_still_pass(examine):
    nowhere = f"http://127.0.0.1:{unused_port()}"
    async with FakeFeishu() as feishu, FakeDingTalk() as dingtalk:
        findings = await examine(
            models={"chat": {"base_url": nowhere}},
            mcp_servers=[{"name": "gone", "command": ["/no/such"]}],
            channels=[
                feishu.settings | {"app_secret": "wrong"},
                dingtalk.settings | {"client_secret": "wrong"},
                feishu.settings | {"name": "away", "base_url": nowhere},
                feishu.settings | {"name": "sound"},
            ],
        )

    failed = {
        name: finding.detail for name, finding in findings.items() if finding.status == "failed"
    }
    fixes = {
        "chat model": "check base_url",
        "MCP server gone": "check that its command runs",
        "channel feishu": "app_secret",
        "channel dingtalk": "client_secret",
        "channel away": "check its address",
    }
    assert failed.keys() == fixes.keys()
    assert all(fix in failed[name] for name, fix in fixes.items()), failed


async def test_a_database_that_cannot_be_used_is_named(examine, tmp_path):
    (tmp_path / "junk.db").write_bytes(b"not a database" * 100)
    away = f"postgresql://me:pass-word@127.0.0.1:{unused_port()}/x"

    assert "not a database" in (await examine(database="sqlite:///junk.db"))["database"].detail
    refused = (await examine(database=away))["database"].detail
    assert "refused" in refused and "pass-word" not in refused


@pytest.mark.parametrize(
    ("settings", "status", "said"),
    [
        ({"provider": "glm"}, "warning", "thinking: {type: disabled}"),
        ({"provider": "glm", "extra": {"thinking": {"type": "disabled"}}}, "ok", "called a tool"),
        ({"provider": "ollama"}, "warning", "OLLAMA_CONTEXT_LENGTH"),
    ],
)
async def test_a_providers_costly_default_is_warned_of(examine, model, settings, status, said):
    model.script(calls("multiply", a=1, b=2), says("2"))

    finding = (await examine(models={"chat": model.settings | settings}))["chat model"]

    assert finding.status == status and said in finding.detail


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
async def test_a_postgres_database_that_is_not_utf8_is_named(examine, postgres, encoding):
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
        how = f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
        connection.execute(f"CREATE DATABASE in_{encoding} {how}")

    finding = (await examine(database=postgres.url(f"in_{encoding.lower()}")))["database"]

    assert f"its encoding is {encoding}, and must be UTF8" in finding.detail


async def test_personal_wechat_that_nobody_has_scanned_is_off_and_no_failure(examine):
    finding = (await examine(channels=[{"type": "wechat"}]))["channel wechat"]

    assert finding.status == "off" and "jobgate login wechat" in finding.detail


async def test_wecoms_secret_is_not_said_to_be_accepted_since_it_is_not_tried(examine):
    async with FakeWeCom() as wecom:
        finding = (await examine(channels=[wecom.settings | {"secret": "wrong"}]))["channel wecom"]

    assert finding.detail == "the platform answers; a wrong secret shows only once the gateway runs"


async def test_a_cap_on_cost_that_cannot_count_a_model_is_warned_of(examine, model):
    models = {"chat": model.settings | {"price": {"input": 1}}, "vision": model.settings}

    finding = (await examine(models=models, limits={"cost_per_day": 5}))["cost"]

    assert finding.status == "warning" and "the vision model; set its price" in finding.detail
