"""From values to HTML. Whatever a user, a model or a page wrote stays text."""

import json
import math
import re
import secrets
from collections.abc import Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

import segno
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markupsafe import Markup

from tools.text import shortened, storable

_PAD = "\u2060"  # neither a space nor punctuation, and not seen
_AS_SPACES = dict.fromkeys(map(ord, "，。、；：！？（）【】《》“”" + _PAD), " ")
_BOLD = re.compile(r"\*\*(?=[^\s*])([^*\n]++)(?<=\S)\*\*")


def render(packages: Sequence[str], template: str, values: dict[str, Any]) -> str:
    """The template is the console's own, or of one of `packages`."""
    return _environment(*packages).get_template(template).render(values)


def is_web_link(url: object) -> bool:
    return isinstance(url, str) and url.lower().startswith(("http://", "https://"))


@lru_cache(maxsize=256)  # the chat is drawn again for each piece of an answer
def markdown(text: str) -> Markup:
    """CommonMark takes `**注意：**薪资` for bold only with no punctuation next to the marks."""
    html = _Markdown().render(_BOLD.sub(_padded, text)).replace(_PAD, "")
    html = html.replace("<table>", '<div class="sideways"><table>').replace(
        "</table>", "</table></div>"
    )
    return Markup(html.replace("<a href=", '<a target="_blank" rel="noopener noreferrer" href='))


def _padded(bold: re.Match[str]) -> str:
    before, after = ("" if edge.isalnum() else _PAD for edge in (bold[1][0], bold[1][-1]))
    return f"**{before}{bold[1]}{after}**"


class _BareLinks(LinkifyIt):  # type: ignore[misc]
    """Chinese has no spaces, so its punctuation is what ends an address."""

    def match(self, text: str) -> object:
        return super().match(text.translate(_AS_SPACES))

    def match_at_start(self, text: str) -> object:
        return super().match_at_start(text.translate(_AS_SPACES))


class _Markdown(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("gfm-like", {"html": False, "breaks": True})
        self.disable("image")
        self.linkify = _BareLinks(options={"fuzzy_link": False})

    def validateLink(self, url: str) -> bool:
        return is_web_link(url)


@pass_context
def _moment(context: Context, moment: float, spelling: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(moment, context["timezone"]).strftime(spelling)


def _number(value: float) -> str:
    """Whole numbers in full, and others to about three figures."""
    places = 0 if value == int(value) or value >= 100 else 2 if value >= 0.1 else 4
    return f"{value:,.{places}f}"


def _brief(value: float) -> str:
    unit, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / unit:g}{suffix}"


def _error_code(reason: str) -> str:
    """The one part of a platform's refusal that reads the same in any language."""
    found = re.search(r"\b(?:code|with|HTTP) (-?\d+|\w+(?:\.\w+)+)", reason)
    return found[1] if found else ""


def _indented(text: str) -> str:
    """A trace keeps only the start of a long result, which is then no JSON."""
    try:
        return storable(json.dumps(json.loads(text), ensure_ascii=False, indent=2))
    except (ValueError, RecursionError):
        return text


def _qr_code(text: str) -> Markup:
    return Markup(segno.make_qr(text).svg_inline(omitsize=True, light="#fff", svgclass="qr"))


@cache
def _environment(*packages: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (__package__, *packages)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: "" if value is None else value,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(once=secrets.token_hex)
    environment.tests.update(infinite=math.isinf, web_link=is_web_link)
    environment.filters.update(
        brief=_brief,
        error_code=_error_code,
        indented=_indented,
        markdown=markdown,
        moment=_moment,
        number=_number,
        qr_code=_qr_code,
        shortened=shortened,
    )
    return environment
