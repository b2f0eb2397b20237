"""The judge of the chaos run, shown records that were doctored to break each promise."""

from dataclasses import replace

import pytest

from gateway import texts
from tests.chaos.verdict import Fault, Heard, Records, Verdict

TAGS = ["u1n0", "u1n1"]
FIRST, SECOND = "u1n0 written", "u1n1 written"
ROWS = [("u1", "u1n0"), ("u1", "u1n1")]


def chat(*said, platform="dingtalk", user="u1"):
    """A reply every ten seconds, the first at 0."""
    return [Heard(platform, user, text, 10 * place) for place, text in enumerate(said)]


def judged(**doctored):
    return Verdict(replace(Records(TAGS, chat(FIRST, SECOND), ROWS), **doctored))


@pytest.mark.parametrize(
    "doctored",
    [
        {},
        {"heard": chat("u1n0 u1n1 written")},
        {"heard": chat(FIRST, "u1n1 asked", SECOND), "agreed": ["u1n1"]},
    ],
)
def test_sound_records_pass(doctored):
    verdict = judged(**doctored)

    assert (verdict.broken, verdict.counts["written"]) == ({}, 2)


@pytest.mark.parametrize(
    ("promise", "doctored"),
    [
        ("lost", {"heard": chat(FIRST)}),
        ("lost", {"heard": chat(FIRST, texts.WAITING)}),
        ("lost", {"heard": chat(FIRST), "parked": ["u1n1"]}),
        ("lost", {"heard": chat(FIRST, texts.PARKED)}),
        ("out of order", {"heard": chat(SECOND, FIRST)}),
        ("out of order", {"written": ROWS[::-1]}),
        ("wrong user", {"heard": chat(FIRST, SECOND) + chat(FIRST, user="u2")}),
        ("wrong user", {"written": [ROWS[0], ("u2", "u1n1")]}),
        ("wrong user", {"mixed": ["u1n1"]}),
        ("written twice", {"written": [*ROWS, ROWS[0]]}),
        ("write lost", {"written": ROWS[:1]}),
        ("stray reply", {"heard": chat(FIRST, "u1n1", SECOND)}),
        ("stray reply", {"heard": chat(FIRST, SECOND, texts.FAILED)}),
        ("doubled", {"heard": chat(FIRST, FIRST, SECOND)}),
        ("doubled", {"heard": chat(FIRST, "u1n0 u1n1 written")}),
        ("written without a yes", {"heard": chat(FIRST, "u1n1 asked", SECOND)}),
        ("yes lost", {"heard": chat(FIRST, "u1n1 asked"), "agreed": ["u1n1"]}),
    ],
)
def test_each_broken_promise_is_found(promise, doctored):
    assert list(judged(**doctored).broken) == [promise]


@pytest.mark.parametrize(
    "fault",
    [
        Fault("kill", 0.1, 0.1),
        Fault("database", -3, 5),
        Fault("long freeze", -20, 9.9),
        Fault("long freeze", -23, -1),
    ],
)
def test_a_send_in_flight_may_be_doubled_once_and_never_on_feishu(fault):
    def verdict(*said, **where):
        return judged(heard=chat(*said, SECOND, **where), faults=[fault])

    assert verdict(FIRST, FIRST).broken == {}
    assert verdict(FIRST, FIRST).counts["doubled in flight on dingtalk"] == 1
    assert verdict(FIRST, FIRST, FIRST).broken == {"doubled": ["u1n0"]}
    assert verdict(FIRST, "u1n0 unknown").broken == {"doubled": ["u1n0"]}
    assert verdict(FIRST, FIRST, platform="feishu").broken == {"doubled": ["u1n0"]}


@pytest.mark.parametrize(
    "fault", [Fault("kill", 5, 5), Fault("kill", -5, -5), Fault("model", 0, 0)]
)
def test_a_fault_that_cut_no_send_excuses_nothing(fault):
    verdict = judged(heard=chat(FIRST, FIRST, SECOND), faults=[fault])

    assert verdict.broken == {"doubled": ["u1n0"]}


def test_apologies_and_parked_messages_are_counted_apart():
    verdict = judged(heard=chat("u1n0 apology\n\n抱歉", texts.PARKED), parked=["u1n1"], written=[])

    assert (verdict.broken, +verdict.counts) == ({}, {"acknowledged": 2, "apology": 1, "parked": 1})
