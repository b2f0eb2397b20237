"""What adapters say in a chat, or put in place of what they cannot pass on."""

FORBIDDEN_DOWNLOAD = "它的下载地址不可信"
DOWNLOAD_REFUSED = "平台不允许机器人下载它（错误码 {code}）"
FORWARDED = "[转发的聊天记录]\n{lines}"
SPEAKER = "发言人{number}"
EVERYONE = "@所有人"
QUOTE_UNSEEN = "（一条读不到内容的消息）"
ANSWER_BELOW = "（回答见下一条消息）"
TITLE = "新消息"
NO_FILES_FOR_GUESTS = "钉钉不允许机器人给组织外的用户发文件，这个文件没能发出。"

# Choices
CHOICES = "可回复：{choices}"
SENDS = "{sends}（{label}）"
BETWEEN_CHOICES = " ｜ "
