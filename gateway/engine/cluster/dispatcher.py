"""The dispatcher of a cluster. Every node takes jobs, and every node replaces a dead one's."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from procrastinate import App, JobContext, PsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.worker import Worker
from sqlalchemy import Connection

from gateway.engine import dispatcher
from gateway.engine.cluster import queue
from gateway.engine.cluster.leases import Lease
from gateway.engine.lanes import Step, until_done
from gateway.telemetry.logs import describe
from tools.store.postgres import PostgresDatabase
from tools.tasks import every, running

DEAD_AFTER_SECONDS = 15.0  # of silence; then a node's turns and connections are taken over
POLL_SECONDS = 0.25  # procrastinate sends no notice when a lock frees

log = logging.getLogger(__name__)


class _Worker(Worker):
    async def _persist_job_status(self, *args: Any, **kwargs: Any) -> None:
        """A job that cannot be ended has been replaced, or will be. That needs no traceback."""
        with suppress(ConnectorException):
            await super()._persist_job_status(*args, **kwargs)


class ClusterDispatcher:
    def __init__(self, database: PostgresDatabase, channels: Collection[str]) -> None:
        self._database = database
        self._channels = channels
        self._name = secrets.token_hex(8)
        self._leases: dict[str, Lease] = {}
        self._worker_id: int | None = None  # of a worker that ended and could not say so
        self._draining: set[int] = set()
        self._unaccounted: set[int] = set()

    def enqueue(self, connection: Connection, lane: str) -> None:
        queue.enqueue(connection, lane)

    async def run(self, step: Step) -> None:
        """A procrastinate worker ends at any error of the database, so each is replaced."""
        # It reports an outage in tracebacks, many times a second; the line below does it once.
        logging.getLogger("procrastinate").setLevel(logging.CRITICAL)
        logging.getLogger("psycopg").setLevel(logging.CRITICAL)
        while True:
            try:
                await self._work(step)
            except Exception as error:
                cause = describe(error.__cause__ or error).partition("\n")[0]
                log.warning("this node takes no turns for now: %s", cause)
            if _is_stopping(asyncio.current_task()):
                raise asyncio.CancelledError  # an error while stopping took its place
            await asyncio.sleep(1)

    async def alone(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        write = self._database.write_at_once
        self._leases[name] = Lease(write, name, self._name, DEAD_AFTER_SECONDS)
        await self._leases[name].guard(work)

    def holds(self, name: str) -> bool:
        return self._leases[name].held

    async def _work(self, step: Step) -> None:
        connector = PsycopgConnector(
            conninfo=self._database.conninfo, min_size=1, max_size=4, timeout=3
        )
        app, owner = App(connector=connector), asyncio.current_task()

        async def step_unless_stopping(lane: str) -> bool:
            return not _is_stopping(owner) and await step(lane)

        @app.task(name=queue.TASK, pass_context=True)
        async def drain(context: JobContext) -> None:
            await self._drain(step_unless_stopping, context.job.id or 0, context.job.lock or "")

        worker = _Worker(
            app,
            concurrency=dispatcher.TURNS_AT_ONCE,
            fetch_job_polling_interval=POLL_SECONDS,
            update_heartbeat_interval=DEAD_AFTER_SECONDS / 5,
            stalled_worker_timeout=DEAD_AFTER_SECONDS,
            shutdown_graceful_timeout=dispatcher.GRACE_SECONDS,
            install_signal_handlers=False,
            delete_jobs="always",
        )
        await self._database.write(lambda connection: queue.dismiss(connection, self._worker_id))
        repairs = partial(every, DEAD_AFTER_SECONDS / 7, partial(self._repair, worker))
        async with app.open_async(), running(repairs()):
            try:
                await worker.run()  # type: ignore[no-untyped-call]
            finally:
                self._worker_id = worker.worker_id

    async def _drain(self, step: Step, job_id: int, lane: str) -> None:
        """Run the lane's turns until it is empty, or until the job is replaced."""
        steps = count()

        async def step_if_ours(lane: str) -> bool:
            is_just_taken = next(steps) == 0
            ours = is_just_taken or await self._database.read(partial(queue.is_live, job_id))
            return ours and await step(lane)

        self._draining.add(job_id)
        try:
            while await until_done(step_if_ours, lane):
                pass
        finally:
            self._draining.discard(job_id)

    async def _repair(self, worker: Worker) -> None:
        """A job of ours that is idle at two checks in a row was lost with a connection."""
        taken = await self._database.read(lambda c: queue.taken_by(c, worker.worker_id))
        idle = taken - self._draining
        lost, self._unaccounted = idle & self._unaccounted, idle
        await self._database.write(
            lambda connection: queue.repair(connection, self._channels, DEAD_AFTER_SECONDS, lost)
        )


def _is_stopping(task: asyncio.Task[object] | None) -> bool:
    return bool(task and task.cancelling())
