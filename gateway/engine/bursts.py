"""Messages that one turn takes together: a thought typed in pieces, or a file and its question."""

from collections.abc import Sequence

from gateway.engine.rows import InboxRow
from gateway.messages import as_command

MAX_TEXT_CHARS = 20_000  # of a message, and of a burst
MAX_ATTACHMENTS = 10
MAX_MESSAGES = 10
MAX_RESTARTS = 3  # of a turn that has begun; then someone who keeps typing is answered


def first_of(lane: Sequence[InboxRow]) -> Sequence[InboxRow]:
    """The oldest row, with the plain messages behind it as far as they fit into one."""
    chars = media = 0
    for place, row in enumerate(lane):
        if not is_plain(row):
            return lane[: place or 1]
        chars, media = chars + len(row.payload["text"]), media + len(row.payload["media"])
        if chars > MAX_TEXT_CHARS or media > MAX_ATTACHMENTS:
            return lane[: place or 1]
    return lane


def is_plain(row: InboxRow) -> bool:
    """Commands, taps and timers always have a turn of their own."""
    if row.kind != "message":
        return False
    return not (row.payload.get("tapped") or as_command(row.payload["text"]))


def is_only_files(burst: Sequence[InboxRow]) -> bool:
    """Whether it is only files, whose question may be on its way. A voice note is a question."""
    kinds = {each["kind"] for row in burst for each in row.payload["media"]}
    has_words = any(row.payload["text"].strip() for row in burst)
    return bool(kinds) and "audio" not in kinds and not has_words
