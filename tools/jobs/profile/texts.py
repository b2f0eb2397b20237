"""The words in which a profile is described."""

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
HAS_RESUME = "已保存的简历：{}"
NO_RESUME = "还没有简历。"
