"""What the tools for a résumé say."""

HAS_RESUME, HAS_NONE = "已保存的简历：{}", "还没有简历。"
NO_RESUME = "还没有简历。发来 PDF 或 Word 文件，或者直接贴文字都行。"
NO_SUCH_VERSION = "没有这样的版本。"
THE_JOB = "（以下是岗位，不是简历）\n{}"

# Saving

PASTED = "粘贴的简历"
SAVING = "保存简历「{}」"
READ = "简历已保存。现在的资料如下，不对的可以用 /profile 改：\n{}"
KEPT_AS_TOLD = "简历里没有读到{}，仍按原来的。"
UNREAD = "简历里没有读到{}，请补充。"
UNFOUNDED = "这些在简历里找不到依据，没有记：{}"
REPLACE = "用「{new}」替换已保存的简历「{old}」？"
WOULD_CHANGE = "\n资料会随之改变：{}。"
TOO_LONG = "这份文件超过了 {limit} 字，不像一份简历，没有保存。"
NOT_A_RESUME = "没有读到教育、实习或工作经历，不像一份简历，没有保存。"
A_POST = "这是招聘信息，不是简历，没有保存。可以拿它和简历对照。"
IS_THE_RESUME = "最近的文件是用户自己的简历，不是岗位描述。请用 position、job_id 或 text 指明岗位。"
NO_TEXT = "没有可读的文字，没有保存。请发能选中文字的 PDF、Word，或直接贴文字。"
NO_FILE = "最近一小时没有收到文件。请先发来简历。"
ADDITION_KEPT = "你补充的这段经历，改简历时可以用"

# Erasing

ERASE = "删除{}？删除后不能恢复。"
THE_RESUME, THE_ADDITIONS = "简历「{}」和它以前的版本", "你补充的经历"
THE_REWRITES, THE_PROFILE = "{} 份改写", "全部资料和意向"
NOTHING_TO_ERASE = "没有保存的简历，不用删除。"
ERASING = "删除简历"
ERASED = "已删除。发过的文件和聊天记录还在，发 /forget 可以删除全部个人数据。"

# Rewriting

INVENTED = (
    "没有保存：原文的这一部分里没有 {}。请删掉这些或换回原来的说法，再提交一次；"
    "如果可能属实，先问用户。"
)
NO_SUCH_PASSAGE = "没有保存：简历里找不到 replaces 的文字，请从 show_resume 的结果里照抄。"
PASSAGE_TWICE = "没有保存：简历里这样的段落不止一处，请在 replaces 里照抄足以区分的原文。"
REWRITE_KEPT = "核对通过，已另存一份，原文没有改动。"
REWRITING = "改写简历"
OFFERED = "改写 {id}（原文：{old}）\n{new}"
LETTER = "{}\n\n（核对通过：数字、技能和名称都有出处。）"
ACCEPT_ONE, ACCEPT_ALL, MAKE_WORD = "采用{}", "全部采用并生成Word", "生成Word"
ACCEPT_THESE = "采用这些改写，生成 Word？\n{}"
ACCEPTED = "已采用改写 {}。"
NO_SUCH_REWRITE = "现在的简历没有改写 {}，什么也没有改。"
FILE_NAME = "简历"
EXPORTED = "Word 版简历做好了，用了改写 {}。原来的简历没有变。"
EXPORTED_AS_IT_IS = "Word 版简历做好了。你还没有采用改写，所以内容和原来的一样。"
LEFT_OUT = "{} 是为别的岗位改的，或同一处有更新的改写，没有放进来。"

# The command

HELP, ARGUMENT = "查看、保存、导出或删除简历", "[保存|导出|删除]"
SAVE, ACCEPT, EXPORT, DELETE = "保存", "采用", "导出", "删除"
VERBS = {"save": SAVE, "accept": ACCEPT, "export": EXPORT, "word": EXPORT, "delete": DELETE}
NOT_DONE = "什么也没有改。"
USAGE = "/resume 保存：存下刚发的文件，或后面贴的文字\n/resume 导出：生成 Word\n/resume 删除"
NOT_REPLACED = "你已经有一份简历了，这一份还没有保存。"
REPLACE_IT = "换成这一份"
