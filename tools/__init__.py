"""What an agent can do, and the data it does it with."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tools.context import ToolContext
from tools.errors import ToolError, TransientError
from tools.reply import Choice, Reply
from tools.result import ToolResult
from tools.services import Service, Services, Site
from tools.tool import tool

if TYPE_CHECKING:
    from tools.settings import Settings
    from tools.store.database import Database
    from tools.store.files import Files
    from tools.store.owned import Owned
    from tools.store.schema import numbered_table, owned_table
else:
    _HOMES = {
        "Database": "store.database",
        "Files": "store.files",
        "Owned": "store.owned",
        "Settings": "settings",
        "numbered_table": "store.schema",
        "owned_table": "store.schema",
    }

    def __getattr__(name: str) -> object:
        """Import these on first use, so that the process that parses files skips SQLAlchemy."""
        if name not in _HOMES:
            raise AttributeError(f"module 'tools' has no attribute {name!r}")
        return resolve_name(f"tools.{_HOMES[name]}:{name}")


__all__ = [
    "Choice",
    "Database",
    "Files",
    "Owned",
    "Reply",
    "Service",
    "Services",
    "Settings",
    "Site",
    "ToolContext",
    "ToolError",
    "ToolResult",
    "TransientError",
    "numbered_table",
    "owned_table",
    "tool",
]
