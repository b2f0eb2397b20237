from datetime import date

import pytest

from tools.jobs.job import Conditions, Job
from tools.jobs.listing import details, summary

TODAY = date(2026, 10, 14)
STORED = {"id": 1, "status": "open", "private": False, "source": "", "batch": 1, "listed_at": 0}


@pytest.mark.parametrize(
    ("stated", "shown"),
    [
        ({"conditions": Conditions(office="星澜海关缉私局")}, "星澜海关 缉私局 科员"),
        (
            {"conditions": Conditions(duty="从事\n查验", headcount=3)},
            "招3人｜未注明截止日\n从事 查验",
        ),
        ({"cities": ("成都",), "inferred_place": True}, "成都（推断）"),
        ({"upcoming": True}, "尚未开始"),
    ],
)
def test_a_line_tells_posts_apart_and_admits_doubt(stated, shown):
    assert shown in summary(Job(company="星澜海关", title="科员", **STORED, **stated), TODAY)


@pytest.mark.parametrize("written", [summary, details])
def test_a_post_that_asks_for_money_comes_with_a_warning(written):
    asking, honest = (
        Job(title="文员", description=text, **STORED)
        for text in ("入职需缴纳押金500元", "不收押金")
    )

    assert "当心" in written(asking, TODAY) and "当心" not in written(honest, TODAY)
