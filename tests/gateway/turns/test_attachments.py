import asyncio
import shutil

import pytest

from gateway import texts
from gateway.engine import attachments
from tests.support import until
from tools.store.database import StoreUnavailable
from tools.store.files import NO_ROOM, files


@pytest.mark.sqlite
async def test_a_file_that_the_disk_cannot_hold_is_refused_alone(plain_bot, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=9 << 20))

    turn = await plain_bot.user("lin").say(files={"大.pdf": bytes(15 << 20), "小.txt": b"a"})

    assert f"大.pdf：{NO_ROOM}" in turn.text
    assert [row.name for row in await plain_bot.rows(files)] == ["小.txt"]


async def test_a_file_that_the_database_refuses_is_not_tried_for_ever(plain_bot, monkeypatch):
    def full(*_):
        raise StoreUnavailable("disk full")

    monkeypatch.setattr(attachments, "add_file", full)

    turn = await plain_bot.user("lin").say("看看", files={"a.txt": b"a"})

    assert texts.NOT_STORED in turn.text and turn.text.endswith("echo 看看")


async def test_stop_interrupts_a_download(plain_bot, monkeypatch):
    begun = asyncio.Event()

    async def hang(*_):
        begun.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(plain_bot.gateway.channels["test"], "download", hang)
    lin = plain_bot.user("lin")
    await lin.send(files={"a.txt": b"a"})
    await until(begun.is_set)

    assert (await lin.say("/stop")).text == texts.STOP
