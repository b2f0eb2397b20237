"""What the gateway itself says in a chat."""

# Refusals and mishaps
TOO_FAST = "消息发得有点快（每分钟最多 {limit} 条）。刚才这条和一分钟内多发的不会处理，请稍后再发。"
TOO_LONG = "这条消息超过了 {limit} 字，没有处理。请分几次发，或存成文件发给我。"
TOO_MANY = "一条消息最多带 {limit} 个附件，请分几次发。"
FAILED = "抱歉，处理这条消息时出了内部错误。请再试一次，或联系管理员。"
ACTION_FAILED = "抱歉，你的一项后台任务出了内部错误，没有完成。请再试一次，或联系管理员。"
PARKED = "抱歉，这条消息几次都没能处理完，我先把它搁置了。请换个方式再发，或联系管理员。"
WAITING = "现在人有点多，你的消息已经排上队了，不用重发，轮到就会回复。"
STOPPED = "（已停止）"
MOVED = "这涉及你的个人信息，我私聊回复你。"
LATE = "（补发：这条消息写于 {when}，当时没能送达）\n\n"
CONTINUED = "（补发，接上文）\n\n"
MORE_HELD = "\n\n（后面还有，回复任意消息继续）"
EMPTY = "我在。直接说想做什么，或发 /help 看看我会什么。"
NO_AGENT = "现在没有你可以使用的助手，请联系管理员。"
PUSHED = "（系统：定时或后台任务有了结果）"
AND = "、"

# Choices and questions
CHOOSE = "请选择："
YES, NO = "确认", "取消"
CANCELLED = "已取消，刚才问的这件事没有做。"
NO_QUESTION = (
    "这个确认已经失效，或者不是问你的，所以这次什么都没有做。"
    "它只能回答一次，过了 10 分钟或聊了别的就作废；需要的话请重新说一遍。"
)

# Attachments
MARKERS = {"image": "[图片]", "file": "[文件] {name}", "audio": "[语音]", "video": "[视频]"}
KINDS = dict(MARKERS)  # the same for the user. Routers' examples hold those, in any language.
QUOTE = "[引用] {text}"
UNSUPPORTED = "我还看不了这种消息（{kind}）。请发文字、图片或文件。"
TOO_BIG = "文件超过了 {megabytes} MB 的上限"
NO_DOWNLOADS = "这个渠道不支持附件"
DOWNLOAD_FAILED = "下载失败，请再发一次"
NOT_STORED = "服务器没能存下它，请稍后再发，或联系管理员"
NOT_RECEIVED = "没能收到{name}：{cause}。"
NOT_LOOKED_UP = "没能读到引用或转发的内容，请把它直接发给我。"
NO_VISION = "我现在看不了图片（还没有配置识图模型）。请把内容用文字或文件发给我。"
NO_SPEECH = "我现在听不了语音（还没有配置语音模型）。请改发文字。"
NOT_UNDERSTOOD = "没能识别这条{name}。"
FILE_LINK = "{name}\n\n<{url}>\n\n链接 24 小时内有效，请不要转发。"
LINK_EXPIRED = "链接无效或已过期，请在聊天里重新获取。"

# The terminal
TERMINAL_HINT = "/help 查看命令，@文件路径 发送文件，Ctrl-D 退出。"
NO_SUCH_FILE = "没有这个文件，这一行按文字发送。发文件时，一行里只写 @ 和路径。"

# Access
NOT_LISTED = "你还没有使用权限。请把这一行发给管理员：{handle}"
NEEDS_INVITATION = "需要邀请码才能使用。请向管理员索取，然后私聊发给我。"
WELCOME = "邀请码有效，欢迎！发 /help 看看我会什么。"
INVITATION = "邀请码：{code}\n\n{days} 天内有效，可供 {uses} 人使用。对方私聊发给我即可。"
BAD_USES = "请写 1 到 {most} 之间的人数，例如 /invite 30。"

# Commands
UNKNOWN_COMMAND = "没有 /{name} 这个命令。{guess}发 /help 查看全部命令。"
GUESS = "是想用 /{name} 吗？"
HELP = "直接说想做什么就行，我会：\n\n{agents}\n\n命令：\n\n{commands}"
ENTRY = "- {name}：{meaning}"
AGENTS = "{agents}\n\n发 /agent 名字 固定使用一个，/agent auto 恢复自动选择。"
UNKNOWN_AGENT = "没有叫 {name} 的助手。可选：{names}，或 auto。"
PINNED = "已固定使用 {name}。发 /agent auto 恢复自动选择。"
UNPINNED = "已恢复自动选择助手。"
CURRENT_PINNED = "当前固定使用 {name}。"
CURRENT_AUTO = "当前自动选择助手。"
CURRENT_LAST = "上一条由 {name} 回答。"
RESET = "已清空这段对话的上下文。保存过的数据都还在。"
STOP = "已停止。停止前已经完成的操作不会撤销。"
NOTHING_TO_STOP = "现在没有正在处理的消息，所以没有停止什么。"
TIMEZONE = "你的时区是 {zone}，现在是 {now}。要修改，发 /timezone Europe/London 这样的名字。"
BAD_TIMEZONE = "不认识时区 {zone}。请写 Asia/Shanghai、Europe/London 这样的名字。"

WHOAMI = "你在这里的账号：{handle}\n\n身份：{role}"
ADMIN, USER = "管理员", "用户"
LINKED_TO = "\n\n已绑定：{handles}"
LINK_DIRECT_ONLY = "绑定只能在私聊里进行。"
LINK_CODE_EXPOSED = "这个绑定码已在群里公开，现已作废。请在私聊里重新获取。"
LINK_CODE = (
    "在另一个平台私聊我，发送：\n\n/link {code}\n\n"
    "{minutes} 分钟内有效，只能用一次。拿到它的人能看到你的全部数据，不要发给别人。"
)
LINK_BAD_CODE = (
    "绑定码无效、用过或已过期。请在另一个平台发 /link 重新获取，或发 /whoami 看看是否已经绑定。"
)
LINK_SAME = "请把绑定码发到你还没有绑定的另一个平台。"
LINKED = "绑定成功，两边的数据已合并。发 /whoami 查看。"
NOT_LINKED = "没有可以解绑的渠道。发 /whoami 查看已绑定的账号。"
UNLINKED = "已解绑 {channel}。数据留在其余的渠道，{channel} 从空白开始。"

TOKEN = (
    "在 MCP 客户端里填写：\n\n地址：<{url}>\n\n请求头：Authorization: Bearer {token}\n\n"
    "拿到它的人能读写你的数据。之前的令牌已作废；发 /token revoke 可以随时作废这一个。"
)
TOKEN_REVOKED = "你的令牌已作废。"
TOKEN_USAGE = "发 /token 生成新令牌，发 /token revoke 作废它。"

# Over /mcp
UNKNOWN_TOOL = "没有这个工具。可用的工具：{names}。"
CHAT_ONLY = "这件事只能在聊天里办。"
ASK_THE_USER = "还没有执行。请把 question 原样问用户；用户同意后，调用 {tool}(code)。"
CONFIRM_CALL = "用户对某次调用返回的 question 明确同意后，执行那次调用。不要替用户同意。"
BAD_CONFIRMATION = "这个 code 无效、用过或已过期，没有执行任何操作。请重新调用原来的工具。"

EXPORT_NAME = "我的数据.zip"
EXPORTED = "这是你的全部数据。"
EXPORT_TOO_BIG = "你的数据太多，一个文件装不下。请联系管理员导出。"
FORGET_QUESTION = (
    "删除你的全部数据？包括文件、提醒和聊天记录，不能恢复。可以先发 /export 留一份。"
    "扫码连接的个人微信也会断开，再用要重新扫码。"
)
FORGET_CODE = "也可以在 {minutes} 分钟内发送：/forget {code}"
FORGET_BAD_CODE = "确认码不对或已过期，没有删除任何数据。发 /forget 重新获取。"
FORGOTTEN = "已删除你的全部数据，之后不会再有任何推送。只留下了账号标识和用量计数，用于权限和额度。"

# For `/help`: a command's argument, and what it does
COMMANDS = {
    "help": ("", "查看帮助"),
    "stop": ("", "停止正在处理的消息"),
    "reset": ("", "清空对话的上下文"),
    "agents": ("", "列出所有助手"),
    "agent": ("名字", "固定一个助手，auto 恢复自动"),
    "current": ("", "查看当前的助手"),
    "timezone": ("", "查看或修改时区"),
    "whoami": ("", "查看我的账号"),
    "link": ("", "绑定另一个平台的账号"),
    "unlink": ("", "解绑这个渠道，或写明渠道名"),
    "token": ("", "生成 MCP 令牌，加 revoke 作废"),
    "export": ("", "导出我的全部数据"),
    "forget": ("", "删除我的全部数据"),
    "invite": ("人数", "生成邀请码"),
}
