"""Private rows whose changes can be taken back, all that one message did at a time."""

from tools.undo_log.log import UndoableRows, change_rows, read_rows

__all__ = ["UndoableRows", "change_rows", "read_rows"]
