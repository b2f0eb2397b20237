import asyncio
import pickle
import sys
from collections import Counter

import pytest

from tests.support import until
from tests.tools.documents.test_read import pdf
from tools.documents import shares, worker_process
from tools.documents.read import read_document
from tools.documents.shares import in_fair_turn


class Readings:
    """Readings that last until they are let go."""

    def __init__(self):
        self.at_work, self.gate, self.tasks = Counter(), asyncio.Event(), []

    def begin(self, user, size=0):
        async def work():
            self.at_work[user] += 1
            try:
                await self.gate.wait()
            finally:
                self.at_work[user] -= 1
            return user

        self.tasks.append(asyncio.create_task(in_fair_turn(work, user, size)))

    async def finish(self):
        self.gate.set()
        return await asyncio.gather(*self.tasks)


@pytest.fixture
async def long(monkeypatch):
    monkeypatch.setattr(shares, "SHORT_SECONDS", 0.01)
    monkeypatch.setattr(shares, "LONG_PLACES", 2)
    monkeypatch.setattr(shares, "SHORT_PLACES", 3)
    shares._places.cache_clear()
    return Readings()


async def at_once():
    return "read"


@pytest.mark.parametrize("user", ["ann", "lin"])
async def test_a_short_reading_passes_any_number_of_long_ones(long, user):
    users = ["ann", "ann", "bob", "bob", "cat", "dan", "eve"]
    for each in users:
        long.begin(each)
    await until(long.at_work.total)

    assert await asyncio.wait_for(in_fair_turn(at_once, user, 0), 5) == "read"

    await until(lambda: long.at_work.total() == 2)
    assert await long.finish() == users


async def test_a_user_with_many_large_files_leaves_a_place_for_another(long):
    for user in ["ann", "ann", "ann", "bob"]:
        long.begin(user, shares.SHORT_BYTES + 1)

    await until(lambda: long.at_work == {"ann": 1, "bob": 1})

    assert await long.finish() == ["ann", "ann", "ann", "bob"]


async def test_a_resume_is_read_beside_two_long_pdfs():
    long = pdf(*[[["Company", "Role", "City", "Pay"]] * 30] * 190)
    others = [asyncio.create_task(read_document(long, user="ann")) for _ in range(2)]
    await asyncio.sleep(0)

    resume = await read_document(pdf([["Lin Xiao", "Accounting, class of 2027"]]), user="lin")

    assert "Lin Xiao" in resume.text
    assert all(each.cancel() for each in others)
    await asyncio.wait(others)


def test_a_worker_needs_no_call_that_windows_lacks(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "resource", None)

    assert pickle.loads(worker_process._confined(pickle.dumps((len, ("abc",))))) == 3
