"""The link from one page of a list to the next."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin, urlsplit

from tools.web.download import Download

if TYPE_CHECKING:
    from bs4 import Tag

_NEXT = re.compile(r"\W{0,3}(?:下一?页|后一?页|下一頁|next(?: page)?)\W{0,3}", re.I)
_ARROW = re.compile(r"[>›→]")


def next_page(page: Download) -> str | None:
    """Its address on the same site. Empty if only a script can reach it, None if none exists."""
    from bs4 import BeautifulSoup
    from bs4.filter import SoupStrainer

    if "html" not in page.media_type:
        return None
    tags = BeautifulSoup(page.content, "lxml", parse_only=SoupStrainer(["a", "link"]))
    for tag in filter(_leads_on, tags.find_all(["a", "link"])):
        with suppress(ValueError):
            href = str(tag.get("href", "")).strip()
            url = urldefrag(urljoin(page.url, href)).url
            if urlsplit(url).netloc == urlsplit(page.url).netloc and url != page.url:
                return url
            if tag.get("onclick") or re.match(r"javascript:(?!;|void)", href):
                return ""
    return None


def _leads_on(tag: "Tag") -> bool:
    if "disabled" in str(tag.get("class")) or tag.has_attr("disabled"):
        return False
    names = (" ".join(tag.get_text().split()), str(tag.get("title")), str(tag.get("aria-label")))
    is_named = any(map(_NEXT.fullmatch, names)) or _ARROW.fullmatch(names[0])
    return "next" in tag.get_attribute_list("rel") or bool(is_named)
