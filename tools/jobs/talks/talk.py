"""One talk or fair."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Self
from zoneinfo import ZoneInfo

from tools.text import shortened

CHINA = ZoneInfo("Asia/Shanghai")  # the sites give their times with no zone


@dataclass(frozen=True)
class Talk:
    identity: str
    kind: str
    title: str
    day: date
    begins: time | None
    ends: time | None
    place: str
    majors: str
    url: str

    @classmethod
    def of(cls, identity: str, texts: Mapping[str, str]) -> Self | None:
        """None if it has no day or no title."""
        try:
            day, title = date.fromisoformat(texts["day"][:10]), texts["title"]
        except (KeyError, ValueError):
            return None
        begins, ends = (_time(texts.get(name, "")) for name in ("begins", "ends"))
        place, majors = (shortened(texts.get(name, ""), 100) for name in ("place", "majors"))
        name, url = shortened(title, 100), texts.get("url", "")
        return cls(identity, texts.get("kind", ""), name, day, begins, ends, place, majors, url)

    @property
    def start(self) -> datetime:
        return datetime.combine(self.day, self.begins or time(9), CHINA)


def _time(text: str) -> time | None:
    """17:00, or seconds since the epoch."""
    if re.fullmatch(r"[12]\d{9}", text):
        return datetime.fromtimestamp(int(text), CHINA).time()
    with suppress(ValueError):
        if found := re.match(r"(\d\d?)[:：](\d\d)", text):
            return time(int(found[1]), int(found[2]))
    return None
