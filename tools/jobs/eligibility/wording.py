"""Words that show what kind of clause they stand in. All are matched against squeezed text."""

import re

from tools.jobs.job import Degree, Fact


def any_of(*patterns: str) -> re.Pattern[str]:
    """A regular expression for any of the alternatives, which are separated by spaces."""
    return re.compile("|".join(" ".join(patterns).split()))


# What may stand around a known phrase without changing its meaning.
FILLER = any_of(
    "[本该此](?:职位|岗位) 任职 职位 岗位? 招[录聘考]?(?:对象)? 专门 定向 面向 报考 报名 人员",
    "考生 身份 仅 只 限定? 要求 必须 [须需应]要? 具[有备] [持拥]?有 取得 获得 通过 已 年龄 性别",
    "政治面貌 一般 为 在 且 并 从事 资格 证书? 合格 服务期满 考核 [的者、:.]",
)
# These set no condition, whatever else they name.
NO_CONDITION = any_of(
    r"^(?!.*(?:(?<!不)限|须(?!.{0,12}[注写]明))).*(?:优先|加分|更佳|[注写]明|填写|prefer|aplus)",
    "^.{0,6}(?:不限制?|无要求|无限制|均可|不[作做]?要求|不[作做]限制).{0,2}$ ^[无否]$ ^男女.{0,6}$",
    "^全国$ ^(?:年满)?18周?岁及?以上$ ^(?:社会(?:人员|招聘)|应、?往届(?:毕业生)?)$",
    "放宽 不受.{0,12}限制 任一.{0,4}阶段 ^(?:包?含|包括)(?:中共)?(?:预备(?:党员)?)?$",
    "^[并且]?(?:请|(?:考生|网上)?报[名考][时前]|否则) 亲关系 回避 通用标准 未[作做]规定 可询",
    r"免予?测 ^(?:主要)?(?:从事|负责|承担)(?!.*(?:经[历验]|\d年|须|限[男女]))",
)
# Nor do these, unless they name something RESTRICTIVE.
HARMLESS = any_of(
    # terms of the job
    r"服务(?:年限|期|满?\d年) 试用期 (?:工作|服务)(?:满|不得?少于)?[\d三五]年 不得调动 [录聘]用后",
    "入职后 宿 住房 公寓 周转房 落户 集体户 待遇 工资 薪 [补津][贴助] 福利 险一金 休假 享受 编制",
    "出差 加班 [值倒夜]班 值守 夜间 野外 室外 一线 艰苦 强度 任务重 下乡 下基层 深入 边远 驻",
    "分配 调剂 服从 工作地点 用人单位 统筹 ^非?教师岗?位?$ 地区职位 招录人数 选[择岗] 入闱",
    # how to apply, and what is examined
    r"电话 咨询 联系 网站 官网 http www 详见 参见 查[看询] 关注 公告 大纲 ^[\d\W]*$",
    "[笔面]试 专业(?:考试|科目) 测试 心理(?:素质)?测 综合总?成绩 合格(?:分数)?线 考[察核查]",
    "内容为 参考",
    # what is true of any graduate
    "(?:学历|学位).{0,12}(?:学位|双证|证书|匹配) 相应的?学位 (?:最高|主修).{0,12}专业",
    "专业.{0,12}(?:最高学历|主修|一致) 所指.{0,8}[为指] 专业(?:目录|类别?|大类|名称|代码)",
    "留学回国人员须.*认证 素[养质] 吃苦 责任心 精神 政治可靠 品行 身体健康",
    "(?:沟通|协调|表达|文字|写作|学习|分析|组织|思维|策划|抗压|办事).{0,4}(?:能力|水平|功底)",
    # in brackets
    r"^含\d+分 ^\d+分制$ ^人员$ ^cet-?[46]$",
)
RESTRICTIVE = any_of(
    r"(?:^|\()仅?限(?!以|主修|最高) 面向 不得报考 不[予招] 资格证 职业资格 执业 职称 执照 [持取]有",
    "[党团]员 户籍 生源 周岁 [男女]性 [\u4e00-\u9fff]族(?!自治) 方言 退役 残疾 985 211 双一流",
    "[英俄日德法韩外藏蒙维]语(?!考试|测试|能力水平|语言应用|的实际|[(、]|$) [四六八]级",
    "身高 视力 色[盲弱] 特殊标准 体能 全日制 (?:[具须需]有|具备|以上).{0,30}经[历验]",
    "(?:本科|硕士)(?:阶段|期间)?(?:所学)?(?:专业)?均?[须应需限]",
)
# In an advertisement most sentences are only wishes. These words mark a real condition.
DEMANDING = any_of(
    "仅限 ^限 资格证 职业资格 执业.{0,4}[证资] 持有.{0,20}[证照] 党员(?!教育|管理|发展)",
    r"户籍(?!管理) 生源 \d周?岁 身高 985 211院 双一流 citizen clearance",
    "英语.{0,6}[四六八]级 [四六]级(?:证|及?以上) cet-?[46]",
    r"[\d一二两三四五六七八九十]\+?年(?!以[下内]).{0,30}经[验历] \d\+?years?.{0,30}experience",
)
CERTIFICATE = any_of("资格 证书 合格证 执照 [四六八]级")
# Next to a number of years of experience, these words make it less than a plain demand.
HEDGE = any_of("[或不无非若如可:] 岗 相当 ideal equivalent upto lessthan degree master phd")
ABOUT_THE_EMPLOYER = any_of("^(?:本?公司|我们|团队|由|wehave|our) 导师 创始 成立")
# A bracket with one of these lets more people in, and never fewer.
WIDENING = any_of("^包?[含括] ^或 可 雅思 放宽")
EXCEPTION = any_of(
    "放宽 不受.{0,12}限制 不受此限 除外 [亦也均皆]可 可以?(?:报[考名]|投|不) 接[受收] 欢迎",
    "任一.{0,4}阶段 ^但 本科或.{0,12}专业 往届 择业期 ^社会(?:在职)?人员$",
)
RELAXED_AGE = re.compile(r"放宽[^\d，,。；;]{0,6}([2-6]\d)(?![\d年个分名人%])")
# The fact that an exception is about.
FACT_WORDS: dict[Fact, re.Pattern[str]] = {
    "birth_year": any_of("年龄"),
    "degree": any_of("(?:放宽|不受).{0,4}学历 学历.{0,8}放宽 [到至为](?:大专|专科|本科|中专)"),
    "major": any_of("专业(?![四八]级|技术)"),
    "year": any_of("往届 择业期 未就业 社会(?:在职)?人[员士] 未落实"),
    "hometown": any_of("户籍 生源 户口"),
    "years_worked": any_of("经[验历] 应届 年限"),
    "service_years": any_of("基层"),
    "party": any_of("党员 政治面貌"),
    "gender": any_of("性别 [男女]"),
}
# A clause that begins with these words applies only to these degrees.
FOR_DEGREES: dict[tuple[Degree, ...], re.Pattern[str]] = {
    ("大专",): any_of(r"(?:大专|专科)(?=生|:|\d|年龄)生?"),
    ("本科",): any_of(r"本科(?=生|:|\d|年龄|学历(?![及或以和、]|$))生?"),
    ("硕士",): any_of(r"硕士(?:研究生)?(?=:|\d|年龄|学历报考)"),
    ("博士",): any_of(r"博士(?:研究生)?(?=:|\d|年龄|学历报考)"),
    ("硕士", "博士"): any_of("研究生(?!阶段|期间|专业|为|(?:学历)?(?:[及或以和、]|$))"),
}
FOR_ANOTHER_DEGREE = any_of(
    r"本科生 本科学历(?![和学]) (?:研究生|硕士|博士)(?=大学|英语|学历大学|\d|:)"
)
