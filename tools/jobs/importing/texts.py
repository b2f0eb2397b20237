"""What importing says to people."""

NAMELESS = "既没有公司也没有岗位名称"
AMBIGUOUS_DATE = "截止日期“{text}”分不清月和日，请写成 2026-09-30 的样子"
SHIFTED = "这一行的格子比表头多，可能有内容含分隔符却没有加引号"
IN_TABLE = "{reason}（{table}）"

# Warnings

AND_MORE = "等 {count} 项"
UNKNOWN_COLUMNS = "这些列没有认出，内容放进了描述：{labels}。"
PLACED_BY_VALUES = "表头没有认出，这些列是按内容猜的：{columns}。"
PLACED_BY_MODEL = "表头没有认出，这些列是模型猜的：{columns}。"
EMPTY_COLUMN = "“{label}”列几乎全是空的，所以没有{field}。"
UNREAD_VALUES = "“{label}”列当作{field}，但有的值读不懂，如{values}。"
UNKNOWN_STATES = "“{label}”列里的{values}读不懂，按在招处理。"
NO_COMPANY = (
    "{total} 条里有 {count} 条没有公司名称。如果都是同一家，请指定公司（--company）再导入。"
)
NO_TITLE = "{total} 条里有 {count} 条没有岗位名称。"
NO_PLACE = "{total} 条里有 {count} 条没有工作城市。"
MOSTLY_CLOSED = (
    "{total} 条里有 {count} 条已经截止，搜索不会显示。请确认名单没有过期、日期没有读错。"
)
UPCOMING = "{count} 条还没有开始招聘，开始之前搜索不会显示。"
PLACES_INFERRED = "{count} 条没写工作地点，是按岗位名称、单位名称或考区推断的。"
YEAR_ASSUMED = "{count} 条的截止日期没写年份，按明年算，如“{job.deadline_text}”是 {job.deadline}。"
TABLE_SKIPPED = "“{table}”的 {count} 行不像岗位表，没有导入。"

SAMPLE = "示例岗位"
FICTIONAL = "{company}（虚构）"
