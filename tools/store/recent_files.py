"""The files that a message can be about.

Older ones are out of reach until the user names them, so that a page which the model has read
cannot send it after last month's résumé.
"""

import time

from sqlalchemy import func, literal

from tools.conversation import Attachment, Message
from tools.errors import ToolError
from tools.store.files import Files, files

RECENT_SECONDS = 3600
NOT_RECENT = "手边没有这个文件。请用户重新发送，或在消息里写出完整的文件名。"


class RecentFiles(Files):
    async def about(self, message: Message) -> list[Attachment]:
        """Those attached to it, named in it, or sent within the hour. Newest first."""
        text = literal(message.text[:1000])
        named = files.c.name.contains(".") & (func.replace(text, files.c.name, "") != text)
        attached = files.c.id.in_([file.id for file in message.attachments])
        recent = files.c.created_at > time.time() - RECENT_SECONDS
        where = attached | named | recent, *self._visible()
        columns, order = list(files.c["id", "name", "kind", "size"]), [files.c.id.desc()]
        found = await self.read(
            lambda rows: rows.select(files, *where, columns=columns, order_by=order, limit=50)
        )
        return [Attachment(*row) for row in found]

    async def pick(self, message: Message, file_id: int | None) -> Attachment:
        """That file, or with no id the newest."""
        for file in await self.about(message):
            if file_id in (file.id, None):
                return file
        raise ToolError(NOT_RECENT)
