"""Which agent answers a message: a local guess when it is sure, and otherwise a model's choice."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from agents import texts
from agents.agent import Agent
from agents.classifier import READ_CHARS, Classifier, ends, softmax
from agents.history import as_the_user_saw
from agents.models.client import Models
from agents.models.wire import ModelError, ModelRequest
from agents.topics import topics
from tools.context import ToolContext
from tools.store.text_index import terms
from tools.text import Json, compact_json

# A wrong route costs one agent's call, which hands over. That is about five of the router's.
REPAIR_COST = 5
SURE = 1 - 1 / REPAIR_COST  # the probability from which asking a model costs more than it saves
MARGIN = 0.1  # added while there are few examples, from which the probabilities are rough
STAYING = 0.35  # added to the previous agent's score
BREVITY = 5  # added to it too, divided by the message's length, since short ones tend to follow on
# An agent's least score, by how many of two signs it has: the message holds a word that is
# particular to the agent, and its `covers` says that it knows the answer.
ON_ITS_SUBJECT = {1: 5.25, 2: 6.5}

DEADLINE = 4  # seconds
MAX_TOKENS = 400  # a name takes a few, but some models think first and cannot be told not to
SHOWN_EXAMPLES = 5
SHOWN_MESSAGES = 4
EARLIER_CHARS = 120
MESSAGE_CHARS = 400

# A JSON field that holds the choice, or a word that has the first or the last line to itself.
_VERDICT = re.compile(r'"(?:name|agent)":\s*"\w+"|\A\W*\w+(?=\W*\n)|\n[^\w\n]*\w+\W*\Z')


@dataclass(frozen=True)
class Route:
    agent: Agent
    by: Literal["local", "model", "fallback"]
    reason: str  # for the operator; it never quotes the user or the model


class Router:
    def __init__(self, agents: Sequence[Agent], models: Models) -> None:
        self._models = models
        self._places = {agent.name: place for place, agent in enumerate(agents)}
        follow_ups = (files("agents") / "follow_ups.txt").read_text(encoding="utf-8").splitlines()
        known = [*map(_known_by, agents)]
        self._classifier = Classifier([*known, follow_ups])
        self._topics = dict(zip(self._places, topics(known), strict=True))

    async def route(
        self,
        text: str,
        allowed: Sequence[Agent],
        previous: str | None,
        history: Sequence[Json],
        ctx: ToolContext | None = None,
    ) -> Route:
        """`[文件] name` and `[图片]` in the text stand for attachments. `covers` needs `ctx`."""
        if len(allowed) == 1:
            return Route(allowed[0], "local", "the only agent")
        if all(agent.name != previous for agent in allowed):
            previous = None
        claiming = [a for a in allowed if ctx and a.covers and await a.covers(ctx, text)]
        chances = self._chances(text, allowed, previous, claiming)
        best, second, *_ = sorted(allowed, key=chances.__getitem__, reverse=True)
        guess = f"{best.name} {chances[best]:.0%}, {second.name} {chances[second]:.0%}"
        guess += f", after {previous}" if previous else ""
        if chances[best] >= SURE + MARGIN * (1 - self._classifier.experience):
            return Route(best, "local", guess)
        try:
            async with asyncio.timeout(DEADLINE):
                reply = await self._models.complete(_question(text, allowed, previous, history))
        except TimeoutError:
            return Route(best, "fallback", f"{guess}; no answer in {DEADLINE} s")
        except ModelError as error:
            return Route(best, "fallback", f"{guess}; model {error.kind}")
        if chosen := _named_in(reply.text, allowed):
            return Route(chosen, "model", f"{guess}; the model chose {chosen.name}")
        return Route(best, "fallback", f"{guess}; the model named no single agent")

    def _chances(
        self, text: str, allowed: Sequence[Agent], previous: str | None, claiming: list[Agent]
    ) -> dict[Agent, float]:
        """A follow-up, such as 好的, is a class of its own, which counts for the previous agent."""
        *by_place, follow_up = self._classifier.scores(text)
        scores = {agent.name: by_place[self._places[agent.name]] for agent in allowed}
        words = terms(ends(text, READ_CHARS)) if any(self._topics.values()) else []
        for agent in allowed:
            if signs := (agent in claiming) + (not self._topics[agent.name].isdisjoint(words)):
                scores[agent.name] = max(scores[agent.name], ON_ITS_SUBJECT[signs])
        if previous:
            head_start = STAYING + BREVITY / (len(text) + 1)
            scores[previous] = max(scores[previous], follow_up) + head_start
        chances = softmax([score * self._classifier.confidence for score in scores.values()])
        return dict(zip(allowed, chances, strict=True))


def _known_by(agent: Agent) -> list[str]:
    """Each phrase of its purpose serves as one more example."""
    phrases = filter(None, re.split(r"[,;.，；。、：]", agent.purpose))
    return [agent.name, *phrases, *agent.examples]


def _question(
    text: str, allowed: Sequence[Agent], previous: str | None, history: Sequence[Json]
) -> ModelRequest:
    """What never changes comes first, where a provider can cache it."""
    listed = "\n".join(compact_json(_introduction(agent)) for agent in allowed)
    said = as_the_user_saw(history)[-SHOWN_MESSAGES:]
    earlier = [{role: ends(text, EARLIER_CHARS)} for role, text in said]
    case = {"earlier": earlier, "previous": previous, "message": ends(text, MESSAGE_CHARS)}
    messages = [
        {"role": "system", "content": texts.ROUTING.format(agents=listed)},
        {"role": "user", "content": compact_json(case)},
    ]
    return ModelRequest(messages, role="router", max_tokens=MAX_TOKENS)


def _introduction(agent: Agent) -> Json:
    examples = [ends(text, EARLIER_CHARS) for text in agent.examples[:SHOWN_EXAMPLES]]
    return {"name": agent.name, "purpose": agent.purpose, "examples": examples}


def _named_in(answer: str, allowed: Sequence[Agent]) -> Agent | None:
    """Models wrap the name in quotes, JSON or a sentence, and name others as they explain."""
    for part in (" ".join(_VERDICT.findall(answer)), answer):
        words = re.findall(r"[a-z0-9_-]+", part.lower())
        named = [agent for agent in allowed if agent.name.lower() in words]
        if len(named) == 1:
            return named[0]
    return None
