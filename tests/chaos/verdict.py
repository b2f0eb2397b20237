"""Judging a run by what the platforms and the ledger hold.

A message is answered if its sender's chat shows a whole reply that names it. One that got an
apology or was parked is counted apart. Any other acknowledged message is lost, and so is a yes that
nothing follows.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from agents.texts import UNSURE
from gateway import texts
from gateway.channels.texts import ANSWER_BELOW
from tests.chaos.ledger import TAG

IDEMPOTENT = {"feishu"}
CUT_SENDS = {"kill", "freeze", "long freeze", "database", "sockets"}
IN_FLIGHT_SECONDS = 2  # from the platform taking a send to the gateway having stored that

REPLY = re.compile(r"(u\d+n\d+(?: u\d+n\d+)*) (written|unknown|apology|asked)\b")
_NOTICES = {UNSURE, texts.WAITING, texts.PARKED, ANSWER_BELOW}


@dataclass(frozen=True)
class Fault:
    kind: str
    began: float
    ended: float


@dataclass(frozen=True)
class Heard:
    platform: str
    chat: str
    text: str
    at: float


@dataclass(frozen=True)
class Records:
    acknowledged: list[str]  # tags
    heard: list[Heard]  # each chat's in its order
    written: list[tuple[str, str]]  # the owner and the tag of each row, in order
    parked: list[str] = field(default_factory=list)  # the tags of each such turn
    agreed: list[str] = field(default_factory=list)  # the tags of each question that got a yes
    mixed: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


class Verdict:
    def __init__(self, records):
        self.broken = defaultdict(list)  # promise: the tags or texts that break it
        self.counts = Counter(acknowledged=len(records.acknowledged))
        self._records = records
        self._outcomes, self._asked = {}, set()
        chats = defaultdict(list)
        for heard in records.heard:
            chats[heard.chat].append(heard)
        for user, chat in chats.items():
            self._read_chat(user, chat)
        self._read_ledger()
        for tag in records.acknowledged:
            if tag in self._outcomes:
                self.counts[self._outcomes[tag]] += 1
            else:
                self.broken["lost"].append(tag)
        for tag in records.mixed:
            self.broken["wrong user"].append(tag)

    def _read_chat(self, user, chat):
        copies = defaultdict(list)
        for heard in chat:
            if reply := REPLY.match(heard.text):
                tags, outcome = reply[1].split(), reply[2]
                if set(map(_sender, tags)) != {user}:
                    self.broken["wrong user"].append(reply[1])
                    continue
                for tag in tags:
                    copies[tag, outcome == "asked"].append(heard)
                self._outcomes |= dict.fromkeys(tags, outcome)
                self._asked.update(tags if outcome == "asked" else ())
                self.counts["answers to a burst"] += len(tags) > 1
            elif heard.text not in _NOTICES:
                self.broken["stray reply"].append(heard.text)
        self._check_order([*dict.fromkeys(tag for tag, _ in copies)])
        self._check_copies(copies)
        self._read_notices(user, Counter(heard.text for heard in chat))

    def _read_notices(self, user, told):
        """They name no message, so each stands for one turn that has no other answer."""
        parked = [tags for tags in self._records.parked if _sender(tags) == user]
        for tags in parked[: told[texts.PARKED]]:
            self._outcomes |= dict.fromkeys(tags.split(), "parked")
        agreed = [tags for tags in self._records.agreed if _sender(tags) == user]
        open_yet = [tags for tags in agreed if self._outcomes.get(tags.split()[0]) == "asked"]
        excused = told[UNSURE] + max(0, told[texts.PARKED] - len(parked))
        for tags in open_yet[excused:]:
            self.broken["yes lost"].append(tags)
        self.counts["yeses"] += len(agreed)
        self.counts["told to wait"] += told[texts.WAITING]

    def _check_copies(self, copies):
        """A chat has one send in flight at a time, so a fault excuses one copy in it."""
        unused = [fault for fault in self._records.faults if fault.kind in CUT_SENDS]
        doubles = {pair: tag for (tag, _), heard in copies.items() for pair in pairwise(heard)}
        for (before, copy), tag in doubles.items():
            fault = next((each for each in unused if _cut(each, before, copy)), None)
            if fault and copy.text == before.text and copy.platform not in IDEMPOTENT:
                unused.remove(fault)
                self.counts[f"doubled in flight on {copy.platform}"] += 1
            else:
                self.broken["doubled"].append(tag)

    def _read_ledger(self):
        times, by_owner = Counter(tag for _, tag in self._records.written), defaultdict(list)
        for owner, tag in dict.fromkeys(self._records.written):
            by_owner[owner].append(tag)
            if owner != _sender(tag):
                self.broken["wrong user"].append(tag)
            if times[tag] > 1:
                self.broken["written twice"].append(tag)
        agreed = {tag for tags in self._records.agreed for tag in tags.split()}
        for tag in sorted((self._asked - agreed) & times.keys()):
            self.broken["written without a yes"].append(tag)
        for tags in by_owner.values():
            self._check_order(tags)
        for tag, outcome in self._outcomes.items():
            if outcome == "written" and not times[tag]:
                self.broken["write lost"].append(tag)
        self.counts["rows"] = times.total()

    def _check_order(self, tags):
        for earlier, later in pairwise(tags):
            if _number(later) < _number(earlier):
                self.broken["out of order"].append(later)


def _cut(fault, before, copy):
    """Whether the earlier copy was in flight at the fault, or a node woke with either."""
    began = fault.began - IN_FLIGHT_SECONDS
    if fault.kind == "database":  # the send was made, and could not be stored
        return began <= before.at <= fault.ended
    on_waking = any(0 <= each.at - fault.ended <= IN_FLIGHT_SECONDS for each in (before, copy))
    if "freeze" in fault.kind and on_waking:
        return True
    return began <= before.at <= fault.began + IN_FLIGHT_SECONDS / 2 and copy.at > fault.began


def _sender(tags):
    return TAG.match(tags)[1]


def _number(tag):
    return int(TAG.fullmatch(tag)[2])
