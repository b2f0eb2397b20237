"""Filters, as a user would say them."""

from typing import Any

from tools.jobs.texts import CLASS
from tools.text import spelled_day

ALL_JOBS = "全部岗位"
NOT = "不要{}"
ORDERS = {"pay": "薪资从高到低", "deadline": "先截止的在前", "headcount": "招得多的在前"}
FLAGS = {
    "listed_after": "新发布",
    "referral": "有内推码",
    "entry_level": "不要求经验",
    "any_major": "不限专业",
    "unrestricted": "三不限",
}


def filter_name(name: str, value: Any) -> str:
    match name:
        case "years":
            return "或".join(map(CLASS.format, value))
        case "degree":
            return f"{value}可投"
        case "min_pay":
            return f"月薪{round(value / 1000, 1):g}K以上"
        case "max_pay":
            return f"月薪{round(value / 1000, 1):g}K以下"
        case "closing_by":
            return f"{spelled_day(value)}前截止"
        case "tracks" if "教师" in value:
            return "或".join(track for track in value if track != "教师") + "教师"
        case _:
            return FLAGS.get(name) or "或".join(value)
