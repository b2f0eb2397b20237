"""A channel from another package, found by its entry point, passes the contract suite."""

import asyncio
import os
import sys
import tomllib
from pathlib import Path

from tests.program import CHECKOUT

EXAMPLE = Path(CHECKOUT, "examples/pager_channel")


async def test_the_example_channel_is_found_and_passes_the_contract(tmp_path):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    (installed := tmp_path / "pager_channel-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: pager-channel\nVersion: 1\n")
    ((group, points),) = project["entry-points"].items()
    (installed / "entry_points.txt").write_text(f"[{group}]\npager = {points['pager']}\n")
    path = os.pathsep.join(map(str, (tmp_path, EXAMPLE, CHECKOUT)))

    run = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        stdout=asyncio.subprocess.PIPE,
    )
    printed = (await run.communicate())[0].decode()

    assert run.returncode == 0, printed
    assert "14 passed" in printed
