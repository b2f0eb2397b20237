"""The words that may stand beside a file or a link, if it is to be imported with no model."""

import re

_VERB = r"导入|导进去|导一下|收集|采集|抓取|收录|录入|收一下|保存|import"
_NOTHING_ELSE = re.compile(
    rf"(?:{_VERB}|[请把帮我下它的是这个些份张里面中吧\W_]|麻烦|一下|[本这]周|最新|看看|链接|网页|页面|文件|表格?"
    r"|名单|岗位|职位|招聘|[校秋春]招|实习|信息|汇总|please|this|these|jobs)*+",
    re.I,
)
_SPEECH = re.compile(r"[我你别不吗呢?？]")
_MIN_TITLE_CHARS = 15


def asks_for_nothing_else(words: str) -> bool:
    """True of no words at all, too."""
    return bool(_NOTHING_ELSE.fullmatch(words))


def asks_to_import(words: str) -> bool:
    return asks_for_nothing_else(words) and bool(re.search(_VERB, words, re.I))


def is_title(words: str) -> bool:
    """An app shares a page as its title and its link."""
    return len(words) >= _MIN_TITLE_CHARS and not _SPEECH.search(words)
