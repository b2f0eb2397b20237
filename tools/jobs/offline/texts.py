"""What is said where words were not understood."""

UNREAD = "没看懂“{}”，什么都没有改。请用空格分开条件，比如 /jobs 上海 后端 不要外包 20k以上。"
TOO_LONG = "条件太长了，最多 {} 个字。什么都没有改。"
IGNORED = "没有岗位提到“{}”，先不算它。"
UNCHANGED = "条件没有变。"
NOT_SUBSCRIBED = "没看懂这句话，订阅没有任何改动。"
TO_SUBSCRIBE = "要订阅就发 /subscribe 条件 时间，比如 /subscribe 深圳 嵌入式 每晚八点。"

NOT_DONE = "这句话我没看懂，什么都没有做。"
NOTHING_ASKED = "现在没有等你确认的事，什么都没有做。要收回刚才的改动，请发 /undo。"
GREETINGS = ("你好", "您好", "在吗", "在么", "嗨", "哈喽", "早上好", "晚上好", "hi", "hello")
HELLO = "你好！我能帮你找岗位、看能不能报、记投递和设提醒。"
AS_KEYWORDS = "当关键词搜"
# Words that suggest what was meant, with the command that would do it and its buttons.
HINTS = {
    "提醒|喊我|叫我|闹钟": (
        "设提醒可以发：/remind 明天9点 交材料。",
        {"今天的安排": "/today"},
    ),
    "改到|挪到|改期|推迟|[面试]取消": (
        "改日程可以发：/plan 二面 改到 周六四点，或 /plan 二面 取消。",
        {"我的日程": "/plans"},
    ),
    "导出|下载|导成": (
        "要导出哪一样？",
        {"能报的岗位": "/sheet", "投递记录": "/applications 导出", "全部个人数据": "/export"},
    ),
    "投了|投过|投递|收藏|挂了|凉了|面试|offer": (
        "记投递可以发 /applied 1 或 /applied 公司 岗位，收藏发 /save 1。",
        {"我的投递": "/applications"},
    ),
    "别给|别推": ("要排除什么，可以发：/jobs 不要外包。", {}),
    "简历|^我是|我的资料": (
        "简历直接发文件给我。记个人情况可以发：/profile 学历 本科 专业 会计学。",
        {"我的简历": "/resume", "我的资料": "/profile", "给我推荐": "/recommend"},
    ),
}
USUAL_HINT = (
    "找岗位可以直接发几个词，比如“上海 会计”。",
    {"给我推荐": "/recommend", "今天的安排": "/today", "全部命令": "/help"},
)
