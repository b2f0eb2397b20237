"""The names of employers and posts."""

import re
import unicodedata
from itertools import pairwise

_DECORATION = re.compile(
    r"[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\ufe0f\u200b-\u200d\ufeff]|\x1b(?:\[[\d;]*m)?"
    r"|</?(?:b|strong|em|i|span|font)\b[^<>]{0,80}>|&nbsp;|^\*\*(?=\w)|(?<=\w)\*\*$"
    r"|“”|（）|【】"  # what a page's template leaves of a missing slogan or tag
)
_JUNK_TITLE = re.compile(
    r"weixin official accounts platform|微信公众平台|环境异常|untitled|apply(?: now)?|link|https?://\S+"
    r"|(?:点击|点此|立即)?(?:查看|投递|申请)?(?:详情|公告|链接|原文)?|[官招][方聘]公告",
    re.I,
)
_WHOLE_EMPLOYER = re.compile(r"(?:公司|集团|银行)$")
_PART_OF_EMPLOYER = re.compile(r"[(（]|有限|股份|责任|集团|\w{0,8}(?:[分支][行局]|分公司|中心|部)$")
_WHOLE_POST = re.compile(
    r"(?:[师员岗生类端、，,；;）)]|经理|助理|主管|总监|顾问|开发|研发|算法|测试|运营|产品|销售|会计|设计|方向"
    r"|市场|财务|法务|人力|行政|采购)$"
)
_PART_OF_POST = re.compile(
    r"[(（及]|以[上下]|(?:工程师|[师员岗生]|经理|助理|专员|实习生|岗位|职位)(?:$|[(（\d])"
)
_LEGAL_FORM = re.compile(r"(?:集团|控股|股份|有限|责任|公司|\b(?:inc|ltd|llc|corp|co)\b|\W)+$")
_CAMPAIGN = re.compile(r"\(j?\d{4,}\)|(?:20)?\d\d届|校园招聘|[校秋春]招|[^\w+#]|_")


def employer(text: str) -> str:
    return _plain(unbroken(text, _WHOLE_EMPLOYER, _PART_OF_EMPLOYER))


def post(text: str) -> str:
    name = _plain(unbroken(text, _WHOLE_POST, _PART_OF_POST))
    return "" if _JUNK_TITLE.fullmatch(name) else name


def unbroken(
    text: str, whole: re.Pattern[str] | None = None, part: re.Pattern[str] | None = None
) -> str:
    """Join a cell's lines. Wrapped Chinese is joined with no space.

    A cell may also list a name on each line. So a space is kept after a line that ends like a
    `whole` name, unless the next starts like a mere `part` of one.
    """
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    joined = lines[:1]
    for above, line in pairwise(lines):
        listed = whole and whole.search(above[-4:]) and not (part and part.match(line))
        wrapped = not (above[-1].isascii() and line[0].isascii()) and not listed
        joined.append(line if wrapped else f" {line}")
    return "".join(joined)


def bare_employer(name: str) -> str:
    """What 星澜能源 and 星澜能源集团有限公司 have in common."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return (_LEGAL_FORM.sub("", folded) or folded).replace(" ", "")


def bare_post(title: str) -> str:
    """What 测试工程师(J10001) and 2027届校招-测试工程师 have in common."""
    return _CAMPAIGN.sub("", unicodedata.normalize("NFKC", title).casefold())


def _plain(text: str) -> str:
    return _DECORATION.sub("", text).replace("&amp;", "&").strip()
