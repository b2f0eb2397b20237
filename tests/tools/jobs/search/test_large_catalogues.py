"""What keeps a search quick among many jobs must lose none of them."""

import runpy
from functools import partial
from itertools import combinations_with_replacement
from pathlib import Path

import pytest
from sqlalchemy import select, text

from bench.job_copies import copy_jobs
from bench.jobs import fill
from tests.tools.jobs.postings import job, publish
from tools.jobs import migrations
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder
from tools.jobs.finding.queries import HORIZON
from tools.jobs.profile.store import Profile, Profiles, put_profile
from tools.jobs.tables import job_text, jobs
from tools.jobs.toolsets.search import search_jobs
from tools.store.text_index import having

IDS = select(jobs.c.id)


async def go_on_from(database, next_id):
    def restart(connection):
        if connection.dialect.name == "sqlite":
            sql = f"UPDATE sqlite_sequence SET seq = {next_id - 1} WHERE name = 'jobs'"
        else:
            sql = f"ALTER SEQUENCE jobs_id_seq RESTART {next_id}"
        connection.execute(text(sql))

    await database.write(restart)


@pytest.fixture
async def ask(context):
    await context().mine(Profiles).write(lambda rows: put_profile(rows, Profile(degree="本科")))

    async def run(query):
        return await search_jobs(context(), query, "new")

    return run


@pytest.mark.both_databases
async def test_a_range_of_ids_is_searched_whole_across_stretches(database):
    ids = [1, 2047, 2048, 16_383, 20_000, 131_072, 300_000, 1_500_000]
    for number in ids:
        await go_on_from(database, number)
        await publish(database, job(f"厂{number}"))

    def check(connection):
        for oldest, newest in combinations_with_replacement(ids, 2):
            within = [each for each in ids[::-1] if oldest <= each <= newest]
            bounds = {"oldest": oldest, "newest": newest}
            found = job_text.newest(connection, having("后端"), IDS, None, **bounds)
            listed = job_text.among(connection, having("后端"), IDS, None, {}, within)
            assert [row.id for row in found] == [row.id for row in listed] == within

    await database.read(check)


@pytest.mark.both_databases
async def test_past_the_horizon_jobs_are_found_and_side_counts_say_at_least(database, ask):
    await publish(database, job("老厂", "量子工程师", salary="90-99K"), job("老所", degree="博士"))
    await publish(database, *(job(f"厂{n}", description="量子") for n in range(100)))
    await publish(database, job("新所", degree="博士"))
    assert "另有 2 个不符合" in (await ask("上海")).text
    assert "去掉“北京”有 1 个" in (await ask("北京 量子 90k以上")).text

    await go_on_from(database, HORIZON + 50)
    await publish(database, job("新厂", "量子顾问", salary="90-95K"))

    assert "另有 1+ 个不符合" in (await ask("上海")).text
    assert "去掉“北京”有 1+ 个" in (await ask("北京 量子 90k以上")).text
    assert "共 2 个在招" in (await ask("90k以上")).text
    assert "老厂" in (await ask("按薪资排序")).data.jobs[0]
    assert "老厂" in "".join((await ask("量子")).data.jobs[:2])


async def test_a_search_reads_twice_and_writes_once(database, ask, monkeypatch):
    await publish(database, job("甲"))
    trips = []
    for name in ("read", "write"):
        real = getattr(database, name)
        monkeypatch.setattr(database, name, lambda w, n=name, real=real: trips.append(n) or real(w))

    assert "甲" in (await ask("上海 后端")).text
    assert trips == ["read", "read", "write"]


@pytest.mark.sqlite
async def test_entries_from_before_the_stretches_gain_them(database):
    await publish(database, job("甲"))
    older = text("UPDATE jobs_text SET terms = substr(terms, 1, instr(terms, ' __11_') - 1)")
    await database.write(lambda connection: connection.execute(older).rowcount)
    bounded = partial(job_text.newest, match=having("后端"), rows=IDS, limit=None, oldest=1)
    assert not await database.read(bounded)

    path = Path(migrations.__file__).with_name("0004_stretches_on_sqlite.py")
    await database.write(runpy.run_path(str(path))["fill"])

    assert [row.id for row in await database.read(bounded)] == [1]


@pytest.mark.both_databases
async def test_the_benchmarks_copies_are_found_as_their_originals_are(database, context):
    await fill(database, 50)
    finder, criteria = context().mine(Finder), Criteria(places=("北京",))
    originals = [each.id for each in await finder.listing(criteria)]

    await copy_jobs(database, 50, 2200)

    copies = {each + shift for each in originals for shift in range(0, 2200, 50)}
    assert originals
    assert {each.id for each in await finder.listing(criteria)} == copies
    recent = await database.read(
        lambda c: job_text.newest(c, having("岗位"), IDS, None, oldest=2048)
    )
    assert [row.id for row in recent] == [*range(2200, 2047, -1)]
