"""Links and referral codes."""

import re

MAX_LINK_CHARS = 2000

_LINK = re.compile(r"(?:https?://|(?<![\w@./])www\.)[^\s<>\"|，。；、（）【】《》“”！]+", re.I)
_BARE_LINK = re.compile(r"(?:[a-z0-9-]+\.)+(?:com|cn|net|org|io|co|ai|cc|tech)(?:[/?#]\S*)?", re.I)
_MARKDOWN_WORDS = re.compile(r"\[[^\[\]]*\]\((?=http)")  # they may be an address themselves
_CODE = r"[A-Za-z0-9][A-Za-z0-9_-]{2,31}"
_CALLED_A_CODE = re.compile(
    rf"(?:内推码|推荐码|内推代码|referral code)[\s:：为是【\[（(「]*({_CODE})", re.I
)
_CODE_IN_LINK = re.compile(
    rf"[?&](?:recommend(?:ation)?_?code|referr?(?:al|er)?_?code|neitui_?code)=({_CODE})", re.I
)


def links(text: str) -> list[str]:
    """Only http and https: nothing else is safe to show as a link."""
    plain = _MARKDOWN_WORDS.sub(" ", text.replace(r"\/", "/")).strip()
    found = _LINK.findall(plain) or ([plain] if _BARE_LINK.fullmatch(plain) else [])
    return list(dict.fromkeys(_tidied(link) for link in found if len(link) <= MAX_LINK_CHARS))


def without_links(text: str) -> str:
    return _LINK.sub("", text)


def referral_code(text: str) -> str | None:
    """The code in a column of codes, which may also say 无 or 链接即内推."""
    first = re.match(rf"[【\[]?({_CODE})(?![\w:.@])", text, re.A)
    return referral_code_in_prose(text) or (first[1] if first else None)


def referral_code_in_prose(text: str) -> str | None:
    found = [*_CALLED_A_CODE.findall(text), *_CODE_IN_LINK.findall(text)]
    return next((code for code in found if not code.lower().startswith(("http", "www"))), None)


def _tidied(link: str) -> str:
    link = link.rstrip(".,;!'")
    if link.count(")") > link.count("("):
        link = link[: link.rindex(")")]
    return link if link.lower().startswith(("http://", "https://")) else f"http://{link}"
