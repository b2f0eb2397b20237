"""What was found in a source, and what became of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tools.jobs.job import Posting
from tools.jobs.talks.talk import Talk

Basis = Literal["header", "values", "model", "operator"]
Chosen = Mapping[str, Mapping[str, str]]  # by layout and label, the role that the operator gave


@dataclass(frozen=True)
class Guidance:
    """What a person has said of a source."""

    company: str = ""  # for the rows that name none
    chosen: Chosen = field(default_factory=dict)


@dataclass(frozen=True)
class ColumnUse:
    layout: str  # shared by the tables that have the same headers
    table: str
    label: str
    field: str  # a role of `headers.toml`, or `conditions`; empty if it was not understood
    by: Basis
    example: str


@dataclass(frozen=True)
class Findings:
    """How a source was read."""

    columns: Sequence[ColumnUse] = ()
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Rejection:
    row: int  # as a spreadsheet numbers it
    reason: str


@dataclass(frozen=True)
class Extraction:
    postings: Sequence[Posting] = ()
    rejected: Sequence[Rejection] = ()
    columns: Sequence[ColumnUse] = ()
    warnings: Sequence[str] = ()
    talks: Sequence[Talk] | None = None  # all that the source has, if it lists any

    @property
    def rows(self) -> int:
        """Zero if the source lists no jobs in a structure that code can read."""
        return len(self.postings) + len(self.rejected)

    def followed_by(self, other: "Extraction") -> "Extraction":
        return Extraction(
            [*self.postings, *other.postings],
            [*self.rejected, *other.rejected],
            list(dict.fromkeys([*self.columns, *other.columns])),
            list(dict.fromkeys([*self.warnings, *other.warnings])),
        )


@dataclass(frozen=True)
class Report:
    """The four parts add up to `rows`."""

    rows: int
    created: int
    updated: int
    duplicates: int
    rejected: Sequence[Rejection]
    batch: int | None  # None if nothing changed
    columns: Sequence[ColumnUse] = ()
    warnings: Sequence[str] = ()
    talks: int = 0
