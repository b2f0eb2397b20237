"""How long a search of an agent's documents takes."""

import random
import re
import tempfile
import time
from pathlib import Path

from agents.knowledge import pack
from agents.knowledge.library import Library
from agents.models.client import Models
from bench.figures import Cases, Plan, percentile
from bench.stage.postgres import PostgresServer
from gateway.config import Config
from gateway.setup.storage import open_database
from tests.tools.knowledge.test_search import HANDBOOK, QUESTIONS

TARGET_MS = 50  # at the 95th percentile
PAGES_A_DOCUMENT, SECTIONS_A_PAGE, SENTENCES = 100, 3, 7  # about 750 characters a page


async def knowledge(plan: Plan) -> Cases:
    """Students' questions over --size pages, in which all the handbook's words are common."""
    with tempfile.TemporaryDirectory() as folder, PostgresServer() as server:
        _write(Path(folder, "pages"), plan.size)
        urls = {"sqlite": f"sqlite:///{folder}/a.db", "postgres": server.url(server.create())}
        for name, url in urls.items():
            async with open_database(Config(database=url), [pack]) as database:
                began = time.perf_counter()
                library = Library(database, Models())
                await library.follow("office", [Path(folder, "pages")])
                reading, times = time.perf_counter() - began, []
                for question, _ in QUESTIONS:  # once each, since a second time is quicker
                    began = time.perf_counter()
                    await library.search("office", question)
                    times.append((time.perf_counter() - began) * 1000)
            p95 = percentile(times, 95)
            figures = {"reading_s": reading, "p50_ms": percentile(times, 50), "p95_ms": p95}
            yield name, figures | {"too_slow": int(p95 >= TARGET_MS)}


def _write(folder: Path, pages: int) -> None:
    text = "\n".join(file.read_text("utf-8") for file in sorted(HANDBOOK.iterdir()))
    sentences = re.findall(r"[^\n。]+。", text)
    headings = re.findall(r"(?m)^(?:### |（.）)(.+)", text)
    chance = random.Random(0)
    folder.mkdir()
    for first in range(0, pages, PAGES_A_DOCUMENT):
        sections = (
            f"## {chance.choice(headings)}\n{''.join(chance.sample(sentences, SENTENCES))}\n"
            for _ in range(min(PAGES_A_DOCUMENT, pages - first) * SECTIONS_A_PAGE)
        )
        (folder / f"{first}.md").write_text("".join(sections), "utf-8")
