"""What models write for their own servers: thoughts in tags, calls as text, special tokens."""

import re
from dataclasses import dataclass

_BAR = r"\s*+[|｜‖]++\s*+"
_THINK = r"(?:\w{1,20}[:_])?(?:think(?:ing|_\w+)?|thoughts?|reasoning)"
_BEGINS = (
    rf"(?<!`)<{_THINK}(?:\s[^<>]*)?>|◁think▷|\[THINK\]|<\|begin_of_thought\|>"
    r"|<\|channel\|?>(?:analysis|thought)|<\|START_THINKING\|>"
)
_ENDS = (
    rf"(?<!`)</{_THINK}\s*>|◁/think▷|\[/THINK\]|<\|end_of_thought\|>"
    r"|<channel\|>|<\|channel\|>final<\|message\|>|<\|END_THINKING\|>"
)
_THOUGHT = re.compile(rf"(?:{_BEGINS}).*?(?:{_ENDS}|(?=<\|channel\|>commentary)|\Z)", re.I | re.S)
_LONE_END = re.compile(_ENDS, re.I)
_CALL = re.compile(
    rf"</?{_BAR}(?:DSML|tool[▁_]|function_?call|python_tag|action_start|start_action)"
    r"|<\|channel\|>commentary|```tool_(?:code|call)"
    r"|(?<!`)</?(?:\w+:)?(?:\w+_)?(?:tool_?(?:calls?|use|code)|function_?calls?|arg_key)\b[^<>]*>"
    r"|(?<!`)<(?:\w+:)?(?:invoke|function)(?:\s+name)?\s*=|\[TOOL_CALLS?\]|✿FUNCTION✿",
    re.I,
)
_JSON_START = r"\A\s*+(?:```\w*+\s*+)?\[?\s*+\{"
_JSON_CALL = re.compile(rf'{_JSON_START}\s*"name"\s*:\s*"[\w.-]+"\s*,\s*"(?:arguments|parameters)"')
_TOKEN = re.compile(
    rf"<\|start\|>assistant|<\|channel\|?>\w*|<{_BAR}[\w▁]{{1,40}}{_BAR}>|(?<!`)</?answer>"
)
_UNFINISHED = re.compile(
    rf"(?:[<◁][^<>▷\n]{{0,64}}|[\[✿]/?[A-Z_]{{0,11}}|`{{1,3}}(?:t[a-z_]{{0,8}})?)\Z|{_JSON_START}.*",
    re.S,
)


@dataclass(frozen=True)
class Spoken:
    text: str
    has_call: bool  # a call was written as text, and `text` is what came before it
    began_in_thought: bool  # a thought had no opening tag, because the prompt held that


def spoken(content: str, *, has_tools: bool) -> Spoken:
    *thought, rest = _LONE_END.split(_THOUGHT.sub("", content))
    before, *call = _CALL.split(rest, maxsplit=1)
    if has_tools and _JSON_CALL.match(before):
        return Spoken("", True, bool(thought))
    return Spoken(_TOKEN.sub("", before), bool(call), bool(thought))


def settled(text: str) -> str:
    """A streamed text without an ending that may be the start of a tag."""
    return _UNFINISHED.sub("", text)
