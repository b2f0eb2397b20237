"""What is written for a job: its row, with the conditions read from it, and its index entry."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from tools.jobs.eligibility.reader import conditions_of
from tools.jobs.finding.labels import entry_of
from tools.jobs.job import Posting
from tools.jobs.tables import columns_of
from tools.store.text_index import Entry


@dataclass(frozen=True)
class Stored:
    columns: dict[str, Any]
    entry: Entry


def stored(posting: Posting, source: str, day: date) -> Stored:
    """`day` is when the job was first listed, which is what its 应届 and its ages count from."""
    conditions = conditions_of(posting, source, day)
    return Stored(columns_of(posting), entry_of(posting, conditions))
