"""Private rows whose changes can be taken back, all that one message did at a time."""

from tools.undo_log.log import UndoableRows, change_rows, read_rows
from tools.undo_log.undoing import receipt, undo, undo_command

__all__ = ["UndoableRows", "change_rows", "read_rows", "receipt", "undo", "undo_command"]
