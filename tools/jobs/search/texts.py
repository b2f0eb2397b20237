"""What a search says."""

FOUND = "{criteria}：共 {total} 个在招。"
FOUND_BARRED = "{criteria}：不能报的有 {total} 个。"
NONE = "{criteria}：没有找到在招的岗位。"
NONE_BARRED = "{criteria}：没有因为报名条件而略去的岗位。"
ALL_BARRED = "{criteria}：有 {total} 个在招，但你都不符合报名条件。"
LEFT_OUT = "另有 {} 个不符合报名条件，没有列出。"
ALL_SHOWN = "{criteria}：符合的 {total} 个前面都列过了。"
ENOUGH_SHOWN = "{criteria}：已经列了很多。请加些条件缩小范围，或发 /sheet 导出表格。"
EMPTY = "岗位库里还没有在招的岗位。可以发来招聘表格或链接，或请管理员导入。"
RELAX = "可以放宽：{}。"
RELAXATION = "去掉“{name}”有 {total} 个"
NO_SINGLE_CAUSE = "请换个关键词，或少给几个条件。"
HAS_MORE = "发“换一批”看更多。"
NOTHING_TO_CONTINUE = "还没有搜索过。说说想找什么，比如“上海 后端”。"
FORGOTTEN = "那次搜索已经不在这个对话里了，请重新搜索，比如 /jobs 上海 后端。"
LAST_SEARCH = "上一次搜索的条件：{}（barred={}）"
IN_FORCE = "现在的条件：{}。要加条件就直接说，比如“只看国企”。"
REASONS = "对照你的资料："
TURNS_ON_IT = "有 {posts} 个岗位要看{fact}。"

MORE, SUBSCRIBE, SHOW_BARRED = "换一批", "订阅", "看不能报的"
MENU, SHEET = "改条件", "导出表格"
LIFT, ALLOW = "去掉{}", "{}也行"

NO_SUCH_PLACE = "不认识地点“{}”。cities 只填城市或省；区县、园区和“远程”请放进 keywords。"
NO_SUCH_TYPE = "job_types 不能是“{}”，可选：{}。别的词请放进 keywords。"
NO_SUCH_YEAR = "year 是毕业年份，如 2027。"
NO_SUCH_PAY = "min_pay 和 max_pay 以元/月计，如 15000，且 min_pay 不大于 max_pay。"
NO_SUCH_DAYS = "posted_days 要在 1 到 {} 之间。"
NOT_IN_FORCE = "上次的条件里没有“{}”，现在是：{}。要排除它请用 exclude。"
TOO_MANY_VALUES = "每项条件最多 {} 个词，每个词最多 {} 个字。"

EXPORTED = "已把“{criteria}”的 {total} 个岗位导成表格：{tally}。"
TALLY = "{} {} 个"
SHEET_CUT = "表格最多 {} 行，后面的没有放进去，请加些条件再导。"
NO_SHEET = "没有生成表格。"
NOBODY_KNOWN = "还不知道你的情况，发 /profile 填写后再导，结论会更准。"
SHEET_NAME = "岗位-{:%Y%m%d}.xlsx"
SHEET_TITLE = "岗位"
SHEET_COLUMNS = {
    "结论": 8,
    "理由": 60,
    "单位": 28,
    "部门": 24,
    "岗位": 24,
    "职位代码": 16,
    "地点": 14,
    "人数": 6,
    "学历": 8,
    "专业": 30,
    "简介": 30,
    "薪资": 14,
    "截止": 12,
    "链接": 30,
}
