"""What the job tools have in common to say."""

KINDS = {
    "job": "岗位",
    "application": "投递",
    "event": "日程",
    "reminder": "提醒",
    "subscription": "订阅",
}
LAST_SHOWN = "用户最近看到的列表：{}"
IN_FOCUS = "“这个”指：{}"
NOTHING_SHOWN = "还没有列出过可选的内容，请先搜索或查看列表。"
WHICH_POSITION = "请说明是第几个。最近的列表是：{entries}"
WRONG_KIND = "最近的列表里，这一项是{kind}“{label}”，不是{wanted}。请先列出{wanted}再选。"
NOT_IN_CATALOGUE = "这一项是{kind}“{label}”，岗位库里没有它的详情。"
NO_SUCH_JOB = "岗位库里没有 {}，可能已经删除了。"
NO_REFERENCE = "请写列表里的序号（如 2）或编号（如 #123）。"

DETAILS = "详情{}"
SAVE, APPLIED, GAPS, REPORT = "收藏", "已投递", "看差距", "举报"

PERIODS = {"hour": "元/时", "day": "元/天", "month": "元/月", "year": "元/年"}
NATIONWIDE = "全国"
MORE_CITIES = "{cities}等{count}地"
INFERRED = "（推断）"
NO_PLACE = "地点未注明"
CLASS = "{}届"
ANY_DEGREE = "学历不限"
EXPERIENCE = "经验{}"
HEADCOUNT = "招{}人"
CLOSES = "{}截止"
CLOSED = "已截止"
NOT_OPEN_YET = "尚未开始"
NO_DEADLINE = "未注明截止日"
ASKS_FOR_MONEY = "当心：它要求交钱（「{}」），正规招聘不收费。"
REFERRAL = "内推码 {}"
CODE = "职位代码 {}"

COMMANDS = (
    "用户可发：/jobs /subscribe /profile /resume /recommend /interview /applications /today "
    "/talks（宣讲会）/report（举报岗位）/human（找真人老师）/undo "
    "/link（绑定别的平台）/export（导出数据）/forget（删除数据）/timezone /help"
)
