"""Confirmation over `/mcp`: a question with a code, and a tool that takes the code as a yes."""

from mcp import types
from pydantic import TypeAdapter

from agents.history import StoredCall
from gateway import texts
from gateway.engine.confirmation import MINUTES
from gateway.people import codes
from tools.errors import ToolError
from tools.result import ToolResult
from tools.store.owned import Rows
from tools.text import compact_json

TOOL = "confirm_call"
_PURPOSE = "confirmation"
_STORED = TypeAdapter(StoredCall)


def described() -> types.Tool:
    return types.Tool(
        name=TOOL,
        description=texts.CONFIRM_CALL,
        input_schema={
            "type": "object",
            "properties": {"code": {"type": "string"}},
            "required": ["code"],
        },
        annotations=types.ToolAnnotations(read_only_hint=False, destructive_hint=True),
    )


def ask(rows: Rows, stored: StoredCall) -> ToolResult:
    data = _STORED.dump_python(stored, mode="json")
    code = codes.issue(rows, _PURPOSE, seconds=MINUTES * 60, length=codes.TYPED, data=data)
    body = {"success": False, "error": texts.ASK_THE_USER.format(tool=TOOL)}
    return ToolResult(False, compact_json(body | {"question": stored.questions[-1], "code": code}))


def is_open(rows: Rows) -> bool:
    return rows.first(codes.codes, codes.codes.c.purpose == _PURPOSE) is not None


def take(rows: Rows, code: str) -> StoredCall:
    """The code is spent before its call runs, so the call runs at most once."""
    found = codes.look_up(rows.connection, _PURPOSE, code, lock=True)
    if not (found and rows.delete(codes.codes, codes.codes.c.id == found.id)):
        raise ToolError(texts.BAD_CONFIRMATION)
    return _STORED.validate_python(found.data)
