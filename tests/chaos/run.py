"""A run: users write, faults strike, and what everyone saw is written down."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from sqlalchemy import select

from agents.texts import UNSURE
from gateway import texts
from gateway.engine.inbox import inbox
from gateway.people.identity import handle_of, identities
from tests.chaos.deployment import Deployment
from tests.chaos.faults import KINDS, Faults
from tests.chaos.ledger import TAG, LedgerModel, entries
from tests.chaos.verdict import REPLY, Heard, Records
from tests.support import until

TOOLS = ("enter", "enter_and_tell", "enter_after_a_yes", "hand_over")
SETTINGS = {"agents": ["tests.chaos.plug_in"], "limits": {"messages_per_minute": 60}}
MAX_BURST = 4  # iLink takes only so many replies after a user's last message


@dataclass(frozen=True)
class Plan:
    seed: int
    users: int = 500
    messages_each: int = 20
    faults: int = 50
    per_second: float = 40
    kinds: tuple[str, ...] = KINDS
    patience: float = 180  # seconds in which nothing at all happens, until everyone gives up

    @property
    def messages(self):
        return self.users * self.messages_each


async def suffer(plan, folder, postgres):
    """The records of three nodes on the PostgreSQL server or, with none, of one on SQLite."""
    async with (
        LedgerModel(plan.seed, TOOLS) as model,
        Deployment(folder, model, postgres, nodes=3 if postgres else 1, **SETTINGS) as deployment,
    ):
        return await Run(deployment, plan).records()


class Run:
    def __init__(self, deployment, plan):
        self._deployment, self._plan = deployment, plan
        self._faults = Faults(deployment)
        self._platform_of = {
            f"u{number}": platform
            for number, platform in zip(range(plan.users), cycle(deployment.platforms))
        }
        self._sent = {}
        self._yeses = {}  # by the tags that were asked about
        self._pace = asyncio.Lock()

    async def records(self):
        async with asyncio.TaskGroup() as group:
            for user in self._platform_of:
                group.create_task(self._talk(user))
            await self._strike(group)
        with suppress(TimeoutError):  # the verdict names what is missing
            await self._deployment.idle(self._plan.patience)
        return await self._written_down()

    async def _talk(self, user):
        """In bursts: each message follows the acknowledgement of the last, not its answer."""
        platform, random = self._platform_of[user], Random(f"{self._plan.seed} {user}")
        tags = (f"{user}n{number}" for number in range(self._plan.messages_each))
        while burst := list(islice(tags, random.randint(1, MAX_BURST))):
            async with self._pace:
                await asyncio.sleep(len(burst) / self._plan.per_second)
            chat = platform.replies[user]
            try:
                earlier = len(chat)
                for tag in burst:
                    await self._say(user, tag, self._sent, tag)
                answer = await self._answer_to(tag, chat, earlier)
                if answer and answer[2] == "asked" and random.random() < 0.8:
                    earlier = len(chat)
                    await self._say(user, texts.YES, self._yeses, answer[1])
                    await self._answer_to(tag, chat, earlier, other_than="asked")
            except TimeoutError:
                return

    async def _say(self, user, text, record, key):
        sent = record[key] = await self._platform_of[user].say(user, text)
        await self._until(lambda: sent.acked)

    async def _answer_to(self, tag, chat, earlier, other_than=""):
        """The match of the reply that names the tag, or None for a notice, which names nothing."""

        def answers():
            said = [reply.text for reply in chat[earlier:] if not reply.streaming]
            named = [m for m in map(REPLY.match, said) if m and tag in m[1].split()]
            notices = [None for text in said if text in (texts.PARKED, UNSURE)]
            return [each for each in named if each[2] != other_than] + notices

        return (await self._until(answers))[0]

    async def _until(self, condition):
        """However slow the machine, as long as the run gets on."""
        while True:
            before = self._progress()
            try:
                return await until(condition, self._plan.patience)
            except TimeoutError:
                if self._progress() == before:
                    raise

    def _progress(self):
        return len(self._sent), sum(len(each.replies[u]) for u, each in self._platform_of.items())

    async def _strike(self, group):
        """Each fault waits for its share of the messages, so a slow machine suffers them all."""
        plan, random = self._plan, Random(self._plan.seed)
        kinds = random.sample(list(islice(cycle(plan.kinds), plan.faults)), plan.faults)
        marks = sorted(random.uniform(0.03, 0.95) * plan.messages for _ in kinds)
        for kind, mark in zip(kinds, marks, strict=True):
            try:
                await self._until(lambda mark=mark: len(self._sent) >= mark)
            except TimeoutError:
                return
            group.create_task(self._faults.inflict(kind, Random(random.random())))

    async def _written_down(self):
        rows = self._deployment.rows
        user_of = {
            handle_of(platform.name, platform.user_id(user)): user
            for user, platform in self._platform_of.items()
        }
        known = await rows(select(identities).where(identities.c.handle.in_(user_of)))
        owners = {row.user_id: user_of[row.handle] for row in known}
        ledger = await rows(select(entries).order_by(entries.c.id))
        parked = await rows(select(inbox).filter_by(outcome="parked").order_by(inbox.c.id))
        return Records(
            acknowledged=[tag for tag, sent in self._sent.items() if sent.acked],
            heard=[
                Heard(platform.name, chat, reply.text, reply.at)
                for platform in self._deployment.platforms
                for chat, replies in platform.replies.items()
                for reply in replies
            ],
            written=[(owners.get(row.user_id), row.tag) for row in ledger],
            parked=_tags_by_turn(parked),
            agreed=[tags for tags, sent in self._yeses.items() if sent.acked],
            mixed=self._deployment.model.mixed,
            faults=self._faults.suffered,
        )


def _tags_by_turn(rows):
    turns = defaultdict(list)
    for row in filter(lambda row: TAG.fullmatch(row.payload["text"]), rows):
        merged = [int(step["name"]) for step in row.trace if step["kind"] == "merged"]
        turns[max([row.id, *merged])].append(row.payload["text"])
    return [" ".join(tags) for tags in turns.values()]
