import asyncio
import os
import pty

import pytest
from click.testing import CliRunner
from dotenv import dotenv_values

from gateway.channels import SETTINGS_OF_TYPE
from gateway.cli import main
from gateway.setup.config_file import load_config
from tests.program import start_jobgate
from tests.support import until


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *flags: CliRunner().invoke(main, ["init", *flags])


def test_flags_give_a_configuration_that_loads_with_its_secrets_apart(init, tmp_path):
    secret = "a'b $c #d ${e}"
    done = init(
        *("--provider", "qwen", "--model", "qwen-plus", "--api-key", secret, "--access", "invite"),
        *("--channel", "dingtalk", "--channel", "feishu", "--channel", "wechat"),
        *("--set", "DINGTALK_CLIENT_ID=0123", "--set", "DINGTALK_CLIENT_SECRET=x=y"),
    )

    config = load_config(None).config
    assert (done.exit_code, config.access, config.models.chat.model) == (0, "invite", "qwen-plus")
    assert config.models.chat.api_key.get_secret_value() == secret
    assert [(c.type, getattr(c, "client_id", "")) for c in config.channels] == [
        ("dingtalk", "0123"),
        ("wechat", ""),
    ]
    assert "jobgate login feishu\n  jobgate login wechat\n  jobgate doctor" in done.output
    assert secret not in (tmp_path / "channels.yaml").read_text() + done.output
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600


def test_it_knows_the_credentials_of_every_type_of_channel(init, tmp_path):
    init(*(flag for kind in SETTINGS_OF_TYPE for flag in ("--channel", kind)))
    names = dotenv_values(tmp_path / ".env")
    (tmp_path / ".env").write_text("".join(f"{name}={'x' * 43}\n" for name in names))

    loaded = load_config(None)

    assert (loaded.skipped, [c.type for c in loaded.config.channels]) == ([], [*SETTINGS_OF_TYPE])


def test_nothing_is_overwritten_unasked_and_dotenv_keeps_what_it_had(init, tmp_path):
    init("--api-key", "first", "--set", "OTHER=kept")

    refused = init()
    assert (refused.exit_code, "--force" in refused.output) == (1, True)
    assert init("--force").exit_code == 0
    assert dotenv_values(tmp_path / ".env") == {"OTHER": "kept", "DEEPSEEK_API_KEY": "first"}


def test_a_dotenv_in_another_encoding_is_named_and_nothing_is_written(init, tmp_path):
    (tmp_path / ".env").write_text("# 配置\n", "gbk")

    assert "save it as UTF-8" in init().output
    assert [path.name for path in tmp_path.iterdir()] == [".env"]


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        (["--provider", "kimi"], 1, "needs --model"),
        (["--provider", "other", "--model", "m"], 1, "needs --base-url"),
        (["--base-url", "api.example"], 1, "must start with http"),
        (["--set", "A"], 2, "NAME=VALUE"),
        (["--channel", "qq"], 2, "not one of"),
    ],
)
def test_a_wrong_flag_writes_nothing(init, tmp_path, flags, code, said):
    done = init(*flags)

    assert (done.exit_code, said in done.output, list(tmp_path.iterdir())) == (code, True, [])


async def test_in_a_terminal_it_asks(tmp_path):
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = await start_jobgate("init", cwd=tmp_path, start_new_session=True, **terminal)
    screen = bytearray()
    asyncio.get_running_loop().add_reader(ours, lambda: screen.extend(os.read(ours, 4096)))

    dialogue = {"provider": "", "API_KEY": "sk-typed", "Channels": "WeChat", "Who may": "invite"}
    for question, answer in dialogue.items():
        await until(lambda question=question: question in screen.decode())
        os.write(ours, f"{answer}\n".encode())

    assert await process.wait() == 0
    asyncio.get_running_loop().remove_reader(ours)
    os.close(ours), os.close(theirs)
    config = load_config(tmp_path / "channels.yaml").config
    assert config.models.vision.api_key.get_secret_value() == "sk-typed"
    assert ([c.type for c in config.channels], config.access) == (["wechat"], "invite")
    assert b"sk-typed" not in screen
