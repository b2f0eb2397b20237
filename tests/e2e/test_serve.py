"""`jobgate serve` and `jobgate chat` as processes."""

import asyncio
import json
import signal
import socket

import aiohttp
import pytest

from gateway.testing.model import says
from tests.fakes.feishu import FakeFeishu
from tests.program import run_jobgate, start_jobgate
from tests.support import until


@pytest.fixture
async def serve(tmp_path):
    started = []

    async def start(**config):
        (tmp_path / "channels.yaml").write_text(json.dumps({"server": {"port": 0}} | config))
        pipes = {"stdout": asyncio.subprocess.DEVNULL, "stderr": asyncio.subprocess.PIPE}
        started.append(process := await start_jobgate("serve", cwd=tmp_path, **pipes))
        process.log = (await process.stderr.readuntil(b"ready at ")).decode()
        process.url = (await process.stderr.readline()).decode().strip('"}\n')
        return process

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def test_it_answers_reports_and_stops_cleanly_with_a_turn_left_for_the_next_start(
    serve, model, tmp_path
):
    async def never(_):
        await asyncio.Event().wait()

    async with FakeFeishu() as feishu:
        config = {"models": {"chat": model.settings}, "channels": [feishu.settings]}
        config |= {"agents": ["agents.jobs:chat_agent"], "logs": {"format": "json"}}
        process = await serve(**config)
        model.script(says("私密的回答"), never)
        await feishu.say("lin", "私密的问题")
        await feishu.answer("lin")
        await feishu.say("lin", "第二问")
        await until(lambda: len(model.requests) == 2)

        async with aiohttp.request("GET", f"{process.url}/metrics") as response:
            metrics = await response.text()
        second = await run_jobgate("serve", cwd=tmp_path)
        chat = await run_jobgate("chat", cwd=tmp_path, stdin="终端\n\n/current\n")
        process.send_signal(signal.SIGTERM)
        log = (await asyncio.wait_for(process.communicate(), 10))[1].decode()

        await serve(**config)
        await feishu.answer("lin", "第二问")

    assert 'jobgate_turns_total{agent="chat",channel="feishu",outcome="answered"} 1.0' in metrics
    assert 'jobgate_backlog{state="unanswered"} 1.0' in metrics
    assert (second.code, "another `jobgate serve`" in second.err) == (1, True)
    assert chat.out.splitlines() == ["echo 终端", "当前自动选择助手。上一条由 chat 回答。"]
    assert (process.returncode, feishu.texts("lin")) == (0, ["私密的回答", "echo 第二问"])
    records = [json.loads(line) for line in log.splitlines()]
    assert [r["turn"] for r in records if "answered" in r["message"]] == [1]
    assert {record["level"] for record in records} == {"info"}
    assert "私密" not in log and model.settings["api_key"] not in log


async def test_a_taken_port_or_a_wrong_key_stops_the_start_without_a_traceback(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (tmp_path / "port.yaml").write_text(f"server: {{port: {taken.getsockname()[1]}}}")
        (tmp_path / "key.yaml").write_text("server:\n  prot: 1")
        port, key = await asyncio.gather(
            *(
                run_jobgate("serve", "--config", f"{name}.yaml", cwd=tmp_path)
                for name in ("port", "key")
            )
        )

    assert (port.code, key.code) == (1, 1)
    assert (
        port.err.endswith("Address already in use; set server.port\n")
        and "Traceback" not in port.err
    )
    assert key.err == "Error: key.yaml:2: server.prot: unknown key; did you mean port?\n"


async def test_chat_sends_a_file_and_saves_the_one_it_gets(tmp_path):
    (tmp_path / "笔记.txt").write_text("一")

    chat = await run_jobgate(
        "chat", cwd=tmp_path, stdin="/agent chat\n@笔记.txt\n/export\n/export\n"
    )

    assert (chat.code, chat.err) == (0, "")
    assert b"files/1-" in (tmp_path / "我的数据.zip").read_bytes()
    assert chat.out.endswith(f"[文件] {tmp_path}/我的数据-1.zip\n")


async def test_chat_says_so_when_a_line_names_no_file(tmp_path):
    chat = await run_jobgate("chat", cwd=tmp_path, stdin="@简历.pdf 看看\n")

    assert (chat.code, chat.err.startswith("没有这个文件")) == (0, True)


async def test_help_and_version_follow_the_conventions(tmp_path):
    version, usage, wrong = await asyncio.gather(
        *(run_jobgate(flag, cwd=tmp_path) for flag in ("--version", "-h", "nonsense"))
    )

    assert (version.code, version.out.split()[0], usage.code, wrong.code) == (0, "jobgate", 0, 2)
    assert all(f"  {name} " in usage.out for name in ("serve", "chat", "import", "init", "doctor"))
    assert list(tmp_path.iterdir()) == []
