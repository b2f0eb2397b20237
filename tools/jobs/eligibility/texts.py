"""How a verdict is worded."""

ANSWERS = {"yes": "符合", "no": "不符合", "check": "待确认"}
FACTS = {
    "degree": "学历",
    "major": "专业",
    "year": "届别",
    "party": "政治面貌",
    "service_years": "基层经历",
    "years_worked": "工作年限",
    "gender": "性别",
    "birth_year": "年龄",
    "hometown": "户籍",
    "certificates": "证书",
    "other": "其他条件",
}
REASON = "{fact}{answer}：「{quote}」"
UNKNOWN = "（还不知道你的{fact}）"
MEETS_ALL = "符合所列条件"
NO_CONDITIONS = "没有写明报名条件"
AND_MORE = "等 {} 项"
