"""Private rows. Every statement made here is bound to one user, so others' rows do not exist."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, func, select

from tools.conversation import Session, User
from tools.store.database import T, Transactions, serialise
from tools.store.schema import MAX_ID

Condition = ColumnElement[bool]
Record = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class Rows:
    """One user's rows, within one transaction."""

    connection: Connection
    user_id: str

    def select(
        self,
        table: Table,
        *where: Condition,
        columns: Sequence[ColumnElement[Any]] = (),
        order_by: Sequence[ColumnElement[Any]] = (),
        limit: int | None = None,
    ) -> Sequence[Record]:
        if not (where or columns or order_by or limit is not None):
            return self.connection.execute(_all_of_a_user(table), {"user": self.user_id}).all()
        query = select(*columns or table.c).where(self._owns(table), *where)
        return self.connection.execute(query.order_by(*order_by, table.c.id).limit(limit)).all()

    def first(self, table: Table, *where: Condition) -> Record | None:
        return next(iter(self.select(table, *where, limit=1)), None)

    def get(self, table: Table, row_id: int) -> Record | None:
        return self.first(table, table.c.id == row_id) if 0 < row_id <= MAX_ID else None

    def count(self, table: Table, *where: Condition) -> int:
        query = select(func.count()).where(self._owns(table), *where)
        return self.connection.execute(query).scalar_one()

    def insert(self, table: Table, /, **values: object) -> int:
        statement = table.insert().values(**values, user_id=self.user_id).returning(table.c.id)
        return int(self.connection.execute(statement).scalar_one())

    def update(self, table: Table, /, *where: Condition, **values: object) -> int:
        statement = table.update().where(self._owns(table), *where).values(values)
        return self.connection.execute(statement).rowcount

    def delete(self, table: Table, *where: Condition) -> int:
        return self.connection.execute(table.delete().where(self._owns(table), *where)).rowcount

    def keep_newest(self, table: Table, count: int, *where: Condition) -> None:
        newest = select(table.c.id).where(self._owns(table), *where).order_by(table.c.id.desc())
        self.delete(table, *where, table.c.id.not_in(newest.limit(count).correlate(None)))

    def _owns(self, table: Table) -> Condition:
        return table.c.user_id == self.user_id


@cache  # building a statement costs more than running it
def _all_of_a_user(table: Table) -> Select[*tuple[Any, ...]]:
    return select(table).where(table.c.user_id == bindparam("user")).order_by(table.c.id)


class Owned:
    """The base of a store that `ctx.mine` binds to the user who is speaking."""

    open_in_groups: ClassVar[bool] = False  # True if it shows a group nothing private

    def __init__(self, database: Transactions, user: User, session: Session) -> None:
        self._database = database
        self.user = self._user = user
        self.session = self._session = session

    async def read(self, work: Callable[[Rows], T]) -> T:
        return await self._database.read(lambda c: work(Rows(c, self._user.id)))

    async def write(self, work: Callable[[Rows], T]) -> T:
        """One user's writes never overlap, so `work` may look before it inserts."""

        def in_turn(connection: Connection) -> T:
            serialise(connection, self._user.id)
            return work(Rows(connection, self._user.id))

        return await self._database.write(in_turn)

    # The first release had only these names, and its stores may use the public ones otherwise.
    _read, _write = read, write
