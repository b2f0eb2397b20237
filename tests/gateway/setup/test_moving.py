import json

import pytest

from gateway.config import Config, ConfigError
from gateway.migrations import tables_of
from gateway.packs.loading import load_packs
from gateway.setup.moving import move
from gateway.setup.storage import open_database
from tests.e2e.season import SETTINGS, live_a_season
from tests.program import run_jobgate

pytestmark = pytest.mark.sqlite


async def everything(url):
    tables = tables_of(load_packs(Config()))

    def read(connection):
        ordered = {t.name: t.select().order_by(*t.primary_key) for t in tables}
        return {name: connection.execute(query).all() for name, query in ordered.items()}

    async with open_database(Config(database=url)) as database:
        return await database.read(read)


async def test_an_installation_moves_whole_and_goes_on(
    make_bot, database_url, postgres, site, tmp_path
):
    bot = await make_bot(**SETTINGS)
    await live_a_season(bot.user("lin"), site, "暗号")
    await bot.stop()
    target = postgres.url(postgres.create())
    (tmp_path / "channels.yaml").write_text(f"database: {database_url}")

    moved = await run_jobgate("move", target, "--json", cwd=tmp_path)

    stored = await everything(database_url)
    assert json.loads(moved.out) == {name: len(rows) for name, rows in stored.items()}
    assert await everything(target) == stored
    with pytest.raises(ConfigError, match="has data already"):
        await move(bot.config, Config(database=target))
    there = await make_bot(database=target)
    turn = await there.user("lin").say("/jobs 暗号")
    assert "暗号工程师" in turn.text
    assert turn.row.id == stored["inbox"][-1].id + 1
