"""The words in which a profile is described."""

EDUCATION, WORKED, SKILLS, WISHES = "教育", "工作年限", "技能与证书", "意向"
YEARS = "{}年"
KNOWN = "已记住的用户资料：\n{}"
HAS_RESUME = "已保存的简历：{}"
NO_RESUME = "还没有简历。发来 PDF 或 Word 文件，或者直接贴文字都行。"
