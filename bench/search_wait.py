"""How long a user waits for a list of jobs from a slow model, now and in the first release."""

import asyncio
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from bench.figures import Cases, Figures, Plan, percentile
from bench.stage import markers
from bench.stage.bots import Jobgate
from bench.stage.stage import staged
from bench.stage.tally import Question
from gateway.testing.model import Request, calls, says
from tests.program import CHECKOUT, run_jobgate
from tools.reply import MAX_LABEL_CHARS
from tools.text import Json

FIRST_RELEASE = "654ae0d"
CHARS_A_SECOND = 50
TEXT, QUERY = "有哪些互联网的校招岗位", "互联网 校招"
TYPED = {"keywords": ["互联网"], "job_types": ["校招"]}


async def search_wait(plan: Plan) -> Cases:
    """A list of five, from a model that starts after --delay and writes 50 characters a second."""
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        released, tables = _prepared(Path(folder))
        for kind, table in tables.items():
            for name, source in {"first release": released, "jobgate": CHECKOUT}.items():
                yield f"{name}, {kind}", await _waited(plan, source, table)


def _prepared(folder: Path) -> tuple[Path, dict[str, Path]]:
    """The first release, and its sample jobs. They lack links, which lengthen a real list."""
    archive, released, linked = folder / "release.tar", folder / "release", folder / "linked.csv"
    subprocess.run(["git", "archive", "-o", archive, FIRST_RELEASE], cwd=CHECKOUT, check=True)
    shutil.unpack_archive(archive, released, filter="data")
    sample = released / "tools/jobs/sample.csv"
    header, *rows = sample.read_text("utf-8").splitlines()
    lines = [f"{row},https://jobs.example.com/{number}" for number, row in enumerate(rows)]
    linked.write_text("\n".join([f"{header},投递链接", *lines]), "utf-8")
    return released, {"with links": linked, "without": sample}


async def _waited(plan: Plan, source: Path, table: Path) -> Figures:
    bot, model = Jobgate(), _SlowModel(plan.delay)
    bot.env["PYTHONPATH"] = str(source)
    async with staged(bot) as stage:
        await run_jobgate("import", table, cwd=bot.folder, env=bot.env)
        await stage.warm_up()
        stage.model.default = model.respond
        async with stage.measured() as stretch:
            for user in plan.names:
                await stage.converse(user, Question(TEXT))
    return {
        "p50_ms": percentile(stretch.waits, 50) * 1000,
        "model_calls_per_turn": stretch.per_turn(model.spent["calls"]),
        "chars_written_per_turn": stretch.per_turn(model.spent["chars"]),
        **stage.score(),
    }


class _SlowModel:
    """It does as each version's prompt says. Writing the marker takes it no time."""

    def __init__(self, delay: float) -> None:
        self.spent: Counter[str] = Counter()
        self._delay = delay

    async def respond(self, request: Request) -> Json:
        echo = markers.question("echo", markers.numbers_in(request.text)[-1])
        if not request.tool_names:
            written, step = "jobs", says("jobs")
        elif request.results:
            page = request.results[-1]["data"]
            written = "\n\n".join([page["summary"], *page["jobs"]])
            step = says(f"{written}\n{echo}")
        elif "job_types" in json.dumps(request["tools"]):
            # The list names its filters, so the marker shows when the list does, and no sooner.
            # It stands too far back to be in a button's label too.
            marker = f"{'x' * MAX_LABEL_CHARS} {echo}"
            written, step = _call(TYPED), calls("search_jobs", **TYPED, exclude=[marker])
        else:
            written, step = _call({"query": QUERY}), calls("search_jobs", query=QUERY)
        self.spent.update(calls=1, chars=len(written))
        await asyncio.sleep(self._delay + len(written) / CHARS_A_SECOND)
        return step


def _call(arguments: Json) -> str:
    return "search_jobs" + json.dumps(arguments, ensure_ascii=False)
