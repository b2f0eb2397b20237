"""`search_knowledge`, and seeing to it that an answer says where it is from."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Annotated

from agents.agent import Agent
from agents.knowledge import texts
from agents.knowledge.library import Library
from agents.middleware import Middleware
from agents.models.wire import AskModel, ModelReply, ModelRequest
from agents.texts import ANSWER_NOW, NOTHING_TO_ADD
from tools.context import ToolContext
from tools.knowledge.misses import Misses
from tools.knowledge.search import Found, Hit
from tools.knowledge.splitting import WITHIN
from tools.knowledge.wording import MAX_QUESTION_CHARS, read_question
from tools.reply import Reply
from tools.text import Json
from tools.tool import tool

FIRST_READING_SECONDS = 120  # how long a search waits for the folders to be read at the start
ROUTING_SECONDS = 2  # the router waits less, since the message may be another agent's


def with_documents(agent: Agent, paths: Sequence[Path]) -> Agent:
    knowledge = Knowledge(agent.name, agent.purpose, tuple(paths))
    return replace(
        agent,
        instructions=f"{agent.instructions}\n\n{texts.RULES}".strip(),
        tools=[knowledge, *agent.tools],
        middleware=[*agent.middleware, NamingSources()],
        offline=knowledge.best_passage,
        covers=knowledge.covers,
    )


@dataclass(frozen=True)
class Knowledge:
    """One agent's documents. Its name is fixed here, so no call can reach another's."""

    agent: str
    purpose: str
    paths: Sequence[Path]

    @tool(idempotent=True, timeout=FIRST_READING_SECONDS)
    async def search_knowledge(
        self, ctx: ToolContext, query: Annotated[str, "一个完整的问题，写明问的是什么事"]
    ) -> Json:
        """在本助手的资料里查找，返回最相关的段落及其出处。"""
        found = await self._search(ctx, query)
        listed = [{"source": _source(hit), **vars(hit)} for hit in found.hits]
        doubt = texts.UNSURE if listed else texts.NONE_FOUND
        return {"passages": listed} | ({} if found.is_sure else {"note": doubt})

    @tool(idempotent=True, writes=True)
    async def not_in_documents(self, ctx: ToolContext, question: str) -> Reply:
        """查过资料仍回答不了时调用：告诉用户，并记下问题供工作人员补充资料。"""
        await self._note_miss(ctx, question)
        return Reply(texts.NOT_COVERED)

    async def best_passage(self, ctx: ToolContext) -> str:
        """The answer when there is no model."""
        if not read_question(ctx.message.text).clues:
            return texts.ASK_AWAY.format(purpose=self.purpose.rstrip("。") or self.agent)
        found = await self._search(ctx, ctx.message.text)
        if not found.hits:
            return texts.NOT_COVERED
        best = found.hits[0]
        answer = f"{best.text}\n\n{texts.FROM.format(sources=_source(best))}"
        return answer if found.is_sure else f"{texts.NEAREST}\n\n{answer}"

    async def covers(self, ctx: ToolContext, text: str) -> bool:
        if len(text) > MAX_QUESTION_CHARS:
            return False
        with suppress(TimeoutError):
            async with asyncio.timeout(ROUTING_SECONDS):
                await ctx.shared(Library).ready(self.agent, self.paths)
        return (await ctx.shared(Library).search(self.agent, text)).is_sure

    async def _search(self, ctx: ToolContext, query: str) -> Found:
        await ctx.shared(Library).ready(self.agent, self.paths)
        found = await ctx.shared(Library).search(self.agent, query)
        if found.is_sure:
            await ctx.mine(Misses).take_back(self.agent, ctx.message.id)
        else:
            await self._note_miss(ctx, query)
        return found

    async def _note_miss(self, ctx: ToolContext, query: str) -> None:
        await ctx.mine(Misses).note(self.agent, ctx.message.id, ctx.message.text, query)


class NamingSources(Middleware):
    """Where the model has not said what its answer rests on, code does."""

    async def model_call(self, request: ModelRequest, proceed: AskModel) -> ModelReply:
        reply = await proceed(request)
        if reply.calls or not reply.text.replace(NOTHING_TO_ADD, "").strip():
            return reply
        footer = _footer(request.messages, reply.text)
        return replace(reply, text=f"{reply.text}\n\n{footer}") if footer else reply


def _footer(messages: Sequence[Json], answer: str) -> str:
    if texts.NOT_COVERED in str(messages[-1]):  # the user has just been told
        return ""
    if not (searches := list(_searches_of_the_turn(messages))):
        return texts.NOT_SEARCHED if _is_from_memory(messages) else ""
    hits = [Hit(p["document"], p["section"], "") for passages in searches for p in passages]
    if any(_is_named(hit, answer) for hit in hits):
        return ""
    sources = "；".join(list(dict.fromkeys(map(_source, hits)))[:3])
    return texts.LOOKED_AT.format(sources=sources) if hits else texts.NOTHING_FOUND


def _is_from_memory(messages: Sequence[Json]) -> bool:
    """Whether this agent was asked more than a greeting, and no tool of its own has worked."""
    for message in reversed(messages):
        if message["role"] == "tool" and message["content"].startswith('{"success":true'):
            return False
        if message["role"] == "user" and message["content"] != ANSWER_NOW:
            return bool(read_question(message["content"].partition("<context>")[0]).clues)
    return False


def _searches_of_the_turn(messages: Sequence[Json]) -> Iterator[list[Json]]:
    """The passages of each, the latest first."""
    for message in reversed(messages):
        if message["role"] == "user" and "<context>" in message["content"]:
            return
        if message["role"] == "tool" and '"data":{"passages":[' in message["content"][:50]:
            yield json.loads(message["content"])["data"]["passages"]


def _source(hit: Hit) -> str:
    section = hit.section.removeprefix(PurePosixPath(hit.document).stem + WITHIN)
    return texts.SOURCE.format(document=hit.document, section=section)


def _is_named(hit: Hit, text: str) -> bool:
    return PurePosixPath(hit.document).stem in text and hit.section.rpartition(WITHIN)[2] in text
