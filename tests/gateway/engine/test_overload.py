import resource

import pytest

from agents import Agent
from gateway import texts
from gateway.engine import backlog
from tests.support import readiness, until
from tools.store.database import StoreUnavailable


async def test_whoever_cannot_be_started_is_told_once_and_then_answered(
    make_bot, gate, monkeypatch
):
    monkeypatch.setattr("gateway.engine.dispatcher.TURNS_AT_ONCE", 1)
    monkeypatch.setattr(backlog, "PATIENCE_SECONDS", 0)
    bot = await make_bot(agents=[Agent("a")])
    lin, zhou = bot.user("lin"), bot.user("zhou")
    await lin.send("慢")
    await gate.reached()
    for person, text in ((lin, "二"), (zhou, "一"), (zhou, "二")):
        await person.send(text)

    monkeypatch.setattr(backlog, "PAUSE_SECONDS", 0)
    for _ in range(2):
        await backlog.tell_the_waiting(bot.database, ["test"])
    monkeypatch.setattr(backlog, "PATIENCE_SECONDS", 60)
    gate.set()
    await bot.idle()

    assert lin.texts == ["echo 慢", "echo 二"]
    assert zhou.texts == [texts.WAITING, "echo 一", "echo 二"]


@pytest.mark.sqlite
async def test_a_full_disk_refuses_messages_shows_in_readyz_and_passes_by_itself(
    make_bot, gate, tmp_path
):
    bot = await make_bot(agents=[Agent("a")])
    lin = bot.user("lin")
    await lin.send("慢")
    await gate.reached()

    # No file may grow, which the writer meets as it meets a full disk.
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(
        resource.RLIMIT_FSIZE, ((tmp_path / "jobgate.db-wal").stat().st_size, before[1])
    )
    try:
        gate.set()
        with pytest.raises(StoreUnavailable):
            await lin.send("没存下")
        assert await readiness(bot) == 503
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)

    await until(lambda: lin.texts)
    assert (await readiness(bot), lin.texts) == (200, ["echo 慢"])
