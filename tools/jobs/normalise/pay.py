"""Salaries in yuan."""

import re
import unicodedata
from functools import lru_cache

from tools.jobs.amounts import UNITS
from tools.jobs.job import Period, Salary

_AMOUNT = r"(\d{1,9}(?:\.\d+)?) *([千万]|[kw](?![a-ln-su-z]))?"
_PAY = re.compile(rf"(?<![\d.]){_AMOUNT}(?:元?(?:/[月年天日时])? *[-~—–至到]+ *¥?{_AMOUNT})?(?!\d)")
_FOR_A_DEGREE = re.compile(rf"(?:[专本]科|大专|[硕博]士|研究生)\D{{0,6}}{_PAY.pattern}")
_BARE = re.compile(r"[\d.]+(?: *[-~] *[\d.]+)?元?")
_THOUSANDS = re.compile(r"(?:(?<=\d)[, ']|(?<=\d)(?<!\d{4})\.)(?=\d{3}(?![\d千万kw]))")
_EXPONENT = re.compile(r"\d(?:\.\d+)?e\+?0?\d(?!\d)")
_MONTHS = re.compile(r"(?<![\d.])(1[2-9]|2[0-4]) *薪|[*x×] *(1[2-9]|2[0-4])(?!\d)")
_NOT_PAY = re.compile(r"\d+ *(?:届|个月|天/周|小时/|[险人号%])|20\d\d *年|(?:周|每周)\d天")
_BEFORE_FULL_PAY = re.compile(r"^(?:试用|实习期|\w{0,3}底薪).{1,20}?(?=(?:转正|综合)\D{0,5}\d)")
_PERIODS: dict[Period, re.Pattern[str]] = {
    "hour": re.compile(r"[/每] *(?:小?时|h)|时薪|hour"),
    "day": re.compile(r"[/每一] *(?:[天日]|d)|日薪|daily|per day"),
    "month": re.compile(r"[/每] *(?:月|m)|月薪|month"),
    "year": re.compile(r"[/每] *(?:年|y)|年薪|年包|总包|年收入|annual|year"),
}
_OTHER_MEASURE = re.compile(
    r"[/每] *(?:周|次|单|课|节|件|week)|周薪"
    r"|[$€£]|usd|hkd|eur|gbp|sgd|jpy|aud|cad|[美港欧日][元币金]"
)
_PER: dict[Period | None, str] = {"hour": "/时", "day": "/天", "year": "/年"}
_MOST = 100_000_000
_DAY_RATES = range(50, 501)
_LEAST: dict[Period | None, int] = {None: _DAY_RATES.stop, "month": 100, "year": 100}


def salary(text: str) -> Salary | None:
    """None for 面议, and for a period or currency that `Salary` cannot hold."""
    plain = unicodedata.normalize("NFKC", text).lower()
    plain = _THOUSANDS.sub("", _EXPONENT.sub(lambda number: f"{float(number[0]):.0f}", plain))
    months = _MONTHS.search(plain)
    plain = _NOT_PAY.sub(" ", _MONTHS.sub(" ", plain))
    plain = _across_degrees(_BEFORE_FULL_PAY.sub("", plain))
    amounts = _PAY.search(plain)
    if not amounts or _OTHER_MEASURE.search(plain):
        return None
    low, high = _low_and_high(*amounts.groups())
    before, after = plain[: amounts.start()], plain[amounts.end() :]
    per = _stated_period(before + amounts[0] + re.split("[,;。]", after)[0])
    if months and not per and 3 <= low <= high < 100:  # 20*15
        low, high = _low_and_high(amounts[1], "k", amounts[3], "k")
    if not _LEAST.get(per, 1) <= high < _MOST:
        return None  # a bare 15-20 could be thousands a month or tens of thousands a year
    single = amounts[3] is None
    at_most = single and (re.match(r".{0,5}以[下内]", after) or re.search("最高|<|≤|up to", before))
    at_least = single and (re.match(r".{0,5}(?:以上|起)|元?\+(?:$|/)", after) or "≥" in before)
    return Salary(
        None if at_most else low,
        None if at_least else high,
        per or "month",
        int(months[1] or months[2]) if months else None,
    )


def is_in_another_measure(text: str) -> bool:
    return bool(_OTHER_MEASURE.search(text.lower()))


def day_rate(text: str) -> Salary | None:
    """What a bare 150-200 means for an internship."""
    figures = text.partition("·")[0]
    daily = salary(f"{figures}/天") if _BARE.fullmatch(figures) else None
    return daily if daily and daily.max in _DAY_RATES else None


def with_months(text: str, months: str) -> str:
    """Append a feed's separate count of monthly payments, as in 20k·15薪. A 0 adds nothing."""
    both = f"{text}·{months.removesuffix('薪')}薪"
    return both if "薪" not in text and _MONTHS.search(both) else text


@lru_cache(maxsize=4096)
def with_unit(text: str, header: str) -> str:
    """20-30 under the header 年薪（万） is 20-30万/年."""
    if not re.search(r"\d", text):
        return text
    header = unicodedata.normalize("NFKC", header).lower()
    unit = re.search(r"[千万$]|\b[kw]\b|美元", header) if re.fullmatch(r"[\d.~ -]+", text) else None
    per = None if _stated_period(text.lower()) else _stated_period(header)
    return text + (unit[0] if unit else "") + _PER.get(per, "")


def _across_degrees(text: str) -> str:
    """本科8k,硕士10k is 8000-10000. Sums that lie far apart are for different periods."""
    tiers = list(_FOR_A_DEGREE.finditer(text))
    ends = [end for tier in tiers for end in _low_and_high(*tier.groups())]
    if len(tiers) < 2 or max(ends) > min(ends) * 5:
        return text
    return f"{text[: tiers[0].start()]}{min(ends)}-{max(ends)}{text[tiers[-1].end() :]}"


def _low_and_high(
    first: str, unit: str | None, last: str | None, last_unit: str | None
) -> list[int]:
    high = float(last or first) * UNITS.get((last_unit if last else unit) or "", 1)
    low = float(first) * UNITS.get(unit or last_unit or "", 1)
    if low > high and not unit and float(first) >= 100:  # 8000-1.2万
        low = float(first)
    elif low > high and unit and not last_unit:  # 15k-20
        high *= UNITS[unit]
    return sorted([round(low), round(high)])


def _stated_period(text: str) -> Period | None:
    stated = [(at.start(), per) for per, mark in _PERIODS.items() if (at := mark.search(text))]
    return min(stated)[1] if stated else None
