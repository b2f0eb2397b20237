"""A task is one source being collected. Its row holds all that it needs to go on after a crash."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, Text

from tools.errors import ToolError
from tools.jobs.collecting import texts
from tools.store.owned import Owned, Record, Rows
from tools.store.schema import Moment, metadata, owned_table
from tools.store.timers import Action, schedule, timers

State = Literal["waiting", "reading", "saving", "done", "failed", "cancelled"]
Readings = dict[str, Any]  # what the model has answered, by a digest of the question

ACTIVE: tuple[State, ...] = ("waiting", "reading", "saving")
MAX_ACTIVE = 10
KEPT = 50

tasks = owned_table(
    "collect_tasks",
    Column("request", Text, nullable=False),  # a digest of the message and the source
    Column("state", Text, nullable=False),
    Column("done", Integer, nullable=False, default=0),
    Column("total", Integer, nullable=False, default=0),
    Column("batch", BigInteger),
    Column("created_at", Moment, nullable=False),
    Column("name", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("file_id", BigInteger),
    Column("result", Text, nullable=False, default=""),
    Column("rejected", Text, nullable=False, default=""),
    Column("company", Text, nullable=False, server_default=""),
    Column("experienced", Boolean),
    Column("caption", Text, nullable=False, server_default=""),
    Column("redoes", BigInteger),
    Column("findings", JSON(none_as_null=True)),  # of a source that gave no job
    Column("text", Text, nullable=False),
    Column("readings", JSON, nullable=False, default={}),
)


@dataclass(frozen=True)
class Source:
    """A stored file, a text, or else a link."""

    name: str
    url: str = ""
    file_id: int | None = None
    text: str = ""
    company: str = ""  # for the jobs that name none
    experienced: bool | None = None  # whether a feed's 社招 is taken
    caption: str = ""  # the message around a link, which is read if the link gives no job
    redoes: int | None = None  # the batch that misread it, and that this reading replaces


@dataclass(frozen=True)
class Task:
    id: int
    name: str
    state: State
    done: int  # pieces while reading, rows while saving
    total: int
    batch: int | None
    result: str
    rejected: str  # which rows, and why


class Cancelled(Exception):
    """The task's owner has cancelled it, or has been forgotten."""


_SUMMARY = [tasks.c[field.name] for field in fields(Task)]
_IS_ACTIVE = tasks.c.state.in_(ACTIVE)
_NOTHING_TO_RESUME: dict[str, Any] = {"text": "", "caption": "", "readings": {}}


class Tasks(Owned):
    async def start(self, sources: Sequence[Source], action: Action, message_id: str) -> list[Task]:
        """Have `action(task_id=...)` run for each source, once for any one message."""

        def add(rows: Rows, source: Source) -> int:
            asked = repr((self.session.id, message_id, source))
            request = hashlib.sha256(asked.encode()).hexdigest()
            if known := rows.first(tasks, tasks.c.request == request):
                return int(known.id)
            if rows.count(tasks, _IS_ACTIVE) >= MAX_ACTIVE:
                raise ToolError(texts.TOO_MANY_TASKS.format(limit=MAX_ACTIVE))
            task_id = rows.insert(
                tasks, **asdict(source), request=request, state="waiting", created_at=time.time()
            )
            schedule(rows, self.session.id, action, {"task_id": task_id}, can_wait=True)
            return task_id

        def add_all(rows: Rows) -> list[Task]:
            end_abandoned(rows)
            started = [_task(_row(rows, add(rows, source))) for source in sources]
            oldest_kept = _newest(rows, KEPT)[-1].id
            rows.delete(tasks, tasks.c.id < oldest_kept, ~_IS_ACTIVE)
            return started

        return await self.write(add_all)

    async def get(self, task_id: int) -> Task:
        return _task(await self.read(lambda rows: _row(rows, task_id)))

    async def recent(self, limit: int = 5) -> list[Task]:
        """Newest first."""
        found = await self.read(lambda rows: _newest(rows, limit))
        if not any(task.state in ACTIVE for task in found):
            return found
        await self.write(end_abandoned)
        return await self.read(lambda rows: _newest(rows, limit))

    async def has_read(self, file_id: int) -> bool:
        return bool(await self.read(lambda rows: rows.count(tasks, tasks.c.file_id == file_id)))

    async def cancel(self, task_id: int) -> None:
        """The task notices at its next step, and takes back what it has saved."""

        def mark(rows: Rows) -> None:
            mine = tasks.c.id == _row(rows, task_id).id
            if not rows.update(tasks, mine, _IS_ACTIVE, state="cancelled", **_NOTHING_TO_RESUME):
                raise ToolError(texts.TASK_IS_OVER.format(task=task_id))

        await self.write(mark)

    async def work_of(self, task_id: int) -> tuple[Source, Readings]:
        row = await self.read(lambda rows: _row(rows, task_id))
        return source_of(row), row.readings

    async def advance(self, task_id: int, **values: object) -> None:
        """Record a step, or raise Cancelled."""
        mine = tasks.c.id == task_id
        if not await self.write(lambda rows: rows.update(tasks, mine, _IS_ACTIVE, **values)):
            raise Cancelled

    async def finish(self, task_id: int, state: State, result: str, **values: object) -> None:
        await self.advance(task_id, state=state, result=result, **values, **_NOTHING_TO_RESUME)


def source_of(row: Record) -> Source:
    return Source(*(row._mapping[field.name] for field in fields(Source)))


def end_abandoned(rows: Rows) -> None:
    """Fail the tasks that nothing will run again, as when one has crashed the gateway too often."""
    inbox = metadata.tables["inbox"]
    due = [row.arguments for row in rows.select(timers, timers.c.repeat.is_(None))]
    fired = rows.select(inbox, inbox.c.lane.is_not(None), inbox.c.kind == "action")
    alive = [each.get("task_id", 0) for each in (*due, *(row.payload["with"] for row in fired))]
    over = {"state": "failed", "result": texts.ABANDONED, **_NOTHING_TO_RESUME}
    its_own = [each for each in alive if isinstance(each, int)]
    rows.update(tasks, _IS_ACTIVE, tasks.c.id.not_in(its_own), **over)


def _row(rows: Rows, task_id: int) -> Record:
    if row := rows.get(tasks, task_id):
        return row
    raise ToolError(texts.NO_TASK.format(task=task_id))


def _task(row: Record) -> Task:
    return Task(*(row._mapping[column] for column in _SUMMARY))


def _newest(rows: Rows, limit: int) -> list[Task]:
    found = rows.select(tasks, columns=_SUMMARY, order_by=[tasks.c.id.desc()], limit=limit)
    return [_task(row) for row in found]
