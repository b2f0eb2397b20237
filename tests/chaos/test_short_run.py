import pytest

from tests.chaos.run import Plan, suffer
from tests.chaos.verdict import Verdict

KINDS = ("kill", "freeze", "sockets", "model", "platform", "database")
PLAN = Plan(1, users=24, messages_each=6, faults=len(KINDS), kinds=KINDS, patience=100)


@pytest.mark.timeout(400)
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
async def test_no_promise_is_broken_by_one_fault_of_each_kind(database, request, tmp_path):
    postgres = request.getfixturevalue("postgres") if database == "postgresql" else None

    records = await suffer(PLAN, tmp_path, postgres)

    verdict = Verdict(records)
    assert verdict.broken == {}
    assert sorted(fault.kind for fault in records.faults) == sorted(KINDS)
    assert verdict.counts["acknowledged"] == PLAN.messages
    assert verdict.counts["written"] > PLAN.messages / 2
    assert verdict.counts["yeses"] and verdict.counts["answers to a burst"]
