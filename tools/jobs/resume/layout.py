"""A résumé as plain lines, whatever it was laid out in, and the sections that those fall into."""

import re
import unicodedata
from itertools import groupby, pairwise
from typing import Literal

Section = Literal["教育", "项目", "实习", "校园", "科研", "技能", "荣誉", "自我评价"]

PERIOD = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d(?:[./年]\d\d?月?|年)?|\d\d[./]\d\d) ?(?:[-~～—–至到]{1,2}|to) ?"
    r"(?:[a-z]{3,9}\.? |\d\d?/)?(?:20\d\d|\d\d[./]\d|至?今|present|now)",
    re.I,
)

_NAMES: dict[Section | None, str] = {
    "教育": "(?:教育|学习)(?:背景|经历)|education(?:al)?",
    "项目": "(?:个人)?项目(?:经[历验]|实践)|projects?(?: experience)?",
    "实习": "(?:(?:实习|工作|实践|临床|教学|见习)[/与及]?){1,2}经[历验]|社会实践"
    "|(?:(?:work|internship|professional|clinical|teaching) )?experience|internships?|employment",
    "校园": "(?:校园|在校|社团|学生工作)(?:经历|活动)|activities|leadership",
    "科研": "科研(?:经历|成果)|论文(?:发表|成果)|research(?: experience)?|publications",
    "技能": "(?:专业|个人|相关|职业)技能|技能[与及]?(?:证书|特长|清单)?|(?:资格)?证书"
    "|(?:technical )?skills(?: (?:&|and) [a-z]+)?|certifications?",
    "荣誉": "荣誉(?:奖项|证书)?|获奖(?:情况|经历)|awards|honors(?: (?:&|and) awards)?",
    "自我评价": "自我评价|个人(?:总结|优势|评价)|summary|profile",
    None: "(?:基本|个人)信息|联系方式|兴趣爱好|interests|references",  # these only end another
}
_ANY_NAME = "|".join(f"({words})" for words in _NAMES.values())
_TRANSLATION = rf"(?<![a-z])[ /|]{{0,4}}(?:{'|'.join(_NAMES.values())})"
# On a line of its own, in a table's first cell or, in pasted text, anywhere before a colon.
HEADING = re.compile(
    r"(?:^[^\w\n]{0,12}(?:[一二三四五六七八]、)?|(?<=\s)(?=\w{2,12}[:：]))"
    rf"(?:{_ANY_NAME})(?:{_TRANSLATION})?(?: background)?[*】\] ]{{0,6}}(?:[:：|]|$)",
    re.I | re.M,
)
_ITEM = re.compile(r"[^\w(（“]|\d\d?[.、)）](?!\d)|\w{2,6}[:：]|$")
_NARROWEST_PAGE = 76  # in Latin letters, of which a Chinese character takes two
# A PDF may spell 大 as a radical, and fi as a ligature.
_LOOKALIKE = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\xa0]+")


def plain(markdown: str) -> str:
    """A table's row becomes a line, in which a merged cell stands once."""
    text = _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), markdown)
    lines = (_row(line) if line.startswith("|") else line for line in text.splitlines())
    return "\n".join(filter(None, map(str.strip, "\n".join(lines).splitlines())))


def unwrapped(text: str) -> str:
    """A PDF's text, in which a line that ran into the margin is joined to the next."""
    lines = text.splitlines()
    margin = max([_NARROWEST_PAGE, *map(_width, lines)]) * 0.92
    joined = lines[:1]
    for above, line in pairwise(lines):
        ran_out = _width(above) >= margin and not above.endswith(tuple("。；;.!！"))
        is_new = HEADING.match(line) or _ITEM.match(line) or PERIOD.search(f"{above} {line}")
        if ran_out and not is_new:
            joined[-1] += " " * (above[-1] + line[:1]).isascii() + line
        else:
            joined.append(line)
    return "\n".join(joined)


def sections(text: str) -> dict[Section, list[str]]:
    """The passages under each kind of heading. 实习经历 and 工作经历 are two of one kind."""
    headings = list(HEADING.finditer(text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    found: dict[Section, list[str]] = {}
    for heading, end in zip(headings, ends, strict=False):
        name, passage = list(_NAMES)[(heading.lastindex or 1) - 1], text[heading.end() : end]
        if name and passage.strip():
            found.setdefault(name, []).append(passage.strip())
    return found


def _row(line: str) -> str:
    cells = (cell.strip() for cell in re.split(r"(?<!\\)\|", line))
    distinct = (cell for cell, _ in groupby(cells) if cell.strip("-: "))
    return " | ".join(distinct).replace("<br>", "\n").replace(r"\|", "|")


def _width(line: str) -> int:
    return len(line.encode("gb18030", "replace"))
