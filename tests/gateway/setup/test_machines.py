"""What differs between operators' machines."""

import json
import os
import re
import subprocess
import sys

import pytest

from gateway.config import Config
from gateway.setup.backup import back_up
from gateway.setup.config_file import set_variables
from tests.program import CHECKOUT
from tools.tasks import in_own_thread


@pytest.mark.parametrize(("hard", "warned"), [(4096, False), (1024, True)])
def test_the_limit_of_open_files_is_raised_or_else_named(hard, warned):
    script = f"""
import resource
from gateway.setup.open_files import raise_limit
resource.setrlimit(resource.RLIMIT_NOFILE, (1024, {hard}))
print("only 1024 files" in raise_limit(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])"""

    said = subprocess.check_output([sys.executable, "-c", script], cwd=CHECKOUT, text=True)

    assert said == f"{warned} {hard}\n"


def test_no_source_uses_what_windows_lacks():
    lacking = r"add_signal_handler|add_(reader|writer)\(|import fcntl|os\.(fork|killpg|getuid)|%-d"
    sources = (
        path for top in ("gateway", "agents", "tools") for path in (CHECKOUT / top).rglob("*.py")
    )

    assert [path for path in sources if re.search(lacking, path.read_text())] == []


@pytest.mark.sqlite
async def test_backups_and_credentials_follow_the_images_links(database, database_url, tmp_path):
    (volume := tmp_path / "data").mkdir()
    for name in ("backups", ".env"):
        (tmp_path / name).symlink_to(f"data/{name}")

    set_variables(tmp_path / ".env", {"KEY": "1"})
    back_up(Config(database=database_url), tmp_path / "backups")

    assert (volume / ".env").read_text() == "KEY='1'\n" and any(volume.glob("backups/*.db"))


async def test_the_images_health_check_follows_the_port(bot):
    command = json.loads(
        re.search("HEALTHCHECK CMD (.*)", (CHECKOUT / "Dockerfile").read_text())[1]
    )
    env = os.environ | {"JOBGATE_PORT": str(bot.config.server.port)}

    assert (
        await in_own_thread(lambda: subprocess.call([sys.executable, *command[1:]], env=env)) == 0
    )
