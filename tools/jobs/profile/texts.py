"""The words in which a profile is described, asked for and changed."""

NAMES = {
    "year": "届别",
    "degree": "学历",
    "school": "学校",
    "major": "专业",
    "years_worked": "工作年限",
    "skills": "技能与证书",
    "party": "政治面貌",
    "service_years": "基层年限",
    "gender": "性别",
    "birth_year": "出生年份",
    "hometown": "户籍",
    "places": "城市",
    "roles": "岗位",
    "job_types": "类型",
    "company_types": "单位",
    "min_pay": "月薪",
    "excluded": "不要",
}
EDUCATION, WISHES = "教育", "意向"
YEARS = "{:g}年"
PAY = "{:g}K以上"
KNOWN = "用户资料：{}"
NOTHING_KNOWN = "资料是空的。"

NOTED = "已记住：{}。"
WAS = "（原来是{}）"
CLEARED = "清空了{}（原来是{}）"
SKILLS_ADDED, SKILLS_REMOVED = "技能与证书加上 {}", "技能与证书去掉 {}"
UNCHANGED = "资料没有变化。"
NO_SUCH_FACT = "没有改动：资料里没有“{}”这一项。可以用：{}"
OUT_OF_RANGE = "没有改动：{}应当在 {} 到 {} 之间。"
TOO_MANY = "没有改动：“{}”最多记 {} 个。"
NAME_TOO_LONG = "最多 {} 个字"

# The command

HELP, ARGUMENT = "查看或修改资料，如 /profile 专业 会计学", "[项目 内容]"
CLEAR, REMOVE = ("清空", "清除", "clear"), ("去掉", "删除", "remove")
OTHER_NAMES = {
    "year": ("毕业年份",),
    "skills": ("技能", "证书", "certificates"),
    "service_years": ("基层经历",),
    "hometown": ("生源", "生源地"),
    "places": ("地点",),
    "min_pay": ("薪资",),
    "excluded": ("排除",),
    "wishes": (WISHES,),
}
EXAMPLES = {
    "year": "2027",
    "degree": "本科",
    "school": "江城大学",
    "major": "会计学",
    "years_worked": "2",
    "skills": "Excel 英语六级",
    "party": "共青团员",
    "service_years": "2",
    "gender": "女",
    "birth_year": "2004",
    "hometown": "山西太原",
    "places": "上海 杭州",
    "roles": "会计 审计",
    "job_types": "校招 实习",
    "company_types": "国企 事业单位",
    "min_pay": "8000",
    "excluded": "外包 销售",
}
USAGE = (
    "修改：/profile 专业 会计学 城市 上海 杭州\n"
    "删去：/profile 去掉 上海，或 /profile 清空 专业\n"
    "可填的项：{}"
)
BAD_VALUE = "没有改动：“{words}”不是可用的{name}。请像这样写：/profile {name} {example}"
NOT_THERE = "没有改动：技能和意向里没有“{}”。"
CLEAR_ALL = "清空全部资料？简历不受影响。\n{}"
QUESTION = "你的{name}是？{how}发 /profile {name} {example} 这样的命令就行。"
OR_TAP = "点下面的选项，或"
FILL_IN = "补充{}"
NONE = "没有"
RECOMMEND = "推荐岗位"

# A new user's first answer

WELCOME = (
    "找岗位：发“上海 会计”“国考 法学”，我会筛出你能报的，也能订阅。\n"
    "改简历：发来简历，我推荐岗位、找差距、改写，陪你模拟面试。\n"
    "管进度：说“投了某某”“明天三点面试”，我来记录和提醒。"
)
FIRST_STEPS = {"看看岗位": "/jobs", "填我的资料": "/profile", "全部命令": "/help"}
