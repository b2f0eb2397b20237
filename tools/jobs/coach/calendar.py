"""A private address from which a phone's calendar reads the user's events."""

import ipaddress
import secrets
from contextlib import suppress
from typing import Annotated, Literal
from urllib.parse import urlsplit

from sqlalchemy import Column, Connection, Text

from tools.context import ToolContext
from tools.jobs.coach import texts
from tools.jobs.tracker import texts as tracker_texts
from tools.reply import Choice, Reply, Secret
from tools.services import Site
from tools.store.schema import owned_table
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows, receipt
from tools.undo_log.log import identified_by

PATH = "/calendar/{key}.ics"

# The key is stored as it is, since the user may ask for the same address on another phone.
calendar_keys = owned_table(
    "calendar_keys", Column("key", Text, nullable=False, unique=True), info=identified_by()
)


@tool(max_calls=2)
async def calendar_address(
    ctx: ToolContext,
    action: Annotated[Literal["show", "renew", "revoke"], "renew 是作废旧的换一个"] = "show",
) -> Reply:
    """给出或停用私密的日历订阅地址，手机日历靠它自动同步日程。"""

    def work(rows: UndoableRows) -> tuple[str, str]:
        revoked = rows.delete(calendar_keys) if action != "show" else 0
        if action == "revoke":
            return texts.CALENDAR_REVOKED if revoked else texts.NO_CALENDAR, ""
        if row := rows.first(calendar_keys):
            return texts.CALENDAR_AGAIN, row.key
        rows.insert(calendar_keys, key=(key := secrets.token_hex(20)))
        return texts.CALENDAR_RENEWED if revoked else texts.CALENDAR_MADE, key

    heading, key = await change_rows(ctx, work)
    if not key:
        return await receipt(ctx, Reply(heading, key="calendar"))
    site = ctx.shared(Site).url
    lines = [heading, site + PATH.format(key=key), "", texts.CALENDAR_HOW]
    choices = [
        Choice(texts.RENEW, f"/calendar {texts.RENEW}"),
        Choice(texts.REVOKE, f"/calendar {texts.REVOKE}"),
        Choice(texts.AS_A_FILE, f"/applications {tracker_texts.EXPORT}"),
    ]
    text = "\n".join([*lines, *[texts.CALENDAR_IS_LOCAL] * _is_local(site)])
    return await receipt(ctx, Secret(text, choices, key="calendar"))


def owner_of(connection: Connection, key: str) -> str | None:
    row = connection.execute(calendar_keys.select().filter_by(key=key)).first()
    return row.user_id if row else None


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return not ipaddress.ip_address(host).is_global
    return host == "localhost"
