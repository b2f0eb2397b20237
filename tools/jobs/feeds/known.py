"""Which feed a link, a page or a saved answer belongs to."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tools.jobs.feeds.abroad import ABROAD
from tools.jobs.feeds.boards import BOARDS
from tools.jobs.feeds.employers import EMPLOYERS, TENCENT
from tools.jobs.feeds.feed import Feed, Values, at, place_of
from tools.jobs.feeds.systems import SYSTEMS
from tools.web.polite import vendor_of

BUILT_IN = (*SYSTEMS, *BOARDS, *ABROAD, *EMPLOYERS)

_FOR_THE_EXPERIENCED = re.compile(r"/(?:social|society|experienced|apply)\b", re.I)


@dataclass(frozen=True)
class Site:
    """A feed, at one link."""

    feed: Feed
    values: Values

    @property
    def tenant(self) -> str:
        """What the link calls the employer."""
        host: str = self.values.get("host", "")
        return self.values.get("tenant") or (
            host.split(".")[0] if self.feed.vendor in host else host
        )

    @property
    def is_for_the_experienced(self) -> bool:
        """Whether the link is to a 社招 list, in which case those jobs are wanted."""
        return self.feed is TENCENT or bool(_FOR_THE_EXPERIENCED.search(self.values["link"]))


class Feeds:
    def __init__(self, offers: Iterable[object] = ()) -> None:
        """Packs' feeds come first, so that one can take a built-in one's place."""
        self.all: Sequence[Feed] = [*(f for f in offers if isinstance(f, Feed)), *BUILT_IN]

    def at_link(self, link: str) -> Site | None:
        found = ((feed, feed.values_in(link[:2000])) for feed in self.all)
        return next((Site(feed, values) for feed, values in found if values), None)

    def behind(self, link: str, page: bytes) -> Site | None:
        """The feed that a link has redirected to, or that serves an employer's own domain."""
        if site := self.at_link(link):
            return site
        signed = (feed for feed in self.all if feed.sign and re.search(feed.sign.encode(), page))
        return next((Site(feed, place_of(link)) for feed in signed), None)

    def vendor_at(self, link: str) -> str:
        site = self.at_link(link)
        return (site and site.feed.vendor) or vendor_of(link)

    def of_answer(self, answer: object) -> tuple[Feed, bool] | None:
        """The feed whose saved answer this is, and whether it lists talks."""
        for feed in self.all:
            for each in (feed, *feed.talks):
                with suppress(ValueError, TypeError, AttributeError):
                    if at(each.shape, answer) and isinstance(at(each.rows, answer), list):
                        return each, each is not feed
        return None
