"""What subscriptions say."""

LINE = "{criteria}｜{schedule}"
PAUSED_MARK = "（暂停中）"
RESUMES = "（暂停中，{}起恢复）"
DAILY = "每天"
HELD = "订阅：{}"
MINE = "我的订阅"
ACTIONS = {"pause": "暂停", "resume": "恢复", "cancel": "退订", "change": "修改"}
SUBSCRIBING = "订阅 {}"
MANAGING = "{} {}"
SUBSCRIBED = "已订阅：{criteria}。{when}，只推新出现的岗位，没有就不打扰。"
NONE = "还没有订阅。比如发 /subscribe 深圳 嵌入式 每晚八点。"
WHICH = "还没有改动。是哪一个订阅？"
GONE = "这个订阅已经不在了。"
DONE = {
    "pause": "已暂停：{}",
    "resume": "已恢复：{}",
    "cancel": "已取消：{}",
    "change": "已改为：{}",
}
TOO_MANY = "最多 {limit} 个订阅，请先取消一个。"
NOTHING_TO_SUBSCRIBE = "想订阅什么？说说条件，比如 /subscribe 深圳 嵌入式。"
NOT_LASTING = "“{}”很快会过时，没有算进订阅。"
TWICE = "已经有“{}”这个订阅了，没有改动。"
NO_CHANGE = "没有改动，要改条件还是时间？现在是：{}"
NOT_A_LATER_DAY = "暂停到哪一天？要在今天之后，比如“下周一”或“3月1日”。"
NO_LAST_DAY = "订阅不能设结束日期，请只说推送时间；不需要时再取消。"
NOT_REPEATING = "推送时间要能重复，比如“每晚八点”或“每周一早上九点”。"
COMMAND_HINT = (
    "可以发 /subscribe 暂停 1、/subscribe 暂停 1 到下周一、/subscribe 恢复 1、"
    "/subscribe 修改 1 再加成都 或 /subscribe 取消 1 2。"
)

WINDOW_SHUT = "注意：微信只让我在 {until} 之前主动发消息，下一次推送在那之后。"
WINDOW_LATER = "注意：微信只让我在你最近一次说话后的一段时间内主动发消息，目前到 {until}。"
WINDOW_ADVICE = "常回我一句就能续上，或发 /link 绑定飞书、钉钉。"

DIGEST = "你订阅的“{criteria}”有新岗位："
