"""What collecting says."""

# To the model

ASK_FOR_COMMAND = "用户这条消息没有明确要求这样做，没有执行。如果他确实想做，请他发送 {command}。"
ASK_TO_CORRECT = "用户这条消息没有明确要求修改，没有执行。请他这样说：把 {job} 的城市改成成都。"
ASK_TO_DISCARD = "用户这条消息没有点名删除这些岗位，没有执行。请他这样说：删除 {jobs}。"
SPEAKER_IS_ADMIN = "用户是管理员。"
SPEAKER_IS_USER = "用户不是管理员。"
FILE_AT_HAND = "用户最近发过：{file.name}（file_id={file.id}）"
IN_BATCH = "，批次 {batch}"

# Tasks

PASTED = "粘贴的文字"
STARTED = "已开始收集，完成后会告诉你。/task 查看进度，/task cancel 编号 可以取消。"
NOTHING_TO_COLLECT = "请把招聘链接、表格文件、海报或招聘文字发给我。"
NO_TASKS = f"还没有收集任务。{NOTHING_TO_COLLECT}"
NO_TASK = "没有编号为 {task} 的任务。"
TOO_MANY_TASKS = "同时最多进行 {limit} 个收集任务，请等它们完成，或用 /task cancel 编号 取消。"
TASK_IS_OVER = "任务 {task} 已经结束，不能取消。导入的岗位可以用 /undo 批次 撤销。"
CANCELLED = "任务 {task} 已取消，不会留下任何岗位。"
CRASHED = "出现内部错误，没有保存任何岗位。请联系管理员。"
TASK = "任务 {task}（{name}）：{state}"
STATES = {
    "waiting": "排队中",
    "reading": "正在读取",
    "saving": "正在保存",
    "done": "完成",
    "failed": "失败",
    "cancelled": "已取消",
}

# Reading

NO_JOBS = "没有找到岗位。"
NEEDS_MODEL = "没有找到岗位表格。从正文里提取岗位需要模型，而现在没有配置（models.chat）。"
MODEL_FAILED = "没有找到岗位表格，模型也没能读取正文。{cause}"
NOT_RENDERED = "页面可能需要浏览器才能显示完整：{cause}"
PARTIAL = "注意：结果不完整，{causes}。"
ENDINGS = {
    "rounds": "岗位太多，模型续写到了轮数上限",
    "restarted": "模型续写时从头重复",
    "garbled": "模型的回答不是有效的 JSON",
    "error": "模型中途出错",
    "too_long": "内容太长，只读了前面的部分",
    "unseen": "没有配置视觉模型，图片和扫描页没有读",
    "unrendered": "浏览器没能打开页面",
}

# Reports

COUNTS = (
    "共 {report.rows} 条：新增 {report.created}，更新 {report.updated}，"
    "重复 {report.duplicates}，未收录 {rejected}。"
)
REJECTED = "第 {rows} 行未收录：{reason}"
SEE_TASK = "（发 /task {task} 查看全部）"
KEPT_PRIVATE = "这些岗位只有你能看到，可以直接搜索。/undo {batch} 撤销。"
KEPT_AS_DRAFTS = "已存为草稿：/drafts {batch} 查看，/publish {batch} 发布，/undo {batch} 撤销。"
KEPT_PUBLIC = "已发布。/undo {batch} 撤销。"

# Batches

ADMINS_ONLY = "只有管理员可以这样做。"
BATCH = "批次 {batch}（{name}）：{state}，{count} 条"
BATCH_STATES = {"private": "私人", "draft": "草稿", "published": "已发布"}
NO_DRAFTS = "没有待发布的草稿。"
NO_BATCHES = "还没有导入过岗位。"
EMPTY_PAGE = "这里没有岗位。"
NEXT_PAGE = "下一页：/drafts {batch} {page}"
PUBLISHED = "已发布 {count} 条。/undo {batch} 撤销。"
DISCARDED = "已删除 {count} 条。"
UNDONE = "已撤销批次 {batch}，涉及 {count} 条岗位。"

# Watched sources

WATCH = "来源 {watch.id}：{watch.url}\n每 {watch.hours} 小时，{fate}。{health}"
WATCH_DRAFTS = "存为草稿"
WATCH_PUBLISHES = "直接发布"
NOT_CHECKED = "马上检查第一次。"
HEALTHY = "正常"
NO_WATCH = "没有编号为 {watch} 的来源。"
NO_WATCHES = "还没有监控任何来源。"
TOO_MANY_WATCHES = "最多监控 {limit} 个来源。"
BAD_INTERVAL = "间隔应在 1 到 {limit} 小时之间。"
WATCH_REMOVED = "已停止监控来源 {watch}，它的岗位保留。"
WATCH_DUE = "马上检查来源 {watch}，有变化会告诉你。"
WATCH_CHANGED = "来源 {watch.id}（{watch.url}）有更新。"
WATCH_CLOSED = "{count} 个岗位已不在页面上，标为关闭。"
WATCH_BROKEN = (
    "来源 {watch.id}（{watch.url}）读取失败：{cause}\n已有的岗位不受影响，之后会按时重试。"
)
WATCH_MENDED = "来源 {watch.id}（{watch.url}）已恢复。"
WATCH_ORPHANED = "来源 {watch} 的添加者已不是管理员，这次没有检查。请用 /watch 重新添加或停止它。"

# Commands

TASK_HELP = "查看收集任务的进度，或取消它"
TASK_USAGE = "[编号 | cancel 编号]"
DRAFTS_HELP = "查看待发布的草稿"
DRAFTS_USAGE = "[批次 [页码]]"
PUBLISH_HELP = "发布一批草稿，或其中几条"
PUBLISH_USAGE = "批次 [岗位编号…]"
UNDO_HELP = "撤销上一项改动；带批次号是撤销一次导入"
UNDO_USAGE = "[批次]"
WATCH_HELP = "定时收集一个页面"
WATCH_USAGE = "[链接 [小时] [publish] | check 编号 | stop 编号]"
USAGE = "用法：/{command} {usage}"
