"""Full-text search over a table's rows: FTS5 on SQLite, `tsvector` on PostgreSQL.

Neither splits Chinese into words, so both are fed the terms that `terms` makes. A row's labels
are terms too: the index intersects them with words much faster than the table could be filtered.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Table,
    Text,
    TextClause,
    bindparam,
    column,
    table,
    text,
)

Zone = Literal["subject", "heading", "anywhere"]

_WORD = re.compile(r"([\u3400-\u9fff]+)|([a-z]+(?:\+\+|#)?|[0-9]+)")
_MIXED = re.compile(r"(?<![a-z0-9])(?:[0-9]{1,2}[a-z]|[a-z][0-9])(?![a-z0-9])")  # 4k, h5
_MARKS = {"subject": "#", "heading": "_", "anywhere": ""}  # before a term that stands there
_LABEL = "__"  # alone, it is on every row

_CREATE = {
    "sqlite": (
        "CREATE VIRTUAL TABLE {index} USING fts5"
        "(terms, detail=none, columnsize=0, tokenize=\"ascii tokenchars '+#_'\")",
        "CREATE TRIGGER {index}_delete AFTER DELETE ON {table} "
        "BEGIN DELETE FROM {index} WHERE rowid = old.id; END",
    ),
    "postgresql": (
        "CREATE TABLE {index} "
        "(rowid bigint PRIMARY KEY REFERENCES {table} ON DELETE CASCADE, terms tsvector NOT NULL)",
        "CREATE INDEX ix_{index}_terms ON {index} USING gin (terms)",
    ),
}
_PUT = {
    "sqlite": "INSERT OR REPLACE INTO {index} (rowid, terms) VALUES (:id, :terms)",
    "postgresql": "INSERT INTO {index} VALUES (:id, CAST(:terms AS tsvector)) "
    "ON CONFLICT (rowid) DO UPDATE SET terms = excluded.terms",
}
_MATCH = {"sqlite": "{index} MATCH :terms", "postgresql": "terms @@ CAST(:terms AS tsquery)"}
_OPERATORS = {
    "sqlite": {"all": " AND ", "any": " OR ", "but": " NOT "},
    "postgresql": {"all": " & ", "any": " | ", "but": " & !"},
}
_TERM = {"sqlite": ('"{}"', '"{}"*'), "postgresql": ("'{}'", "'{}':*")}  # whole, and as a prefix
_MAX_TERM_CHARS = 40
_MAX_LABEL_CHARS = 80
# A row, if at least 15 of the newest 1,000 match.
_COMMON = (
    "SELECT 1 FROM (SELECT terms FROM {index} ORDER BY rowid DESC LIMIT 1000) AS newest "
    "WHERE terms @@ CAST(:terms AS tsquery) OFFSET 14 LIMIT 1"
)


@dataclass(frozen=True)
class Entry:
    heading: str
    body: str
    labels: Sequence[str] = ()
    subject: str = ""  # what the row is about, which may be told apart from who it is from


@dataclass(frozen=True)
class _Term:
    text: str
    is_prefix: bool = False


@dataclass(frozen=True)
class _Group:
    operator: Literal["all", "any", "but"]
    parts: tuple["Match", ...]


Match = _Term | _Group
_EVERY_ROW, _NO_ROW = _Term(_LABEL), _Term("_")


def terms(words: str) -> list[str]:
    """Each pair of neighbouring Chinese characters, and each Latin word or number, once."""
    found: list[str] = []
    plain = unicodedata.normalize("NFKC", words).lower()
    for chinese, latin in _WORD.findall(plain):
        if len(chinese) > 1:
            found += map(str.__add__, chinese, chinese[1:])
        else:
            found.append(chinese or latin[:_MAX_TERM_CHARS])
    return list(dict.fromkeys(found + _MIXED.findall(plain)))


def having(words: str, zone: Zone = "anywhere") -> Match:
    """Rows that hold all of `words` in that zone."""
    wanted = [
        _Term(_MARKS[zone] + term, is_prefix=len(term) == 1 and not term.isascii())
        for term in terms(words)
    ]
    return all_of(wanted) if wanted else _NO_ROW


def labelled(*labels: str) -> Match:
    """Rows with any of these labels."""
    return any_of(_Term(_label(label)) for label in labels)


def all_of(matches: Iterable[Match]) -> Match:
    return _Group("all", tuple(matches) or (_EVERY_ROW,))


def any_of(matches: Iterable[Match]) -> Match:
    return _Group("any", tuple(matches) or (_NO_ROW,))


def but_not(wanted: Match, unwanted: Sequence[Match]) -> Match:
    return _Group("but", (wanted, any_of(unwanted))) if unwanted else wanted


class TextIndex:
    """The index is made by `create`, and a deleted row leaves it by itself."""

    def __init__(self, indexed: Table) -> None:
        self.name = f"{indexed.name}_text"
        self.table = table(self.name, column("rowid", BigInteger))
        self.rowid = self.table.c.rowid  # the indexed row's id
        self._indexed = indexed.name
        indexed.info["has_text_index"] = True

    def create(self, connection: Connection) -> None:
        for statement in _CREATE[connection.dialect.name]:
            connection.exec_driver_sql(statement.format(index=self.name, table=self._indexed))

    def put(self, connection: Connection, entries: Mapping[int, Entry]) -> None:
        rows = [{"id": row_id, "terms": _stored(entry)} for row_id, entry in entries.items()]
        if rows:
            connection.execute(text(_PUT[connection.dialect.name].format(index=self.name)), rows)

    def copy(self, source: Connection, target: Connection) -> None:
        """From SQLite, which keeps the terms as they were put."""
        stored = source.execute(text(f"SELECT rowid AS id, terms FROM {self.name}")).mappings()
        for rows in stored.partitions(1000):
            put = text(_PUT[target.dialect.name].format(index=self.name))
            target.execute(put, [dict(row) for row in rows])

    def matches(self, connection: Connection, match: Match) -> TextClause:
        """The condition for a query that selects from, or joins on, `rowid`."""
        dialect = connection.dialect.name
        condition = text(_MATCH[dialect].format(index=self.name))
        # PostgreSQL soon reuses one plan for any parameter, and the plan that suits a common word
        # reads the whole table for a rare one. So the terms are quoted into the statement.
        inline = dialect == "postgresql"
        spelled = bindparam("terms", _spelled(match, dialect), Text(), literal_execute=inline)
        return condition.bindparams(spelled)

    def newest_first(self, connection: Connection, match: Match) -> ColumnElement[int]:
        """The order for a query that wants only the first few rows of `match`.

        PostgreSQL overrates rare terms, and would read the whole table backwards in the hope of
        stopping early. So a sample is taken, and `+ 0` leaves it only the index for what is rare.
        """
        if connection.dialect.name == "postgresql":
            sample = text(_COMMON.format(index=self.name))
            if not connection.scalar(sample, {"terms": _spelled(match, "postgresql")}):
                return (self.rowid + 0).desc()
        return self.rowid.desc()


def _stored(entry: Entry) -> str:
    whole = f"{entry.subject} {entry.heading} {entry.body}"
    zones = {"subject": entry.subject, "heading": entry.heading, "anywhere": whole}
    marked = (_MARKS[zone] + term for zone, words in zones.items() for term in terms(words))
    return " ".join([_LABEL, *dict.fromkeys(map(_label, entry.labels)), *marked])


@lru_cache(maxsize=8192)
def _label(name: str) -> str:
    return _LABEL + re.sub(r"\W", "_", name.lower())[:_MAX_LABEL_CHARS]


def _spelled(match: Match, dialect: str) -> str:
    """No term holds a quote or an operator, so users' text cannot become syntax."""
    if isinstance(match, _Term):
        return _TERM[dialect][match.is_prefix].format(match.text)
    parts = [_spelled(part, dialect) for part in match.parts]
    return parts[0] if len(parts) == 1 else f"({_OPERATORS[dialect][match.operator].join(parts)})"
