import asyncio
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from gateway.cli import main
from tests.fakes.feeds import Post, lead_to
from tools.web.polite import PoliteFetcher


@pytest.fixture
def jobgate(tmp_path, monkeypatch, feeds):
    def build(services):
        lead_to(services, feeds.port)
        return services[PoliteFetcher]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gateway.telemetry.logs.set_up_logging", lambda settings: None)
    monkeypatch.setattr(PoliteFetcher, "build", build)
    return lambda *arguments: asyncio.to_thread(CliRunner().invoke, main, arguments)


async def test_a_source_is_added_checked_listed_and_removed(jobgate, feeds):
    link, tenant = feeds.serve("beisen", [Post(1), Post(2), Post(3)])
    assert "3 jobs, 3 new" in (await jobgate("sources", "add", link, "--company", "星澜")).stdout
    del tenant.posts[0]

    (read,) = json.loads((await jobgate("sources", "check", "--json")).stdout)
    assert (read["listed"], read["closed"]) == (2, 1)
    found = json.loads((await jobgate("jobs", "星澜", "--all", "--json")).stdout)
    assert sorted(job["status"] for job in found) == ["closed", "open", "open"]

    tenant.fails_from = 0
    assert (await jobgate("sources", "check", "1")).exit_code == 1
    assert "failed: " in (await jobgate("sources", "list")).stdout
    assert "Removed [1]" in (await jobgate("sources", "remove", link)).stdout
    assert (await jobgate("sources", "list", "--json")).stdout == "[]\n"


async def test_the_starter_list_says_that_it_is_untried_and_then_which_of_it_works(jobgate, feeds):
    assert "教育" in (await jobgate("sources", "add", "--starter", "占星")).stderr
    later = await jobgate("sources", "add", "--starter", "教育", "--later", "--json")
    assert "has been tried live" in later.stderr and feeds.requests == []

    host = next(each["url"] for each in json.loads(later.stdout) if "zhiye" in each["url"])
    feeds.serve("beisen", [Post(1)], host.split("/")[2])
    assert "1 of 5 sources work, and list 1 jobs" in (await jobgate("sources", "check")).stdout
    assert (await jobgate("sources", "remove", "--broken")).stdout.count("Removed") == 4


async def test_a_link_and_its_saved_answer_are_the_same_jobs(jobgate, feeds):
    link, _ = feeds.serve("beisen", [Post(1)])
    saved = {"Code": 200, "Count": 1, "Data": [{"Id": "id-1", "JobAdName": "改了名的岗位"}]}
    await asyncio.to_thread(Path("a.json").write_text, json.dumps(saved))

    reports = [(await jobgate("import", each, "--json")).stdout for each in (link, "a.json")]

    assert [(r["created"], r["updated"]) for r in map(json.loads, reports)] == [(1, 0), (0, 1)]
