"""The quickest drill runs with the other tests, so that `drills.py` cannot go stale unnoticed."""

from tests.chaos import drills


async def test_sigterm_stops_a_busy_node_on_sqlite_in_time(tmp_path):
    async with drills.AwaitedModel() as model:
        await drills.test_sigterm_stops_a_busy_node_in_time(
            tmp_path, model, postgres=None, cluster=False, state="there"
        )
