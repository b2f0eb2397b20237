"""What the user asked for in their own words.

The model that calls these tools has read pages and files, so its call alone proves nothing. The
message is the one thing in a turn that no page can write.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from tools.conversation import Message
from tools.jobs.normalise.links import links

MAX_ORDER_CHARS = 80  # anything longer is pasted material

_QUESTION = re.compile(r"[吗么?？]|如何|是否|哪|\b(?:how|what|why|which)\b", re.I)
_NEGATION = r"(?:不|别|勿|没(?!问题)|未|待|已|取消|don'?t|not|never)[^，。,.;；]{0,6}?"
_EVERYTHING = re.compile(r"全部|所有|全都|\b(?:all|everything)\b", re.I)


@dataclass(frozen=True)
class Order:
    """Something that is done only when the message says so."""

    verbs: str

    def given_in(self, message: Message) -> bool:
        words = without_links(message.text)
        return (
            len(words) <= MAX_ORDER_CHARS
            and not message.attachments
            and not _QUESTION.search(words)
            and bool(re.search(self.verbs, words, re.I))
            and not re.search(f"{_NEGATION}(?:{self.verbs})", words, re.I)
        )

    def covers(self, message: Message, *names: Collection[int], latest: bool) -> bool:
        """The order is given, and is about the thing that any of `names` numbers.

        A message with no number in it is about the latest thing, or about all if it says so.
        """
        if not self.given_in(message):
            return False
        if named := numbers_in(message):
            return any(name and named.issuperset(name) for name in names)
        return latest or (self is PUBLISH and bool(_EVERYTHING.search(message.text)))


PUBLISH = Order(r"发布(?!时间|日期|者|人|的|了|过)|上架|审核通过|\bpublish\b")
REMOVE = Order("撤|删|回滚|下架|丢|扔|去掉|不要了|undo|delete|discard|remove|roll back")
CORRECT = Order("改|修正|更正|纠正|应该是|应为|补上|清空|correct|change|fix|set")
WATCH = Order("盯|监控|关注|定时|定期|每|来源|[据息集]源|watch|monitor|every|daily")
UNWATCH = Order("停|删|移除|去掉|取消|不[用要再]|别|stop|remove|delete|unwatch")


def numbers_in(message: Message) -> set[int]:
    return set(map(int, re.findall(r"\d{1,18}", without_links(message.text))))


def without_links(text: str) -> str:
    for link in links(text):
        text = text.replace(link, "")
    return text
