"""What collecting says."""

# To the model

SPEAKER_IS_ADMIN = "用户是管理员。"
FILE_AT_HAND = "用户最近发过：{file.name}（file_id={file.id}）"
IN_BATCH = "，批次 {batch}"

# Tasks

PASTED = "粘贴的文字"
STARTED = "已开始收集，完成后会告诉你。"
NOT_COLLECTED = "没有导入，因为没有读懂这句话。要导入其中的岗位，请发 {command}"
ABANDONED = "几次都没能处理完，已经停止。请检查文件后重试。"
NOTHING_TO_UNDO = "任务 {task} 没有留下岗位，不用撤销。"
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
INCOMPLETE = "结果不完整"
PARTIAL = INCOMPLETE + "，{causes}。"
ENDINGS = {
    "rounds": "岗位太多，模型续写到了轮数上限",
    "restarted": "模型续写时从头重复",
    "garbled": "模型的回答不是有效的 JSON",
    "error": "模型中途出错",
    "too_long": "内容太长，只读了前面的部分",
    "unseen": "没有配置视觉模型，图片和扫描页没有读",
    "more_pages": "列表还有下一页，但页数太多",
    "next_page": "下一页没有读到",
    "unrendered": "浏览器没能打开页面",
}

# Reports

COUNTS = (
    "共 {report.rows} 条：新增 {report.created}，更新 {report.updated}，"
    "重复 {report.duplicates}，未收录 {rejected}。"
)
TALKS = "另有 {count} 场宣讲会和双选会，不经审核，已经公开，发 /talks 查看。"
REJECTED = "第 {rows} 行未收录：{reason}"
SEE_TASK = "（发 /task {task} 查看全部）"
COLUMNS = "读到的列：{}"
OTHER_USES = {"diploma": "学位", "office": "用人部门", "exam_place": "考区", "status": "招聘状态"}
OTHER_USES |= {"conditions": "报考条件"}
WARNING = "注意：{}"
KEPT_PRIVATE = "这些岗位只有你能看到，可以直接搜索。/undo {batch} 撤销。"
KEPT_AS_DRAFTS = "已存为草稿：/drafts {batch} 查看，/publish {batch} 发布，/undo {batch} 撤销。"
KEPT_PUBLIC = "已发布。/undo {batch} 撤销。"

# Batches

BATCH = "批次 {batch}（{name}）：{state}，{count} 条"
BATCH_STATES = {"private": "私人", "draft": "草稿", "published": "已发布", "discarded": "已丢弃"}
NO_DRAFTS = "没有待发布的草稿。"
EMPTY_PAGE = "这里没有岗位。"
NO_SUCH_DRAFTS = "批次 {batch} 里没有这些草稿，什么也没有发布。"
HOW_MANY_JOBS = "请给出 1 到 {limit} 个岗位编号。更多的请在控制台里处理。"
NOTHING_TO_RESTORE = "这些岗位不在已删除的里面，什么也没有改。"
CHANGE = "{label}：{old} → {new}"
BLANK = "（空）"
UNCHANGED = "没有要改的内容。"

# Questions, and what is said after a yes

PUBLISH_QUESTION = "发布批次 {batch.id}（{batch.source}）的 {count} 条草稿？发布后所有人可见。"
DISCARD_QUESTION = "删除这 {count} 条岗位？"
UNDO_QUESTION = "撤销批次 {batch.id}（{batch.source}）？会删除 {count} 条岗位，还原它做的更新。"
SOME_STAY = "另有 {count} 条别的批次也列出了，会保留。"
STILL_WATCHED = "这个来源还在监控，删掉的岗位以后会再读进来。不想再看到，请丢弃它们。"
SOME_UNPUBLISHED = "保留的里面有 {count} 条会退回草稿。"
SOME_PUBLIC = "删除的里面有 {count} 条已经发布。"
CORRECT_QUESTION = "修改这条已发布的岗位？所有人都会看到。"
PUBLISHED = "已发布 {count} 条。"
DISCARDED = "已删除 {count} 条。"
STAY_OUT = "以后再导入也不会出现。"
RESTORED = "已恢复 {count} 条。"
CORRECTED = "已修改 {job}"
UNDONE = "已撤销批次 {batch}，涉及 {count} 条岗位。"

# What 撤销 calls each change

IMPORTING = "导入{name}"
CANCELLING = "取消任务 {}"
PUBLISHING = "发布批次 {batch}"
DISCARDING = "删除 {count} 条岗位"
RESTORING = "恢复 {count} 条岗位"
CORRECTING = "修改岗位 #{job}"
UNDOING = "撤销批次 {batch}"
WATCHING = "监控来源 {watch}"
UNWATCHING = "停止监控来源 {watch}"

# Choices

PROGRESS, CANCEL, IMPORT = "查看进度", "取消任务", "导入"
SEE_DRAFTS, PUBLISH_ALL, NEXT_PAGE = "查看草稿", "全部发布", "下一页"
OPEN_BATCH = "批次 {}"
UNDO_IMPORT, RESTORE, CHANGE_BACK, DISCARD = "撤销这次导入", "恢复", "改回去", "删除"
STOP_WATCHING, WATCH_AGAIN = "停止监控", "重新监控"

# Watched sources

WATCH = "来源 {watch.id}：{name}\n每 {watch.hours} 小时，{fate}。{health}"
WATCH_DRAFTS = "存为草稿"
WATCH_PUBLISHES = "直接发布"
NOT_CHECKED = "马上检查第一次。"
HEALTHY = "正常，{watch.listed} 个岗位"
NO_WATCH = "没有编号为 {watch} 的来源。"
NO_WATCHES = "还没有监控任何来源。"
TOO_MANY_WATCHES = "最多监控 {limit} 个来源。"
BAD_INTERVAL = "间隔应在 1 到 {limit} 小时之间。"
WATCH_QUESTION = "每 {hours} 小时读取一次 {url}，新岗位{fate}？"
UNWATCH_QUESTION = "停止监控来源 {watch.id}（{watch.url}）？它的岗位会保留。"
WATCH_REMOVED = "已停止监控来源 {watch}，它的岗位保留。"
WATCH_DUE = "马上检查来源 {watch}，有变化会告诉你。"
WATCH_CHANGED = "来源 {watch.id}（{watch.url}）有更新。"
WATCH_CLOSED = "{count} 个岗位已不在来源里，标为关闭。"
WATCH_BROKEN = (
    "来源 {watch.id}（{watch.url}）读取失败：{cause}\n已有的岗位不受影响，之后会按时重试。"
)
WATCH_MENDED = "来源 {watch.id}（{watch.url}）已恢复。"
SHARP_DROP = (
    "原来的 {before} 个岗位一下少了 {count} 个，页面可能不完整。下一次读取结果一样才会关闭它们。"
)
WATCH_DOUBTED = "来源 {watch.id}（{watch.url}）：{caveat}"
TALLY = (
    "共 {tally.sources} 个来源，{tally.listed} 个岗位；"
    "{tally.troubled} 个有问题，{tally.unread} 个还没读过。"
)
STARTER_QUESTION = (
    "添加 {count} 家单位的招聘网站，每天读取校招和实习岗位并直接发布？"
    "这些地址都没有实际试过，第一次读取后会报告哪些能用。"
)
STARTER_ADDED = "已添加 {count} 个来源。第一次读完后会报告哪些能用。"
ADDING_STARTER = "添加 {count} 个来源"
FIRST_READINGS = "第一次读取了 {count} 个来源，{working} 个能用，共 {listed} 个岗位。"
SUMMARY = (
    "每日汇总：{tally.sources} 个来源现有 {tally.listed} 个岗位，新增 {created}，关闭 {closed}。"
)
DRAFTS_WAIT = "{count} 条草稿等待发布，发 /drafts 查看。"
COMPLAINTS_WAIT = "{count} 个岗位被举报或要求付费，请在控制台的“岗位 · 举报”里处理。"
TROUBLES = "{count} 个来源有问题："
TROUBLE = "- 来源 {id}（{name}）：{cause}"
MORE_TROUBLE = "其余的见控制台的来源表，或 jobgate sources list。"

# Complaints

COMPLAINT_KINDS = {"closed": "已经截止", "suspicious": "信息可疑"}
COMPLAINING = "举报{job}"
WHAT_IS_WRONG = "{job} 有什么问题？"
COMPLAINED = "已举报“{job}”{kind}，管理员会核实。谢谢你。"

# Commands

REPORT_HELP = "举报已截止或可疑的岗位"
REPORT_USAGE = "序号或#编号 [已截止 | 可疑] [说明]"
IMPORT_HELP = "导入链接或刚发的文件里的岗位"
IMPORT_USAGE = "[链接] [公司名称]"
BATCH_HELP = "列出最近导入的批次"
CORRECT_HELP = "修改导入的岗位"
CORRECT_USAGE = "#编号 字段=内容；字段=内容"
DISCARD_HELP = "删除导入的岗位"
RESTORE_HELP = "恢复删除的岗位"
JOBS_USAGE = "#编号…"
TASK_HELP = "查看导入的进度和批次，或取消任务"
TASK_USAGE = "[编号 | cancel 编号]"
DRAFTS_HELP = "查看待发布的草稿"
DRAFTS_USAGE = "[批次 [页码]]"
PUBLISH_HELP = "发布一批草稿，或其中几条"
PUBLISH_USAGE = "批次 [岗位编号…]"
UNDO_HELP = "撤销上一项改动；带批次号是撤销一次导入"
UNDO_USAGE = "[批次]"
WATCH_HELP = "定时收集一个招聘网站或页面"
WATCH_USAGE = "[链接 [小时] [publish] [社招] [公司] | starter [行业] | check 编号 | stop 编号]"
USAGE = "用法：/{command} {usage}"
