"""An application's two deadlines as events: the last day to apply, and to answer an offer."""

from dataclasses import replace

from tools.jobs.tracker import events, texts
from tools.jobs.tracker.application import ACCEPTED, CLOSED, SAVED, Application
from tools.jobs.tracker.event import Event
from tools.undo_log import UndoableRows
from tools.when import When


def schedule_closing(rows: UndoableRows, application: Application) -> Event | None:
    """Put a saved job's deadline on the calendar, if it is known and not over."""
    day = application.post.closes_on
    if application.stage != SAVED or day is None or day < rows.now.date():
        return None
    closing = Event(texts.CLOSING_DUE, events.whole_day(rows, day), application.post.url)
    return _schedule(rows, application, closing)


def schedule_reply(rows: UndoableRows, application: Application, by: When) -> Event:
    return _schedule(rows, application, Event(texts.REPLY_DUE, replace(by, deadline=True)))


def cancel_needless(rows: UndoableRows, application: Application) -> list[str]:
    """Cancel the events that the application's stage makes needless, and say which."""
    needless = [
        event
        for event in events.ahead(rows, application.id)
        if application.stage in CLOSED
        or (application.stage == ACCEPTED and event.name == texts.REPLY_DUE)
        or (application.stage != SAVED and event.is_closing)
    ]
    for event in needless:
        events.delete(rows, event)
    return [
        texts.CLOSING_CANCELLED if event.is_closing else texts.EVENT_CANCELLED.format(event=event)
        for event in needless
    ]


def _schedule(rows: UndoableRows, application: Application, event: Event) -> Event:
    for earlier in events.ahead(rows, application.id):
        if earlier.name == event.name:
            return events.put(rows, replace(earlier, when=event.when))
    return events.put(rows, event.tied_to(application))
