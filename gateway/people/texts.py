"""What is said in a chat about announcements, and between a user and the operator."""

# Announcements
ANNOUNCEMENT = "【公告】\n\n{text}\n\n（不想再收到公告，发 /notices off）"
NOTICES_OFF = "好的，以后不再给你发公告，你自己的提醒和订阅不受影响。发 /notices on 恢复。"
NOTICES_ON = "你会收到管理员的公告。发 /notices off 关闭。"
NOTICES_USAGE = "发 /notices off 不再接收公告，发 /notices on 恢复。"
ANNOUNCE_USAGE = "发 /announce 内容 通知所有人，或 /announce #标签 内容 只通知有这个标签的人。"
ANNOUNCE_TOO_LONG = "公告最多 {limit} 字，没有发送。"
NO_SUCH_TAG = "没有人带有标签 {tag}，没有发送。标签在控制台的“用户”页设置。"
NOBODY = "没有可以接收这条公告的人，没有发送。"
ANNOUNCE_QUESTION = "把下面这条发给{whom}，共 {count} 人？\n\n{text}"
EVERYBODY = "所有用户"
THOSE_TAGGED = "带有标签 {tags} 的用户"
ANNOUNCED = "正在发给 {count} 人。送达情况见控制台的“用户 → 公告”。"

# To the user who asks for a person
ASKED = "已转给人工（编号 {number}），有回复会发到这里。这期间你发的消息都会转过去，我不插话。"
SAY_THE_QUESTION = "请直接把问题发给我。"
ADDED = "已一并转给人工，请等回复。"
BACK = "回到助手"
BACK_AGAIN = "好的，接下来由我回答。需要时再发“转人工”。"
STILL_QUEUED = "你的问题还在排队，人工回复后会发到这里。"
ANSWER = "【人工回复】\n\n{text}"
CLOSED = "人工服务已结束，接下来由我回答。需要时再发“转人工”。"

# To the operator
ALERT = (
    "{name} 找人工（编号 {number}）：\n\n{text}\n\n"
    "回复：/reply {number} 内容\n结束：/close {number}"
)
NO_QUESTION_YET = "（还没有写问题）"
EARLIER = "（上一条消息）{text}"
UNNAMED = "用户 {id}"
QUEUE = "{lines}\n\n回复：/reply 编号 内容\n结束：/close 编号"
IN_QUEUE = "- 编号 {number}，{name}，{state}：{text}"
STATES = {"waiting": "等待回复", "answered": "已回复"}
EMPTY_QUEUE = "没有等待人工的问题。"
NO_SUCH_REQUEST = "没有这个编号。发 /reply 查看排队的问题。"
NOTHING_TO_SAY = "请在编号后面写上回复，例如 /reply {number} 请带学生证来办公室。"
BLOCKED = "这位用户已被封禁，没有发送。"
ANSWERED = "正在发给 {name}。说完后发 /close {number}，让助手接着回答。"
WAS_CLOSED = "编号 {number} 已结束。"

# For `/help`: a command's argument, and what it does
COMMANDS = {
    "human": ("问题", "转人工，发 /bot 回来"),
    "notices": ("off", "不再接收公告，on 恢复"),
    "announce": ("内容", "发公告，可在内容前写 #标签"),
    "reply": ("编号 内容", "回复找人工的用户；不带编号则列出他们"),
    "close": ("编号", "结束人工服务"),
}
