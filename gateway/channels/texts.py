"""What adapters say in a chat, or put in place of what they cannot pass on."""

FORBIDDEN_DOWNLOAD = "它的下载地址不可信"
DOWNLOAD_REFUSED = "平台不允许机器人下载它（错误码 {code}）"
FORWARDED = "[转发的聊天记录]\n{lines}"
SPEAKER = "发言人{number}"
EVERYONE = "@所有人"
QUOTE_UNSEEN = "（一条读不到内容的消息）"
ANSWER_BELOW = "（回答见下一条消息）"
TITLE = "新消息"
CARD = "[卡片]"
FOLDER = "文件夹"
STICKER = "表情"

# Delivery
CONTENT_REFUSED = (
    "我的回复被平台的内容审核拦下了，没能发给你。"
    "常见原因是里面有邮箱、电话号码、链接或敏感词。可以让我去掉这些再说一遍，或联系管理员。"
)
NOT_SENT = "我有一条消息被平台拒绝了，没能发给你。请再问一次，或联系管理员。"
MISSED = "（它此前还有 {count} 次没能送达，这里只补发最近一次）\n\n"

# Choices
CHOOSE = "请选择："
CHOSEN = "已选择：{label}"
IF_NO_TAP = "点了没反应，就 @我 再输入上面的文字。"
CHOICES = "可回复：{choices}"
SENDS = "{sends}（{label}）"
BETWEEN_CHOICES = " ｜ "
