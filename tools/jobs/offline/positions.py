"""The places in a list that a message points at."""

import re
import unicodedata

from tools.text import NUMERALS
from tools.when.lengths import number

_NUMBER = rf"(\d{{1,2}}|[{NUMERALS}])"
MENTION = re.compile(
    rf"第 ?{_NUMBER}(?![\d{NUMERALS}轮批次天周年页段志]) ?[个条]?"
    rf"|(?<![\d{NUMERALS}月]){_NUMBER} ?号"
)


def positions_in(text: str) -> list[int]:
    """As in 第二个 and 3号."""
    found = (a or b for a, b in MENTION.findall(unicodedata.normalize("NFKC", text)))
    return [number(each) for each in found]
