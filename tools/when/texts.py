"""Why a time was not understood. Both the model and the user may read these."""

EXAMPLES = "可以写成“周五下午三点”“每晚八点”“推迟一天”，或 ISO 8601：2026-11-05T19:00。"
UNREADABLE = "看不懂时间里的“{part}”。" + EXAMPLES
NO_TIME = "没有说时间。" + EXAMPLES
TOO_LONG = "时间最多写 {limit} 个字。" + EXAMPLES
NO_DURATION = "“{text}”不是一段时长。可以写成“15分钟”“一个半小时”或“1天”。"
SEVERAL = "这里有不止一个时间，请一次说一个。"
NO_SUCH_DAY = "日历上没有这一天。"
NO_SUCH_HOUR = "一天里没有这个钟点。"
WHICH_DAY = "没有说是哪一天。"
WHICH_HOUR = "没有说具体几点。"
WHICH_HALF = "{hour}点是早上还是晚上？"
WHICH_TOMORROW = "现在已过零点，“明天”是指{today}还是{tomorrow}？"
DAYS_DISAGREE = "日期对不上：{day}不是所说的那一天，请确认以哪个为准。"
NOTHING_TO_MOVE = "“提前”“推迟”“同一时间”要有一个原来的时间，请直接说是什么时候。"
STILL_REPEATING = "原来是{rule}。请说明新的重复方式，如“每周二”；只要一次的话，取消后另设。"
NO_SUCH_MOMENT = "日历上没有这一天，或一天里没有这个钟点。"
NO_SUCH_ZONE = "没有 {} 这个时区。"
BAD_RULE = "这条重复规则有误。可以写成 FREQ=WEEKLY;BYDAY=MO,WE;BYHOUR=9。"
RULE_OVER = "按这个重复方式，以后一次也不会有。"
NOT_ANNOUNCED = "注意：我还没有 {year} 年的放假调休安排，只按周末和法定假日算，请再核对。"
TOO_OFTEN = "最多每小时重复一次。"
PAST = "{year}年{time}已经过去了，现在是{now}。"
FUTURE = "{day}还没到。"
TOO_FAR = "这个时间离现在超过了 {years} 年，请检查年份。"
ENDS_FIRST = "结束时间早于开始时间。"

EVERY = {
    "HOURLY": "每{}小时",
    "DAILY": "每{}天",
    "WEEKLY": "每{}周",
    "MONTHLY": "每{}月",
    "YEARLY": "每{}年",
}
NTH = ("第{}个", "最后一个", "倒数第{}个")
PICKED = {  # each counted from the start, the last, and counted from the end
    "BYMONTH": ("{}月",) * 3,
    "BYWEEKNO": ("第{}周", "最后一周", "倒数第{}周"),
    "BYYEARDAY": ("第{}天", "最后一天", "倒数第{}天"),
    "BYMONTHDAY": ("{}号", "最后一天", "倒数第{}天"),
    "BYSETPOS": ("中的第{}天", "中的最后一天", "中的倒数第{}天"),
}
WEEK, OF = "周", "的"
MONDAY_TO_FRIDAY = "周一至周五"
WORKDAYS = "每个工作日"
UNTIL = "，到{}为止"
REPEATING = "{rule}，下一次是{time}"
BY = "{}前"
