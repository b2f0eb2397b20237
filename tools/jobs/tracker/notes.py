"""What was asked in an application's interviews. It is shown again before the next round."""

from dataclasses import dataclass
from datetime import datetime

from tools.errors import ToolError
from tools.jobs.tracker import applications, texts
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.parameters import limited
from tools.jobs.tracker.tables import interview_notes
from tools.reply import Choice, Reply
from tools.text import shortened, spelled_day
from tools.undo_log import UndoableRows

MAX_CHARS = 2000
MAX_NOTES = 30  # of one application
RECALLED = 3
RECALLED_CHARS = 200


@dataclass(frozen=True)
class Note:
    heading: str  # such as 一面
    text: str
    at: datetime

    def __str__(self) -> str:
        return texts.NOTE.format(day=spelled_day(self.at), heading=self.heading, text=self.text)


def of(rows: UndoableRows, application_id: int) -> list[Note]:
    """An application's notes, oldest first."""
    found = rows.select(interview_notes, interview_notes.c.application_id == application_id)
    return [Note(row.heading, row.text, rows.local(row.written_at)) for row in found]


def add(rows: UndoableRows, application_id: int, text: str, *, heading: str) -> None:
    """Add a note, unless the same words are there under the same heading."""
    text, kept = limited(text, MAX_CHARS), of(rows, applications.get(rows, application_id).id)
    if any((note.heading, note.text) == (heading, text) for note in kept):
        return
    if len(kept) >= MAX_NOTES:
        raise ToolError(texts.TOO_MANY_NOTES.format(limit=MAX_NOTES))
    written = {"heading": heading, "text": text, "written_at": rows.now.timestamp()}
    rows.insert(interview_notes, application_id=application_id, **written)


def recap_for(rows: UndoableRows, event: Event) -> Reply:
    """The latest notes, in brief, if the event is a round of an application that has any."""
    is_round = event.application_id and event.name not in (texts.CLOSING_DUE, texts.REPLY_DUE)
    if not (kept := of(rows, event.application_id or 0) if is_round else []):
        return Reply("")
    lines = [shortened(" ".join(str(note).split()), RECALLED_CHARS) for note in kept[-RECALLED:]]
    whole = Choice(texts.SEE_NOTES.format(event.company), f"/notes #a{event.application_id}")
    return Reply("\n".join([texts.EARLIER_NOTES.format(event.company), *lines]), [whole])
