"""What the model reads for us: prose, pictures, and columns that code could not place."""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from agents.jobs.collect.continuation import Reading, read_list
from agents.jobs.collect.grounding import grounded
from agents.jobs.resources import prompt
from agents.models.client import Models
from agents.models.wire import ModelError, ModelReply, ModelRequest, Role, image_part
from tools.jobs.collecting.tasks import Readings
from tools.jobs.normalise.posting import FIELDS
from tools.text import Json, compact_json
from tools.web.parts import pieces

MAX_PIECES = 40

_CONTEXT_CHARS = 300
_HEADING = re.compile(r"^#+ .{1,100}", re.M)

# Called before each question to the model, and after the last: pieces done, pieces in all, and
# the answers so far. It may raise to stop the reading.
Checkpoint = Callable[[int, int, Readings], Awaitable[object]]


async def _unrecorded(done: int, total: int, readings: Readings) -> None:
    """For a reading that need not survive a crash."""


@dataclass
class Reader:
    """Reads one source. What `known` already answers is not asked again."""

    models: Models
    known: Readings = field(default_factory=dict)
    checkpoint: Checkpoint = _unrecorded
    readings: Readings = field(default_factory=dict, init=False)
    shortfalls: set[str] = field(default_factory=set, init=False)  # keys of `texts.ENDINGS`

    async def columns(self, samples: Mapping[str, Sequence[str]]) -> Mapping[str, str]:
        """The field of each header. A table can do without, so a failure gives none."""
        key = _digest(sorted(samples))
        if key not in self.known:
            question = {"role": "user", "content": compact_json(samples)}
            try:
                reply = await self._ask("chat", [_instructions("columns"), question])
            except ModelError:
                return {}
            self.known[key] = _mapping_in(reply.text)
        mapping: Mapping[str, str] = self.known[key]
        self.readings[key] = mapping
        return mapping

    async def records(self, text: str, images: Sequence[bytes]) -> list[Json]:
        """Raises ModelError only if nothing at all could be read."""
        parts: list[str | bytes] = [*_with_context(text), *images]
        if len(parts) > MAX_PIECES:
            self.shortfalls.add("too_long")
            del parts[MAX_PIECES:]
        records: list[Json] = []
        for done, part in enumerate(parts):
            try:
                items = await self._items(part, partial(self._mark, done, len(parts)))
            except ModelError:
                if not records:
                    raise
                self.shortfalls.add("error")
                break
            records += [grounded(item, part) for item in items] if isinstance(part, str) else items
        await self._mark(len(parts), len(parts))
        return records

    async def _items(self, part: str | bytes, mark: Callable[[], Awaitable[None]]) -> list[Json]:
        async def ask(messages: Sequence[Json]) -> ModelReply:
            await mark()
            return await self._ask("chat" if isinstance(part, str) else "vision", messages)

        key = _digest(part)
        if key in self.known:
            reading = Reading(**self.known[key])
        else:
            content = part if isinstance(part, str) else [image_part(part)]
            source = {"role": "user", "content": content}
            reading = await read_list(ask, _instructions("extract"), source, prompt("extract_more"))
        if reading.ending != "error":
            self.readings[key] = vars(reading)
        if reading.ending != "complete":
            self.shortfalls.add(reading.ending)
        return reading.items

    async def _mark(self, done: int, total: int) -> None:
        await self.checkpoint(done, total, self.known | self.readings)

    async def _ask(self, role: Role, messages: Sequence[Json]) -> ModelReply:
        # Many vision models have no JSON mode.
        return await self.models.complete(ModelRequest(messages, role=role, json=role == "chat"))


def _instructions(name: str) -> Json:
    fields = "\n".join(f"- {field}：{label}" for field, label in FIELDS.items())
    return {"role": "system", "content": f"{prompt(name)}\n{fields}"}


def _with_context(text: str) -> Iterator[str]:
    """A later piece is told how the text began and which heading it stands under."""
    heading = ""
    for index, piece in enumerate(pieces(text)):
        context = f"<context>\n{text[:_CONTEXT_CHARS]}\n…\n{heading}\n</context>\n" if index else ""
        if piece.strip():
            yield context + piece
        heading = [heading, *_HEADING.findall(piece)][-1]


def _mapping_in(reply: str) -> dict[str, str]:
    with suppress(ValueError, RecursionError):
        answer = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])
        return {header: name for header, name in answer.items() if str(name) in FIELDS}
    return {}


def _digest(question: object) -> str:
    content = question if isinstance(question, bytes) else repr(question).encode()
    return hashlib.sha256(content).hexdigest()[:32]
