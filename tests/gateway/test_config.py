import logging
import sys

import pytest

from gateway.config import ConfigError
from gateway.packs.loading import load_agents
from gateway.packs.roster import Roster
from gateway.setup.config_file import load_config
from gateway.telemetry.logs import LogSettings, set_up_logging, turn_id
from tests.program import CHECKOUT


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))

    def run(text, env="", encoding="utf-8"):
        (tmp_path / "channels.yaml").write_text(text, encoding)
        (tmp_path / ".env").write_text(env, encoding)
        return load_config(tmp_path / "channels.yaml")

    return run


def test_the_checked_in_file_runs_as_it_is_and_says_how_to_turn_things_on(load, monkeypatch):
    monkeypatch.setattr("os.environ", {})

    loaded = load((CHECKOUT / "channels.yaml").read_text())

    assert loaded.config.models.chat is None
    assert [channel.type for channel in loaded.config.channels] == ["wechat"]
    assert "the chat model is off; to turn it on, set DEEPSEEK_API_KEY in .env" in loaded.skipped
    assert (
        "channel feishu is off; to turn it on, set FEISHU_APP_ID, FEISHU_APP_SECRET in .env"
    ) in loaded.skipped


def test_a_file_with_every_kind_of_section_loads(load):
    text = """
    server: {host: 127.0.0.1, port: 8080}
    database: sqlite:///data/jobgate.db
    timezone: Asia/Shanghai
    models:
      chat: {base_url: "http://127.0.0.1:1", api_key: "${T_KEY}", model: deepseek-flash}
    agents: [agents.jobs]
    admins: ["feishu:ou_abc"]
    access: open
    limits: {messages_per_minute: 20, steps: 10, tool_calls: 6, calls_per_tool: 3, tool_timeout: 5}
    fetch: {allow_private: false}
    mcp_servers:
      - {name: web, command: [uvx, mcp-server-fetch], agents: [collect], replaces: [fetch_page]}
    channels:
      - {type: feishu, name: feishu, app_id: a, app_secret: 123}
      - {type: dingtalk, name: dingtalk, client_id: 123, client_secret: b}
      - {type: wechat, name: wechat}
      - {type: wechat_mp, name: mp, app_id: a, app_secret: b, token: 123, aes_key: "${T_AES}"}
      - {type: wecom, name: wecom, bot_id: a, secret: b}
    """

    loaded = load(text, f"T_KEY=sk-abc\nT_AES={'k' * 43}")

    Roster(load_agents(loaded.config.agents)).check(loaded.config.mcp_servers)
    assert (len(loaded.config.channels), loaded.skipped) == (5, [])


@pytest.mark.parametrize("text", ["", "# nothing\n", "models:\nchannels:\nlimits:\n"])
def test_every_key_is_optional(load, tmp_path, text):
    config = load(text).config

    assert (config.server.port, config.agents, config.limits.steps) == (8080, ["agents.jobs"], 10)
    assert config.database == f"sqlite:///{tmp_path}/data/jobgate.db"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_variables_come_from_the_environment_then_dotenv_then_the_default(
    load, monkeypatch, encoding
):
    monkeypatch.setenv("T_MODEL", "from-environment")
    text = """
    server: {port: "${T_PORT:-9000}"}
    models:
      chat:
        api_key: ${T_KEY}
        model: ${T_MODEL}
    """

    config = load(text, "T_KEY='a: [b #c'\r\nT_MODEL=from-file\r\n", encoding).config

    assert (config.server.port, config.models.chat.model) == (9000, "from-environment")
    assert config.models.chat.api_key.get_secret_value() == "a: [b #c"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nsever: {}", r":2: sever: unknown key; did you mean server\?"),
        (
            "limits:\n  steps: 3\n  Tool_call: 1",
            r":3: limits.Tool_call: .*did you mean tool_calls\?",
        ),
        ("server:\n  port: http", r":2: server.port: it should be a valid integer"),
        ("server: {port: '${T_UNSET}'}", r"server.port: T_UNSET is not set; add it to \.env"),
        ("limits: {steps: 0}", r"limits.steps: it should be greater than 0"),
        ("access: closed", r"access: it should be 'open', 'allowlist' or 'invite'"),
        ("timezone: Beijing", r"timezone: unknown time zone; write one such as Asia/Shanghai"),
        ("database: mysql://u:hunter2@h/d", r"database: write sqlite:///"),
        ("admins: feishu:ou_a", r"admins: it must be a list"),
        ("admins: [ou_a]", r"admins\[0\]: write it as \"channel name:user id\""),
        ("models: {chat: {base_url: api.x.com}}", r"models.chat.base_url: .*http://"),
        (
            "channels:\n  - type: fieshu",
            r":2: channels\[0\]: unknown type fieshu; did you mean feishu",
        ),
        ("channels:\n  - type: feishu\n    appid: a", r":3: channels\[0\].appid: .*app_id\?"),
        ("channels: [{type: wechat}, {type: wechat}]", r"channels: the name wechat is taken"),
        ("channels: [feishu]", r"channels\[0\]: it must be a mapping"),
        ("mcp_servers: [{name: a}]", r"mcp_servers\[0\]: give either a command or a url"),
        ("access: open\naccess: invite", r":2: access is given twice"),
        ("models:\n\tchat: hunter2", r":2: not valid YAML.*indent with spaces"),
        ("models: {chat: {api_key: ${KEY}}}", r":1: not valid YAML.*quote a value"),
        ("models: {chat: {model: 2026-13-01}}", r"not valid YAML.*month.*quote"),
        ("timezone: Asia", r":1: timezone: unknown time zone"),
        ('admins: ["a:b"，"a:c"]', r":1: not valid YAML.*full-width ，"),
        ("access: open\nadmins：[a:b]\nlogs:", r"not valid YAML.*full-width ："),
        ("admins: 【a:b】", r":1: admins: it must be a list.*full-width 【"),
        ("models: {chat: {api_key: hunter2（新）}}", r"api_key: it holds a Chinese"),
        ("- a", r"the file: it must be a mapping"),
        ("a: &a [*a]", r"nested too deeply"),
    ],
)
def test_a_mistake_is_reported_with_its_place_and_the_likely_fix(load, text, said):
    with pytest.raises(ConfigError, match=said) as raised:
        load(text)

    assert "hunter2" not in str(raised.value)


def test_a_file_in_another_encoding_or_a_missing_one_is_named(load, tmp_path):
    with pytest.raises(ConfigError, match="save it as UTF-8"):
        load("# 配置\n", encoding="gbk")
    with pytest.raises(ConfigError, match=r"cannot read .*other\.yaml: No such file"):
        load_config(tmp_path / "other.yaml")


@pytest.mark.parametrize(
    ("source", "name", "said"),
    [
        ("", "absent_bot", "cannot load absent_bot"),
        ("x = 1", "empty_bot", "holds none"),
        ("x = 1", "typo_bot:support", "has no attribute 'support'"),
        ("from tools import tool\n@tool\ndef mute(): ...", "mute_bot", "mute has no description"),
        ("\nraise RuntimeError('no stock')", "sad_bot", r"sad_bot\.py:2: RuntimeError: no stock"),
        ("import sys\nsys.exit('no key')", "exit_bot", r"exit_bot\.py:2: SystemExit: no key"),
        ("import absent_lib", "needy_bot", r"needy_bot\.py:1: .*named 'absent_lib'$"),
        ("def broken(:", "syntax_bot", r"SyntaxError: .*syntax_bot\.py, line 1\)$"),
        ("import agents\nagents.Limits(step=1)", "limit_bot", r"(?s)py:2: .*did you mean steps"),
    ],
)
def test_an_agent_that_cannot_be_loaded_stops_the_start(load, tmp_path, source, name, said):
    if source:
        (tmp_path / f"{name.partition(':')[0]}.py").write_text(source)

    with pytest.raises(ConfigError, match=said):
        load_agents(load(f"agents: ['{name}']").config.agents)


@pytest.mark.parametrize("form", ["text", "json"])
def test_secrets_never_reach_the_log(load, capsys, monkeypatch, form):
    monkeypatch.setattr(logging.root, "handlers", [])
    load("database: postgresql://u:db-secret@h/d\nmodels: {chat: {api_key: key-secret}}")
    set_up_logging(LogSettings(format=form))
    token = turn_id.set(77)
    try:
        raise ValueError("db-secret key-secret wss://host/ws?ticket=url-secret")
    except ValueError:
        logging.getLogger("gateway").exception("failed with %s", "key-secret")
    turn_id.reset(token)

    logged = capsys.readouterr().err
    assert "77" in logged and "wss://host/ws" in logged
    assert "-secret" not in logged


@pytest.mark.parametrize("written", ["[a:b，a：c]", "[“a:b”、 “a:c”]", "\n- a:b, a:c，"])
def test_admins_may_be_parted_by_any_comma(load, written):
    assert load(f"admins: {written}").config.admins == ["a:b", "a:c"]


@pytest.mark.parametrize("key", ["“sk-1”", "‘sk-1’", "「sk-1」", "\u200bsk-1\u3000"])
def test_a_key_is_read_without_what_was_pasted_around_it(load, monkeypatch, key):
    monkeypatch.setenv("T_KEY", "")
    text = f"models:\n chat:\n  api_key: {key}\n fallback:\n  api_key: “${{T_KEY}}”"

    models = load(text, f"T_KEY={key}").config.models

    assert {each.api_key.get_secret_value() for each in (models.chat, models.fallback)} == {"sk-1"}
