"""Full-text search over a table's rows: FTS5 on SQLite, `tsvector` on PostgreSQL.

Neither splits Chinese into words, so both are fed the terms that `terms` makes. A row's labels
are terms too: the index intersects them with words much faster than the table could be filtered.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    BigInteger,
    Connection,
    Row,
    Select,
    Table,
    bindparam,
    column,
    func,
    literal_column,
    select,
    table,
    text,
    true,
)

from tools.store.schema import MAX_ID
from tools.text import compact_json

Query = Select[*tuple[Any, ...]]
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
# A search seeks each of its terms in each segment of the index, and reads a page from its start.
_FTS5_OPTIONS = {"pgsz": 256, "automerge": 2}
_PUT = {
    "sqlite": "INSERT OR REPLACE INTO {index} (rowid, terms) VALUES (:id, :terms)",
    "postgresql": "INSERT INTO {index} VALUES (:id, CAST(:terms AS tsvector)) "
    "ON CONFLICT (rowid) DO UPDATE SET terms = excluded.terms",
}
_OPERATORS = {
    "sqlite": {"all": " AND ", "any": " OR ", "but": " NOT "},
    "postgresql": {"all": " & ", "any": " | ", "but": " & !"},
}
_TERM = {"sqlite": ('"{}"', '"{}"*'), "postgresql": ("'{}'", "'{}':*")}  # whole, and as a prefix
_MAX_TERM_CHARS = 40
_MAX_LABEL_CHARS = 80
_FIRST_ANALYSED = 256  # rows
# A row is also labelled with the stretches of ids that it lies in, since neither index stops at an
# id: FTS5 looks on for the next match, and GIN yields all its rows at once, in no order.
STRETCH_BITS = (11, 14, 17)
_MAX_STRETCHES = 9  # named in one search on SQLite
# PostgreSQL reads ever longer stretches until it has enough.
# Each OFFSET keeps its query a step of a nested loop, so the order holds whatever the statistics.
_HITS = """
SELECT hit.rowid
FROM (
    SELECT CAST('{label}' || bits || '_' || number AS tsquery) AS stretch
    FROM (SELECT coalesce(max(rowid), 0) AS last FROM {index}) AS newest,
        LATERAL (VALUES
            (11, last >> 11, (last >> 14) * 8),
            (14, (last >> 14) - 1, ((last >> 17) - 1) * 8),
            (17, (last >> 17) - 2, 0)
        ) AS runs (bits, first, final),
        generate_series(
            least(first, CAST(:newest AS bigint) >> bits),
            greatest(final, CAST(:oldest AS bigint) >> bits),
            -1
        ) AS number
    OFFSET 0
) AS stretches, LATERAL (
    SELECT rowid FROM {index}
    WHERE terms @@ stretch{wanted} AND rowid + 0 BETWEEN :oldest AND :newest
    {order} OFFSET 0
) AS hit
OFFSET 0
"""
_LISTED_HITS = """
SELECT hit.rowid
FROM json_array_elements_text(CAST(:ids AS json)) AS id, LATERAL (
    SELECT rowid FROM {index}
    WHERE rowid = CAST(id AS bigint) AND (terms @@ (SELECT CAST(:terms0 AS tsquery))) IS TRUE
    OFFSET 0
) AS hit
OFFSET 0
"""
_MOST = bindparam("most", type_=BigInteger)


class Entry:
    """A row's terms. Making them takes longer than storing them, so do it before the write.

    subject: what the row is about, which may be told apart from who it is from.
    """

    def __init__(
        self, heading: str, body: str, labels: Sequence[str] = (), subject: str = ""
    ) -> None:
        zones = {"subject": subject, "heading": heading, "anywhere": f"{subject} {heading} {body}"}
        marked = (_MARKS[zone] + term for zone, words in zones.items() for term in terms(words))
        self.terms = " ".join([_LABEL, *dict.fromkeys(map(_label, labels)), *marked])


class _Term(NamedTuple):
    text: str
    is_prefix: bool = False


class _Group(NamedTuple):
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
        self.indexed = indexed
        self._last = select(func.max(indexed.c.id))
        indexed.info["has_text_index"] = True

    def create(self, connection: Connection) -> None:
        for statement in _CREATE[connection.dialect.name]:
            connection.exec_driver_sql(statement.format(index=self.name, table=self.indexed.name))
        self.tune(connection)

    def tune(self, connection: Connection) -> None:
        """Lay the index out for searching, with whatever it holds already."""
        if connection.dialect.name == "sqlite":
            command = text(f"INSERT INTO {self.name} ({self.name}, rank) VALUES (:name, :value)")
            for name, value in [*_FTS5_OPTIONS.items(), ("optimize", None)]:
                connection.execute(command, {"name": name, "value": value})

    def put(self, connection: Connection, entries: Mapping[int, Entry]) -> None:
        self._put(connection, ((row_id, entry.terms) for row_id, entry in entries.items()))

    def copy(self, source: Connection, target: Connection) -> None:
        """From SQLite, which keeps the terms as they were put."""
        stored = source.execute(text(f"SELECT rowid, terms FROM {self.name}"))
        for rows in stored.tuples().partitions(1000):
            self._put(target, rows)

    def newest(
        self,
        connection: Connection,
        match: Match,
        rows: Query,
        limit: int | None,
        values: Mapping[str, object] | None = None,
        *,
        oldest: int = 0,
        newest: int = MAX_ID,
        in_order: bool = True,
    ) -> Sequence[Row[*tuple[Any, ...]]]:
        """Those of `rows` that match, from the id `newest` back to `oldest`.

        `rows` selects from the indexed table, with `values`. One that is used again is faster.
        For a count any of them will do, and PostgreSQL stops sooner if they are not `in_order`.
        """
        dialect = connection.dialect.name
        if dialect == "sqlite" and oldest:
            last = connection.scalar(self._last) or 0
            match = _within(match, oldest, min(newest, last))
        spelled = _conditions(match, dialect)
        given = _bounds(oldest, newest, limit) | dict(values or {})
        given |= {f"terms{at}": each for at, each in enumerate(spelled)}
        statement = _newest(self, dialect, rows, len(spelled), in_order)
        return connection.execute(statement, given).all()

    def among(
        self,
        connection: Connection,
        match: Match,
        rows: Query,
        limit: int | None,
        values: Mapping[str, object],
        ids: Sequence[int],
    ) -> Sequence[Row[*tuple[Any, ...]]]:
        """As `newest`, but of a few rows, whose ids are given newest first."""
        if not ids:
            return []
        dialect = connection.dialect.name
        given = _bounds(ids[-1], ids[0], limit) | {"ids": compact_json(ids), **values}
        given["terms0"] = _OPERATORS[dialect]["all"].join(_conditions(match, dialect))
        return connection.execute(_among(self, dialect, rows), given).all()

    def _put(self, connection: Connection, terms_by_id: Iterable[tuple[int, str]]) -> None:
        dialect = connection.dialect.name
        rows: list[dict[str, Any]] = [
            {"id": at, "terms": words + "".join(f" {_LABEL}{n}_{at >> n}" for n in STRETCH_BITS)}
            for at, words in terms_by_id
        ]
        if rows:
            connection.execute(text(_PUT[dialect].format(index=self.name)), rows)
        if rows and dialect == "postgresql":
            self._settle(connection, [row["id"] for row in rows])

    def _settle(self, connection: Connection, ids: Sequence[int]) -> None:
        """Do now what autovacuum would do in a minute or so, since searches are slow until then."""
        connection.execute(text(f"SELECT gin_clean_pending_list('ix_{self.name}_terms')"))
        if any(each >= _FIRST_ANALYSED and each.bit_count() == 1 for each in ids):  # it has doubled
            tables = f"{self.indexed.name}, {self.name} (rowid)"
            connection.execute(text(f"ANALYZE (SKIP_LOCKED) {tables}"))


@lru_cache(maxsize=512)
def _newest(index: TextIndex, dialect: str, rows: Query, conditions: int, in_order: bool) -> Query:
    if dialect == "sqlite":
        found = text(
            f"{index.name} MATCH :terms0 AND {index.name}.rowid BETWEEN :oldest AND :newest"
        )
        joined = rows.join_from(index.table, index.indexed, index.indexed.c.id == index.rowid)
        return joined.where(found).order_by(index.rowid.desc()).limit(_MOST)
    wanted = "".join(f" AND terms @@ CAST(:terms{at} AS tsquery)" for at in range(conditions))
    order = "ORDER BY rowid + 0 DESC" * in_order
    hits = _HITS.format(index=index.name, label=_LABEL, wanted=wanted, order=order)
    return _joined(index, rows, hits)


@lru_cache(maxsize=512)
def _among(index: TextIndex, dialect: str, rows: Query) -> Query:
    """Neither database may choose the plan: `+` keeps SQLite from a search for each id, and
    `IS TRUE` keeps PostgreSQL from the index of terms.
    """
    if dialect == "sqlite":
        listed = f"+{index.name}.rowid IN (SELECT value FROM json_each(:ids))"
        return _newest(index, dialect, rows, 1, in_order=True).where(text(listed))
    return _joined(index, rows, _LISTED_HITS.format(index=index.name))


def _joined(index: TextIndex, rows: Query, ids: str) -> Query:
    hits = text(ids).columns(column("rowid")).subquery("hits")
    row = rows.where(index.indexed.c.id == hits.c.rowid).offset(literal_column("0")).lateral()
    return select(row).select_from(hits.join(row, true())).limit(_MOST)


def _bounds(oldest: int, newest: int, limit: int | None) -> dict[str, object]:
    most = MAX_ID if limit is None else min(limit, MAX_ID)
    return {"oldest": oldest, "newest": newest, "most": most}


def _within(match: Match, oldest: int, newest: int) -> Match:
    """The same of these ids, and of few others."""
    for bits in STRETCH_BITS:
        numbers = range(oldest >> bits, (newest >> bits) + 1)
        if len(numbers) <= _MAX_STRETCHES:
            return all_of([match, labelled(*(f"{bits}_{number}" for number in numbers))])
    return match


def _conditions(match: Match, dialect: str) -> list[str]:
    """Several for GIN, which skips from one condition to the next but not within one."""
    wanted, unwanted = _flattened(match)
    if dialect == "sqlite":
        return [_spelled(but_not(all_of(wanted), unwanted), dialect)]
    # It tries them in order, and a long one costs more.
    spelled = sorted((_spelled(each, dialect) for each in wanted or [_EVERY_ROW]), key=len)
    return spelled + ([f"!{_spelled(any_of(unwanted), dialect)}"] if unwanted else [])


def _flattened(match: Match) -> tuple[list[Match], list[Match]]:
    """What must all hold, and what must not. A nested `but` would be read to its end."""
    if isinstance(match, _Term) or (match.operator == "any" and len(match.parts) > 1):
        return [match] * (match != _EVERY_ROW), []
    kept = match.parts[:1] if match.operator == "but" else match.parts
    wanted: list[Match] = []
    unwanted = list(match.parts[len(kept) :])
    for more_wanted, more_unwanted in map(_flattened, kept):
        wanted += more_wanted
        unwanted += more_unwanted
    return wanted, unwanted


@lru_cache(maxsize=8192)
def _label(name: str) -> str:
    return _LABEL + re.sub(r"\W", "_", name.lower())[:_MAX_LABEL_CHARS]


@lru_cache(maxsize=4096)
def _spelled(match: Match, dialect: str) -> str:
    """No term holds a quote or an operator, so users' text cannot become syntax."""
    if isinstance(match, _Term):
        return _TERM[dialect][match.is_prefix].format(match.text)
    parts = [_spelled(part, dialect) for part in match.parts]
    operator = _OPERATORS[dialect][match.operator]
    if dialect == "postgresql" and match.operator == "any":
        # Nested to the right, it is left at the first that holds, with no descent to get there.
        return "(" + f"{operator}(".join(parts) + ")" * len(parts)
    return parts[0] if len(parts) == 1 else f"({operator.join(parts)})"
