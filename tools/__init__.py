"""What an agent can do, and the data it does it with."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tools.context import ToolContext
from tools.errors import ToolError, TransientError
from tools.reply import Choice, Reply
from tools.result import ToolResult
from tools.tool import tool

if TYPE_CHECKING:
    from tools.store.files import Files
    from tools.store.owned import Owned
    from tools.store.schema import owned_table
else:

    def __getattr__(name: str) -> object:
        """These come with SQLAlchemy, which the process that parses files does without."""
        homes = {"Files": "files", "Owned": "owned", "owned_table": "schema"}
        if name not in homes:
            raise AttributeError(f"module 'tools' has no attribute {name!r}")
        return resolve_name(f"tools.store.{homes[name]}:{name}")


__all__ = [
    "Choice",
    "Files",
    "Owned",
    "Reply",
    "ToolContext",
    "ToolError",
    "ToolResult",
    "TransientError",
    "owned_table",
    "tool",
]
