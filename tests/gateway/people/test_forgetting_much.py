"""A user with more rows than one write should take."""

import io
import json
import zipfile

from gateway.commands.personal_data import BATCH
from gateway.testing import until
from tools.store.notes import notes


async def test_they_are_exported_whole_and_forgotten_in_writes_that_let_others_in(make_bot):
    bot = await make_bot(agents=["agents.jobs"], models={})
    lin, count = bot.user("lin"), 10 * BATCH + 1
    owner = {"user_id": (await lin.session()).user_id, "session_id": "s", "value": 0}
    rows = [owner | {"name": str(number)} for number in range(count)]
    await bot.database.write(lambda c: c.execute(notes.insert(), rows).rowcount)
    left = set()

    async def all_gone():
        left.add(found := await bot.database.write(lambda c: len(c.execute(notes.select()).all())))
        return not found

    (archive,) = (await lin.say("/export")).files.values()
    await lin.say("/forget")
    await lin.send("确认")
    await until(all_gone)

    assert len(json.loads(zipfile.ZipFile(io.BytesIO(archive)).read("notes.json"))) == count
    assert left - {0, count}
