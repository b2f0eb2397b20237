"""The bots that are measured: how each is configured, started and stopped."""

import asyncio
import json
import os
import signal
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

import aiohttp
from aiohttp.test_utils import unused_port

from bench.stage.feishu import Feishu
from bench.stage.model import Model
from bench.stage.namespace import only_loopback
from tests.program import CHECKOUT
from tools.text import Json

GRACE_SECONDS = 5


class Failed(Exception):
    """A measurement could not be made."""


class Bot(ABC):
    name: str
    config_file: str
    on_feishu = True

    def __init__(self) -> None:
        self.port = unused_port()
        self.env: dict[str, str] = {}

    @abstractmethod
    def command(self) -> list[str]: ...

    @abstractmethod
    def config(self, model: Model, feishu: Feishu) -> Json: ...

    async def is_ready(self) -> bool:
        """Apart from its connection to Feishu."""
        return True

    def install(self, folder: Path, model: Model, feishu: Feishu) -> None:
        self.folder = folder
        path = folder / self.config_file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.config(model, feishu), indent=2))

    async def start(self) -> None:
        home = str(self.folder)
        env = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"}
        with (self.folder / "bot.log").open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.command(),
                cwd=self.folder,
                env=env | self.env,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    async def stop(self) -> None:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            if self.process.returncode is None:
                with suppress(ProcessLookupError, TimeoutError):
                    os.killpg(self.process.pid, ending)
                    await asyncio.wait_for(self.process.wait(), GRACE_SECONDS)

    def failure(self, what: str) -> Failed:
        log = (self.folder / "bot.log").read_text("utf-8", errors="replace")
        return Failed(f"{self.name} {what}. Its log ends:\n{log[-3000:]}")


class Jobgate(Bot):
    """This checkout, with every default but the limit on messages a minute."""

    name = "jobgate"
    config_file = "channels.yaml"  # JSON is YAML too
    sqlite_file = "jobgate.db"

    def __init__(
        self, database: str = f"sqlite:///{sqlite_file}", *, on_feishu: bool = True
    ) -> None:
        super().__init__()
        self.database, self.on_feishu = database, on_feishu
        self.env["PYTHONPATH"] = str(CHECKOUT)

    def command(self) -> list[str]:
        return [sys.executable, "-m", "gateway", "serve"]

    def config(self, model: Model, feishu: Feishu) -> Json:
        return {
            "server": {"port": self.port},
            "database": self.database,
            "models": {"chat": model.settings},
            "limits": {"messages_per_minute": 0},
            "channels": [feishu.settings] if self.on_feishu else [],
        }

    async def is_ready(self) -> bool:
        try:
            async with aiohttp.request("GET", f"http://127.0.0.1:{self.port}/readyz") as response:
                return response.ok
        except aiohttp.ClientError:
            return False


class OnOneCore(Jobgate):
    """Its threads then hand the interpreter over less often, and without moving between cores."""

    def command(self) -> list[str]:
        return ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0))), *super().command()]


class Peer(Bot):
    def __init__(self, peers: Path) -> None:
        super().__init__()
        self.venv = peers.absolute() / self.name

    async def start(self) -> None:
        if not only_loopback():
            raise Failed(f"{self.name} is started only in a network namespace with only loopback")
        await super().start()


class Nanobot(Peer):
    name = "nanobot"
    config_file = ".nanobot/config.json"

    def command(self) -> list[str]:
        config = self.folder / self.config_file
        return [str(self.venv / "bin/nanobot"), "gateway", "--config", str(config)]

    def config(self, model: Model, feishu: Feishu) -> Json:
        vocabulary = self.venv / "tiktoken-cache"
        if not vocabulary.is_dir():  # it would retry a download at every count of tokens
            raise Failed(f"{vocabulary} is missing; see bench/README.md")
        self.env = {
            "TIKTOKEN_CACHE_DIR": str(vocabulary),
            "NANOBOT_MAX_CONCURRENT_REQUESTS": "0",
            "PYTHONPATH": str(Path(__file__).with_name("site")),
            "BENCH_FEISHU_URL": feishu.url,
        }
        chat, keys = model.settings, feishu.credentials
        agent = {"provider": "custom", "model": chat["model"], "dream": {"enabled": False}}
        app = {"appId": keys["app_id"], "appSecret": keys["app_secret"]}
        return {
            "agents": {"defaults": agent},
            "providers": {"custom": {"apiKey": chat["api_key"], "apiBase": chat["base_url"]}},
            "gateway": {"host": "127.0.0.1", "port": self.port, "heartbeat": {"enabled": False}},
            "tools": {"exec": {"enable": False}, "web": {"enable": False}},
            "channels": {
                "websocket": {"enabled": False},
                "feishu": {"enabled": True, "allowFrom": ["*"], **app},
            },
        }


class AstrBot(Peer):
    name = "astrbot"
    config_file = "data/cmd_config.json"

    def command(self) -> list[str]:
        return [str(self.venv / "bin/astrbot"), "run"]

    def config(self, model: Model, feishu: Feishu) -> Json:
        (self.folder / ".astrbot").touch()
        self.env = {"ASTRBOT_DISABLE_METRICS": "1"}
        source = {
            "id": "bench",
            "provider": "openai",
            "type": "openai_chat_completion",
            "provider_type": "chat_completion",
            "enable": True,
            "key": [model.settings["api_key"]],
            "api_base": model.settings["base_url"],
            "timeout": 120,
        }
        chat = {"id": "chat", "provider_source_id": "bench", "model": model.settings["model"]}
        lark = {"type": "lark", "domain": feishu.url, "lark_connection_mode": "socket"}
        return {
            "config_version": 5,
            "disable_metrics": True,
            "t2i_strategy": "local",
            "dashboard": {"host": "127.0.0.1", "port": self.port},
            "platform_settings": {"rate_limit": {"count": 0}},
            "provider_sources": [source],
            "provider": [chat | {"enable": True}],
            "agent_runner": {"runner_type": "local", "config": {"model": {"provider_id": "chat"}}},
            "platform": [{"id": "feishu", "enable": True, **lark, **feishu.credentials}],
        }


PEERS = (Nanobot, AstrBot)
