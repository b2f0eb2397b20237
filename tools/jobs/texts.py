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
SAVE, APPLIED, GAPS = "收藏", "已投递", "看差距"

PERIODS = {"hour": "元/时", "day": "元/天", "month": "元/月", "year": "元/年"}
NATIONWIDE = "全国"
MORE_CITIES = "{cities}等{count}地"
NO_PLACE = "地点未注明"
CLASS = "{}届"
ANY_DEGREE = "学历不限"
EXPERIENCE = "经验{}"
CLOSES = "{}截止"
CLOSED = "已截止"
NO_DEADLINE = "未注明截止日"
REFERRAL = "内推码 {}"
CODE = "职位代码 {}"

COMMANDS = (
    "用户可发的命令：/jobs 搜岗位，/subscribe 订阅，/profile 资料，/recommend 推荐，"
    "/applications 投递记录，/today 今日安排，/undo 撤销，/link 绑定其他平台的账号，"
    "/export 导出个人数据，/forget 删除个人数据，/timezone 时区，/help 全部命令"
)
