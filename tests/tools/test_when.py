import time
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools import ToolError
from tools.store.timers import occurrences
from tools.when import day_span, duration, past_day, split_time, upcoming

SHANGHAI = ZoneInfo("Asia/Shanghai")
NEW_YORK = ZoneInfo("America/New_York")
NOW = datetime(2026, 10, 14, 10, 20, tzinfo=SHANGHAI)  # a Wednesday


def table(text):
    return pytest.mark.parametrize(
        "row", [tuple(map(str.strip, line.split("|"))) for line in text.strip().splitlines()]
    )


@table("""
    周五下午三点 | 10月16日（周五）15:00
    周五三点 | 10月16日（周五）15:00
    周五 3:30 | 10月16日（周五）15:30
    星期天上午十点一刻 | 10月18日（周日）10:15
    周一十一点 | 10月19日（周一）11:00
    周三早上九点 | 10月21日（周三）09:00
    周三晚上7点 | 10月14日（周三）19:00
    下周一 | 10月19日（周一）
    下下个礼拜二 14：05 | 10月27日（周二）14:05
    明晚八点半 | 10月15日（周四）20:30
    明早7点零五分 | 10月15日（周四）07:05
    今晚12点 | 10月15日（周四）00:00
    大后天中午一点 | 10月17日（周六）13:00
    八点 | 10月14日（周三）20:00
    早上八点 | 10月15日（周四）08:00
    3pm | 10月14日（周三）15:00
    11月5号前 | 11月5日（周四）前
    十一月二十五日 | 11月25日（周三）
    11月5日前 | 11月5日（周四）前
    20日前 | 10月20日（周二）前
    11.5 24:00截止 | 11月6日（周五）00:00前
    5号 | 11月5日（周四）
    月底前 | 10月31日（周六）前
    下个月3号 | 11月3日（周二）
    3月1日 | 3月1日（周一）
    2026/11/05 19:00-21:00 | 11月5日（周四）19:00–21:00
    2026-11-05 09:00-11:00 | 11月5日（周四）09:00–11:00
    2026-11-05 09:00:00-11:00:00 | 11月5日（周四）09:00–11:00
    2026年11月5日（周四）晚上7点到9点 | 11月5日（周四）19:00–21:00
    明天下午2-4点 | 10月15日（周四）14:00–16:00
    明天23:00至次日01:00 | 10月15日（周四）23:00–10月16日（周五）01:00
    10月13日 10:00 至 10月16日 18:00 | 10月13日（周二）10:00–10月16日（周五）18:00
    10月17日晚7:00-9:00 | 10月17日（周六）19:00–21:00
    10月17日 7:00-9:00 PM | 10月17日（周六）19:00–21:00
    10月17日 11:00-1:00 PM | 10月17日（周六）11:00–13:00
    10月17日 19:00-09:00 | 10月17日（周六）19:00–10月18日（周日）09:00
    10月17日 12:30am | 10月17日（周六）00:30
    明晚11点到1点 | 10月15日（周四）23:00–10月16日（周五）01:00
    明天23点至次日1点 | 10月15日（周四）23:00–10月16日（周五）01:00
    明天上午9点到周六3点 | 10月15日（周四）09:00–10月17日（周六）15:00
    今晚一点 | 10月15日（周四）01:00
    10月20日-22日 | 10月20日（周二）–10月22日（周四）
    今天10:00-12:00 | 10月14日（周三）10:00–12:00
    半小时后 | 10月14日（周三）10:50
    一个半小时以后 | 10月14日（周三）11:50
    过1小时20分钟 | 10月14日（周三）11:40
    48小时内 | 10月16日（周五）10:20前
    30秒后 | 10月14日（周三）10:20
    收到邮件后72小时内完成 | 10月17日（周六）10:20前
    三个工作日内 | 10月19日（周一）前
    7个自然日内 | 10月21日（周三）前
    即日起至10月20日 | 10月14日（周三）–10月20日（周二）
    2026-11-05 09:00:00-11:00 | 11月5日（周四）09:00–11:00
    本周内 | 10月18日（周日）前
    一个月后 | 11月14日（周六）
    26年10月20日 | 10月20日（周二）
    20261020 | 10月20日（周二）
    三天后 | 10月17日（周六）
    两周后下午两点 | 10月28日（周三）14:00
    2026-11-05 | 11月5日（周四）
    2026-11-05T03:00 | 11月5日（周四）03:00
    2026-11-05T07:00:00.000Z | 11月5日（周四）15:00
    2026-11-05T15:00:00+08:00 | 11月5日（周四）15:00
    2026-11-05T09:00:00-05:00 | 11月5日（周四）22:00
    2026-12-29T15:00-08:00 | 12月30日（周三）07:00
    2026-12-29T15:00-16:00 | 12月29日（周二）15:00–16:00
    2026-12-29T15-08 | 12月30日（周三）07:00
    2026-12-29 15:00+09:00 | 12月29日（周二）14:00
    20261229T150000-0800 | 12月30日（周三）07:00
    2026-12-29T24:00 | 12月30日（周三）00:00
    2026-W45-4T15:00 | 11月5日（周四）15:00
    2026-309 | 11月5日（周四）
    2026-11-05T09:00[Europe/London] | 11月5日（周四）17:00
    2026-11-05T19:00/2026-11-05T21:00 | 11月5日（周四）19:00–21:00
    2026-11-05T19:00/21:00 | 11月5日（周四）19:00–21:00
    2026-11-05T11:00Z/PT1H30M | 11月5日（周四）19:00–20:30
    2026-11-05T19:00+08:00/21:00+08:00 | 11月5日（周四）19:00–21:00
    2026-11-05T15:00-08:00前 | 11月6日（周五）07:00前
    PT30M | 10月14日（周三）10:50
    P1M | 11月14日（周六）10:20
    明天下午三点二面 | 10月15日（周四）15:00
    明天下午三点二十面试 | 10月15日（周四）15:20
    明天下午3点2分 | 10月15日（周四）15:02
    周五一面 下午两点 | 10月16日（周五）14:00
    下周一面试 | 10月19日（周一）
    次日上午10点 | 10月15日（周四）10:00
    下周前 | 10月18日（周日）前
    下周内 | 10月25日（周日）前
    周末前 | 10月16日（周五）前
    下个月前 | 10月31日（周六）前
    本月内 | 10月31日（周六）前
    年底前 | 12月31日（周四）前
    元旦前 | 12月31日（周四）前
    元旦后 | 1月4日（周一）
    春节后上午十点 | 2月14日（周日）10:00
    明年国庆 | 10月1日（周五）
    下个工作日 9:30 | 10月15日（周四）09:30
    FREQ=DAILY | 每天 09:00，下一次是10月15日（周四）09:00
    RRULE:FREQ=DAILY;BYHOUR=20;BYMINUTE=30 | 每天 20:30，下一次是10月14日（周三）20:30
    freq=daily;byhour=9,21 | 每天 09:00、21:00，下一次是10月14日（周三）21:00
    FREQ=DAILY;BYHOUR=8;COUNT=3 | 每天 08:00，到10月17日为止，下一次是10月15日（周四）08:00
    FREQ=DAILY;UNTIL=20261020;BYHOUR=8 | 每天 08:00，到10月20日为止，下一次是10月15日（周四）08:00
    FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=18 | 每月的最后一个周五 18:00，下一次是10月30日（周五）18:00
    FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=1 | 每年3月1号 09:00，下一次是3月1日（周一）09:00
    DTSTART:20261019T073000 RRULE:FREQ=DAILY;INTERVAL=2 | 每2天 07:30，下一次是10月19日（周一）07:30
    DTSTART;TZID=Japan:20261019T0900 FREQ=WEEKLY | 每周 08:00，下一次是10月19日（周一）08:00
    FREQ=WEEKLY;BYDAY=FR;DTSTART=20261019T073000 | 每周五 07:30，下一次是10月23日（周五）07:30
    2026-10-19T07:30 FREQ=DAILY | 每天 07:30，下一次是10月19日（周一）07:30
    R3/2026-10-19T07:30/P1W | 每7天 07:30，到11月2日为止，下一次是10月19日（周一）07:30
    10月20日前每天晚上8点 | 每天 20:00，到10月20日为止，下一次是10月14日（周三）20:00
    周五前每天晚上8点 | 每天 20:00，到10月16日为止，下一次是10月14日（周三）20:00
    每天晚上8点，到10月20日 | 每天 20:00，到10月20日为止，下一次是10月14日（周三）20:00
    每晚八点 | 每天 20:00，下一次是10月14日（周三）20:00
    每天10点 | 每天 10:00，下一次是10月15日（周四）10:00
    每周一三五早上9点 | 每周一、三、五 09:00，下一次是10月16日（周五）09:00
    每周二、周四三点 | 每周二、四 15:00，下一次是10月15日（周四）15:00
    每周日晚上九点 | 每周日 21:00，下一次是10月18日（周日）21:00
    工作日早上八点 | 每个工作日 08:00，下一次是10月15日（周四）08:00
    每周一到周五 8:00 | 每周一至周五 08:00，下一次是10月15日（周四）08:00
    每两周周五 18:00 | 每2周的周五 18:00，下一次是10月16日（周五）18:00
    每月1号上午十点 | 每月1号 10:00，下一次是11月1日（周日）10:00
    每月最后一天 20:00 | 每月最后一天 20:00，下一次是10月31日（周六）20:00
    每隔两小时 | 每2小时，下一次是10月14日（周三）12:20
    下周一起每天9点 | 每天 09:00，下一次是10月19日（周一）09:00
    周一起每天9点 | 每天 09:00，下一次是10月19日（周一）09:00
    周一到周五每天9点前 | 每周一至周五 09:00，下一次是10月15日（周四）09:00
    后天起每天 21:00 | 每天 21:00，下一次是10月16日（周五）21:00
""")
def test_a_time_is_read_as_people_mean_it(row):
    assert str(upcoming(row[0], NOW)) == row[1]


@table("""
    明天八点 | 早上还是晚上
    周五下午 | 几点
    工作日 | 几点
    下周 | 哪一天
    每周一点半 | 哪一天
    11月 | 哪一天
    今天早上九点 | 已经过去
    本周一 | 已经过去
    10月8号 | 2026年10月8日（周四）已经过去
    2月30日 | 没有这一天
    每月32号 9:00 | 没有这一天
    25点 | 没有这个钟点
    上午15点 | 没有这个钟点
    11月5日 周五 | 11月5日（周四）不是
    周四或周五 | 或周五
    周四、周五 15:00 | 不止一个
    国庆后 | 已经过去
    开学后 | 开学后
    下周二面 | 哪一天
    同一时间 | 原来的时间
    2062-11-05 | 年份
    2026-02-30T10:00 | 没有这一天
    2026-11-05T09:00[Mars/Base] | 时区
    FREQ=MINUTELY | 每小时
    FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30 | 没有这一天
    FREQ=DAILY;INTERVAL=0 | 规则有误
    FREQ=WEEKLY;BYDAY=XX | 规则有误
    FREQ=DAILY;UNTIL=20261001 | 一次也不会有
    每5分钟 | 每小时
    推迟一小时 | 原来的时间
    11月5日到11月3日 | 早于
    2026-12-29 15:00-08:00 | 早于
    前 | 没有说时间
""")
def test_a_time_that_is_unclear_or_past_is_refused_with_the_cause(row):
    with pytest.raises(ToolError, match=row[1]):
        upcoming(row[0], NOW)


@table("""
    周五下午三点 | 改到四点 | 10月16日（周五）16:00
    周五晚上七点 | 八点 | 10月16日（周五）20:00
    周五 19:00-21:00 | 改到周六 | 10月17日（周六）19:00–21:00
    下周二上午十点 | 改到周四上午 | 10月22日（周四）10:00
    下周五下午三点 | 推迟到周一 | 10月26日（周一）15:00
    周五下午三点 | 往后挪一小时 | 10月16日（周五）16:00
    周五下午三点 | 往后顺延一天 | 10月17日（周六）15:00
    周五下午三点 | 提前1天 | 10月15日（周四）15:00
    周五下午三点 | 挪到第二天同一时间 | 10月17日（周六）15:00
    周五下午三点 | 挪到下一个工作日 | 10月19日（周一）15:00
    周五 19:00-21:00 | 次日 | 10月17日（周六）19:00–21:00
    周五下午三点 | 前一天上午十点 | 10月15日（周四）10:00
    周五下午三点 | 下周同一时间 | 10月23日（周五）15:00
    周五下午三点 | 2026-10-20 | 10月20日（周二）15:00
    每晚八点 | FREQ=WEEKLY;BYDAY=SA | 每周六 20:00，下一次是10月17日（周六）20:00
    11月5号前 | 延到11月8号 | 11月8日（周日）前
    每晚八点 | 九点半 | 每天 21:30，下一次是10月14日（周三）21:30
    每晚八点 | 每周六 | 每周六 20:00，下一次是10月17日（周六）20:00
""")
def test_a_move_keeps_what_is_left_unsaid(row):
    assert str(upcoming(row[1], NOW, moving=upcoming(row[0], NOW))) == row[2]


@pytest.mark.parametrize("said", ["晚一点", "早一点", "推迟一天下午4点", "推迟一天到下午4点"])
def test_a_move_is_refused_rather_than_half_understood(said):
    with pytest.raises(ToolError):
        upcoming(said, NOW, moving=upcoming("周五下午三点", NOW))


def test_working_days_skip_holidays_and_take_in_swapped_weekends():
    eve = datetime(2026, 9, 30, 12, tzinfo=SHANGHAI)
    daily = upcoming("每个工作日早上八点", eve)

    assert str(upcoming("3个工作日内", eve)) == "10月10日（周六）前"
    assert [each.day for each in islice(occurrences(daily.repeat, daily.start), 4)] == [
        8,
        9,
        10,
        12,
    ]
    assert daily.caveat == ""


@pytest.mark.parametrize("said", ["5个工作日内", "春节后", "每个工作日9点"])
def test_a_year_whose_holidays_are_unknown_is_named(said):
    assert "2061 年" in upcoming(said, NOW.replace(year=2061, month=1)).caveat


@table("每周一 | 20 \n 每天早上 | 8 \n FREQ=DAILY | 20 \n 每天 7:00 | 7")
def test_a_recurrence_with_no_hour_takes_the_usual_one(row):
    assert upcoming(row[0], NOW, usual_hour=20).start.hour == int(row[1])


@pytest.mark.parametrize(
    "unit", ["半天半", "1", " ", "明天", "周一", "一天", "A=B;", "FREQ=", "下", "("]
)
@pytest.mark.parametrize("length", [99, 299, 20_000])
@pytest.mark.usefixtures("no_collections")
def test_no_text_takes_long_to_read(unit, length):
    text, began = (unit * length)[:length] + "！", time.thread_time()
    for read in (split_time, duration, lambda each: upcoming(each, NOW)):
        with suppress(ToolError):
            read(text)

    assert time.thread_time() - began < 0.05


def test_tomorrow_just_after_midnight_is_asked_about():
    with pytest.raises(ToolError, match=r"10月14日.*还是10月15日"):
        upcoming("明早九点", NOW.replace(hour=0))


def test_times_follow_the_users_clock_across_a_change_of_the_clocks():
    now = datetime(2026, 10, 31, 12, tzinfo=NEW_YORK)

    assert str(upcoming("明天中午12点", now)) == "11月1日（周日）12:00"
    assert str(upcoming("24小时后", now)) == "11月1日（周日）11:00"
    assert str(upcoming("北京时间11月3日 9:00-10:00", now)) == "11月2日（周一）20:00–21:00"
    assert str(upcoming("11月3日 9:00-10:00（北京时间）", now)) == "11月2日（周一）20:00–21:00"


@table("""
    今天 | 2026-10-14
    昨晚 | 2026-10-13
    上周三 | 2026-10-07
    周五 | 2026-10-09
    3天前 | 2026-10-11
    20号 | 2026-09-20
    12月1日 | 2025-12-01
""")
def test_a_day_gone_by_is_the_latest_that_fits(row):
    assert past_day(row[0], NOW) == date.fromisoformat(row[1])


@table("""
    周四下午 | 10-15 10-15
    今晚 | 10-14 10-14
    这周 | 10-12 10-18
    下周末 | 10-24 10-25
    下周一到周五 | 10-19 10-23
    下周一到下周日 | 10-19 10-25
    三天内 | 10-14 10-17
    11月 | 11-01 11-30
    下周前 | 10-14 10-18
    2026-11-05T00:30+08:00 | 11-05 11-05
    2026-11-05/2026-11-08 | 11-05 11-08
""")
def test_a_stretch_of_days_has_a_first_and_a_last(row):
    assert " ".join(f"{day:%m-%d}" for day in day_span(row[0], NOW.date())) == row[1]


def test_a_day_to_come_has_not_happened():
    with pytest.raises(ToolError, match="还没到"):
        past_day("明天", NOW)


@table(
    "提前一小时 | 60 \n 15分钟 | 15 \n 一刻钟 | 15 \n 1.5小时 | 90 \n 一天半 | 2160 \n PT30M | 30"
)
def test_durations_are_read(row):
    assert duration(row[0]) == timedelta(minutes=int(row[1]))


def test_a_time_is_found_within_a_sentence():
    assert split_time("提醒我明早九点投Java岗") == ("明早九点", "提醒我投Java岗")
    assert split_time("八点整理简历") == ("八点", "整理简历")
    assert split_time("明天下午三点二面") == ("明天下午三点", "二面")
    assert split_time("二面周五三点") == ("周五三点", "二面")
    assert split_time("每周五一起复盘") == ("每周五", "一起复盘")
    assert split_time("明天9点 前台取件") == ("明天9点", " 前台取件")
    assert split_time("六点晚饭") == ("六点", "晚饭")
    assert split_time("明天9点 3号楼集合") == ("明天9点", " 3号楼集合")
    assert split_time("PT30M 喝水") == ("PT30M", " 喝水")
    assert split_time("2026-W53-2T15:00 一面") == ("2026-W53-2T15:00", " 一面")
    assert split_time("记得交三方") is None
    assert split_time("早一点出门") is None


moments = st.datetimes(datetime(2026, 10, 15), datetime(2030, 1, 1))  # noqa: DTZ001
FORMS = [
    "{0:%Y-%m-%dT%H:%M}",
    "{0:%Y/%m/%d %H:%M}",
    "{0.year}年{0.month}月{0.day}日{0:%H:%M}",
    "{0.year}.{0.month}.{0.day} {0:%H：%M}",
]


@given(moments, st.sampled_from(FORMS))
def test_a_written_moment_reads_back(moment, form):
    expected = moment.replace(second=0, microsecond=0, tzinfo=SHANGHAI)
    assert upcoming(form.format(moment), NOW).start == expected


WORDS = (
    "每 隔 周 下 上 个 月 年 号 日 天 点 半 分 小时 后 前 内 到 - : . / 明 今 晚 早 下午 一 三 十 "
    "两 0 1 5 12 24 31 2026 9999 工作日 推迟 提前 底 t z + 19:00 周五 明天 三点 11月5日 "
    "国庆 次日 同一时间 周末 二面 2026-11-05 T Z P 1D R/ 0001 [a]"
)
RULE_PARTS = (
    "INTERVAL=7 INTERVAL=999 COUNT=1 COUNT=999 UNTIL=20261101T000000Z UNTIL=x BYDAY=MO BYDAY=9FR "
    "BYDAY=-1SU BYDAY=60MO BYMONTH=2 BYMONTH=-1 BYMONTHDAY=30 BYMONTHDAY=-2 BYHOUR=9,21 BYHOUR=25 "
    "BYMINUTE=61 BYSETPOS=2 BYWEEKNO=53 BYYEARDAY=366 WKST=SU X=1"
)
rules = st.builds(
    lambda frequency, parts: ";".join([f"FREQ={frequency}LY", *parts]),
    st.sampled_from(["HOUR", "DAI", "WEEK", "MONTH", "YEAR"]),
    st.lists(st.sampled_from(RULE_PARTS.split()), max_size=3),
)


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=6).map("".join) | st.text(max_size=8) | rules,
    st.sampled_from([None, "周五 19:00-21:00", "每周五晚八点", "11月5号前"]),
)
def test_any_text_gives_a_time_to_come_or_a_refusal(text, before):
    with suppress(ToolError):
        when = upcoming(text, NOW, moving=before and upcoming(before, NOW))
        assert (when.end or when.start) > NOW
        assert when.start.tzinfo is SHANGHAI
        assert str(when)
    with suppress(ToolError):
        assert past_day(text, NOW) <= NOW.date()
    with suppress(ToolError):
        assert all(abs(day.year - NOW.year) <= 6 for day in day_span(text, NOW.date()))
