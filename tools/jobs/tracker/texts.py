"""What the tracker says. A refusal may reach the user directly, so it names no parameter."""

ROUND = "{}面"
APPLICATION = "{post}（{stage}）"
APPLIED_ON = "{}投递"
CLOSES_ON = "{}截止"

# Receipts

TRACKED = "已记下：{application}"
TRACKED_LATE = "已新建投递（之前没记过）：{application}"
ALREADY = "之前已经记过，没有重复添加：{application}"
UPDATED = "已更新：{application}"
UNCHANGED = "没有变化：{application}"
DAY_NOT_USED = "你给的投递日期没有用上。要改成那天请发：/progress {which} 投于 {day}"
REOPENED = "已重新开启：{application}"
LIST_IS_OLDER = "（上面的列表是这次改动之前的，以这里为准。）"
REMARK = "备注：{}"
TIME_IN_REMARK = "备注里的时间不会提醒。要提醒请发：/event {when} {which} {name}"
DELETE = "删除 {application}，连同它的日程、提醒、面经和待遇？"
DELETED = "已删除：{application}"
NO_CLOSING = "不知道截止日期，所以没有设提醒。"
CLOSES_TODAY = "今天就截止，不会再提醒了。"
CLOSED_ALREADY = "注意：截止日期已经过了。"
CLOSING_CANCELLED = "它的截止提醒不再发了。"
LEFT_OVER = "这一项也提到它，还留着：{}"
NOT_RECORDED = "我分不清哪部分是公司名，还没有记。格式是 /applied 公司 岗位，如：\n{}"

REPLY_DUE = "offer 答复截止"
CLOSING_DUE = "网申截止"
EVENT = "已记下日程：{event}"
SAME_EVENT = "这项日程之前已经记过，没有重复添加：{event}"
EVENT_CHANGED = "已改日程：{event}"
EVENT_UNCHANGED = "日程没有变化：{event}"
EVENT_CANCELLED = "已取消日程和它的提醒：{event}"
BELONGS = "投递：{application}"
GUESSED = "（算在刚才说的这家名下。不对的话请撤销，带上公司名再说一次。）"
TAP_TO_TIE = "选一下，它就会跟着那条投递走。"
WHOSE = f"还不知道是哪家的。{TAP_TO_TIE}"
NOT_TIED = "还没有算在哪条投递名下，进度也没有变。"
SPACE_TO_TIE = "要算上的话请撤销，用空格分开公司和环节再发，如：/event 周五三点 星澜 二面"
NAMESAKE = "注意：之前记的 {when} {title} 还留着。如果是改了时间，请取消它。"
REMINDS_AT = "提醒：{}"
NO_REMINDERS = "这项日程不提醒。"
TOO_SOON_TO_REMIND = "时间很近，提醒的时刻已经过了，不会再提醒。"
CLASH = "注意：与 {when} {title} 时间冲突。"
EARLIER_BY = "提前{}分钟"
TIME_IS_UP = "时间到了"

NOTE = "{day} {heading}：{text}"
NOTED = "已记下面经：{post} {heading}"
SHOWN_AGAIN = "下一轮之前会再给你看。"
NOTES = "{post} 的面经："
EARLIER_NOTES = "{}之前的面经："

SIGNING = "签了 {post}"
CONGRATULATIONS = "恭喜！已记下你签了 {post}。"
STILL_GOING = "其余的投递、提醒或订阅还开着。要收尾的话，我先列给你看。"
WIND_DOWN = "要把其余的收尾吗？不收尾，它们就照旧。"
TO_WITHDRAW = "- {count} 条投递和收藏记为已放弃：{named}"
TO_CANCEL = "- 取消 {count} 项日程和提醒：{named}"
TO_PAUSE = "- 暂停 {count} 个订阅：{named}"
TO_STOP_BRIEF = "- 停掉早报"
WOUND_DOWN = "已收尾："
TELL = "我只改了记录。{} 还在等你，记得自己回复一声。"

# Lists

TODAY = "今天是{}"
PLANNED = "今天的安排："
DUE = "这几天到期："
CLOSING = "收藏的岗位快截止了："
SILENT = "一周以上没动静："
SILENT_FOR = "{} {} 天"
FREE_DAY = "没有日程，没有快截止的收藏，也没有需要催的投递。"
MORE = "……还有 {} 项"
PLANS = "{days}共 {count} 项日程和提醒"
LONE_REMINDER = "[提醒] {}"
COUNTED = "{asked} 共 {count} 条：{counts}"
GROUP = "{0.stage}（{0.count}）"
NEXT_UP = "；接下来 {when} {name}"
COMING = "日程：{}"
SINCE = "{}起"
PAGE = "第{}页"
PAGE_OF = "（第 {page}/{pages} 页）"
NO_SUCH_PAGE = "（一共只有 {pages} 页）"
NO_APPLICATIONS = "还没有投递记录。"
NONE_FITS = "没有符合的投递。"
OVERVIEW = "投递记录（{counts}）：{named}"

# Choices, and the words of commands

APPLIED = "已投递"
AGAIN = "又投了一次"
RECORD_IT = "就这样记"
DETAILS = "详情{}"
CHANGE = "改{}"
SEE_ALL = "全部：{}"
WRAP_UP = "收尾"
REHEARSE = "模拟面试"
SEE_JOB = "岗位详情"
SEE_NOTES = "看{}面经"
ALL_APPLICATIONS = "全部投递"
NEXT_PAGE = "下一页"
ITS = "是 {}"
CANCEL_THIS = "取消 {}"
CANCEL_OTHER = "取消之前那项"
NEVER = "不提醒"
USUAL_LEADS = {"提前半小时提醒": "半小时", "提前一天提醒": "1天", NEVER: NEVER}
EXPORT, DELETE_IT, RENAME, REDATE, NOTE_IT = "导出", "删除", "改名", "投于", "备注"
MOVE, REMIND, CANCEL, OF, PLACE = "改到", "提醒", "取消", "属于", "地点"

HOW_TO_MOVE = "改时间请发：/plan {} 改到 周五四点"
PROGRESS_USAGE = """\
先写公司或列表里的序号，再写进展：
/progress 星澜 二面
/progress 星澜 被拒
/progress 星澜 offer 11月5号前
进展可以是 已投递、测评、笔试、一面、终面、口头offer、offer、已接受、被拒、已放弃。
也可以写 备注 …、改名 公司 岗位、投于 昨天、删除。只写公司是查看。"""
TRACK_USAGE = "也可以直接写公司和岗位：{} 星澜科技 后端"
REMIND_USAGE = "设提醒：/remind 明天9点 交材料"
EVENT_USAGE = "记日程：/event 周五下午三点 星澜科技 二面"
PLAN_USAGE = """\
先写列表里的序号或关键词，再写怎么改：
/plan 1 改到 周五四点
/plan 二面 提醒 半小时
/plan 1 取消
也可以写 改名 …、地点 …、属于 公司。发 /plans 看列表。"""

# Exports

WORKBOOK_NAME = "投递记录-{:%Y%m%d}.xlsx"
CALENDAR_TITLE = "求职日程"
CALENDAR_NAME = "求职日程-{:%Y%m%d}.ics"
EXPORTED = "已导出 {applications} 条投递和 {events} 项日程：{files}"
SHEETS = {  # each column's heading and width
    "投递": {
        "公司": 22,
        "岗位": 26,
        "进度": 11,
        "投递日期": 12,
        "最近更新": 12,
        "网申截止": 12,
        "经过": 60,
        "链接": 40,
    },
    "日程": {"日期": 12, "时间": 32, "事项": 28, "地点": 30, "链接": 40},
}

# Refusals

WHICH_COMPANY = "是哪家公司的？还没有改动。"
OTHER_COMPANY = "这一项是“{label}”，不是{company}。序号和公司请只给对的那个。"
WHICH_EVENT = "是什么日程？请给出环节或名称。"
WHICH_ONE = "有不止一条符合，还没有改动。是哪一个？"
ONLY_ALIKE = "没有完全对得上的投递，还没有改动。是下面的某一条吗？都不是的话，请先记下这次投递。"
NO_SUCH_PLAN = "没有找到对得上的日程或提醒，还没有改动。现有的是："
NO_HANDLE = "请写列表里的序号（如 2）、编号（如 #123），或公司加岗位。什么都没有改。"
TIME_IN_PIECES = "请把日子和钟点写在一起，还没有记。"
SEND_AGAIN = "还没有记。请改好时间，把整句再发一次。"
NO_EVENT = "没有看到是什么日程，还没有记。"
UNREAD = "没看懂“{}”，什么都没有改。"
NO_TIME = "没有看到时间，还没有记。"
NOTHING_PLANNED = "没有日程，也没有提醒。"
NO_PLAN_TO_CHANGE = f"还没有日程或提醒，什么都没有改。\n{REMIND_USAGE}\n{EVENT_USAGE}"
NOTHING_TO_CHANGE = "没有说要改什么，请至少填一项。"
NOTHING_TO_EXPORT = "还没有投递或日程可以导出。"
NO_NOTES = "{post} 还没有面经。"
APPLICATION_GONE = "没有这条投递记录。"
NOT_TRACKED = "没有“{}”的投递记录。"
OTHER_OWNER = "这项日程属于 {}，没有改。要换一家，请取消它再重新记。"
EVENT_GONE = "没有这项日程，它可能已经取消了。"
EVENTS_DO_NOT_REPEAT = "日程不能重复。重复的事请设成提醒。"
ONLY_A_REMINDER = "这是一条提醒，只能改时间或内容，或者取消。"
CATALOGUE_DECIDES = "截止日期以岗位库为准，没有改。可以改提前多久提醒，或另设一条提醒。"
NO_SUCH_ROUND = "面试轮次只能是 1 到 {limit}。"
TOO_LONG = "“{start}…”太长了，最多 {limit} 个字。"
TOO_MANY_LEADS = "一项日程最多提醒 {limit} 次，最早提前一年。"
TOO_MANY_AT_ONCE = "一次最多记 {limit} 个。"
TOO_MANY_APPLICATIONS = "投递记录已有 {limit} 条，到了上限。请先导出，再删掉一些。"
TOO_MANY_STEPS = "这条投递已有 {limit} 条进展，到了上限。"
TOO_MANY_NOTES = "这条投递已有 {limit} 条面经，到了上限。"
TOO_MANY_EVENTS = "日程已有 {limit} 项，到了上限。请先删掉一些旧的投递。"
