from typing import get_args, get_type_hints

import pytest

from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.engine.rows import InboxRow, OutboxRow
from gateway.people.identity import sessions, users
from gateway.people.rows import ChatRow, SessionRow


@pytest.mark.parametrize(
    ("row", "tables"),
    [
        (InboxRow, [inbox]),
        (OutboxRow, [outbox]),
        (ChatRow, [sessions]),
        (SessionRow, [users, sessions]),
    ],
)
def test_a_rows_type_has_its_tables_columns_and_knows_which_may_be_null(row, tables):
    declared = {name: type(None) in get_args(hint) for name, hint in get_type_hints(row).items()}
    columns = {c.name: c.nullable and c.name != "payload" for table in tables for c in table.c}

    assert declared == columns
