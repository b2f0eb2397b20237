import asyncio
import json
import os
import pty
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
import time_machine
from aiohttp import web
from aiohttp.test_utils import TestServer
from click.testing import CliRunner

from gateway.cli import main
from tools.jobs.batches import Batches
from tools.jobs.sample import load_sample

TABLE = "公司,岗位,薪资\n甲,后端,{pay}\n甲,后端,{pay}\n,,9K\n乙,前端,8K\n"


@pytest.fixture
def jobgate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gateway.telemetry.logs.set_up_logging", lambda settings: None)
    return lambda *arguments: CliRunner().invoke(main, arguments)


def test_the_report_accounts_for_every_row(jobgate):
    Path("a.csv").write_bytes(TABLE.format(pay="10K").encode("gbk"))
    report = json.loads(jobgate("import", "a.csv", "--json").stdout)
    assert [report[part] for part in ("rows", "created", "updated", "duplicates")] == [4, 2, 0, 1]
    assert report["rejected"] == [{"row": 4, "reason": "既没有公司也没有岗位名称"}]

    Path("b.csv").write_bytes(TABLE.format(pay="12K").encode())
    output = jobgate("import", "b.csv").stdout
    assert "4 rows: 0 created, 1 updated, 2 duplicates, 1 rejected" in output
    assert "row 4: " in output


def test_the_report_names_the_columns_and_warns_until_the_company_is_given(jobgate):
    Path("a.csv").write_text("岗位,城市\n会计,北京\n", encoding="utf-8")
    bare = jobgate("import", "a.csv")
    assert "column 城市: cities" in bare.stdout and "--company" in bare.stderr

    named = jobgate("import", "a.csv", "--company", "星澜科技", "--json")
    assert json.loads(named.stdout)["warnings"] == []
    assert "星澜科技 会计" in jobgate("jobs", "星澜").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"a,b\n1,2\n", "found no jobs"), (None, "No such file")],
)
def test_a_file_that_gives_nothing_fails_with_the_cause(jobgate, content, cause):
    if content is not None:
        Path("a.csv").write_bytes(content)
    result = jobgate("import", "a.csv", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


async def test_a_link_is_imported_with_a_progress_bar_on_a_terminal(tmp_path):
    async def page(request):
        return web.Response(text=TABLE.format(pay="10K"))

    (tmp_path / "channels.yaml").write_text("fetch: {allow_private: true}")
    application = web.Application()
    application.router.add_get("/jobs", page)
    screen, terminal = pty.openpty()
    async with TestServer(application) as server:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "gateway", "import", str(server.make_url("/jobs")), "--json"),
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])},
            stdout=subprocess.PIPE,
            stderr=terminal,
        )
        output, _ = await process.communicate()
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b"100%" in shown.read(4096)
    assert json.loads(output)["created"] == 2


async def test_the_sample_is_fictional_stays_open_and_can_be_undone(context):
    batches = context("boss", admin=True).mine(Batches)
    with time_machine.travel(date(2045, 1, 1)):
        report = await load_sample(batches)
    jobs = await batches.jobs()
    assert report.created == len(jobs) == 20
    assert all(job.status == "open" and "虚构" in job.company and job.salary for job in jobs)
    assert (await load_sample(batches)).created == 0
    assert await batches.undo(report.batch) == 20
