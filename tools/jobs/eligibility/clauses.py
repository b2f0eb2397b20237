"""Conditions in running text. A clause bars somebody only if every word of it was understood."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tools.jobs.eligibility import pieces
from tools.jobs.eligibility.phrases import READERS, Setting, graduating
from tools.jobs.job import Degree, Fact, Requirement
from tools.jobs.vocabulary import squeezed

MAX_CLAUSE_CHARS = 300

_SEPARATOR = re.compile(r"[，,；;。！!\n|]|(?<=[\u4e00-\u9fff□])\s{1,4}(?=\d{1,2}[.、．])")
_NUMBERING = re.compile(r"\s*(?:[(（]?\d{1,2} ?[.、．)）](?!\d+[分年])|[①-⑩•·*-])\s*")
_LEADS_ON = re.compile(r"(?:的|报考者|[:：])$|^(?:如|若|非应届.{0,8}$)")
_GOES_ON = re.compile("或|及|[(（](?!\\d)")
_FILLER = re.compile(
    r"[本该此](?:职位|岗位)|任职|职位|岗位?|招[录聘考]?(?:对象)?|专门|定向|面向|报考|报名|人员|考生|身份|仅|只|限定?|要求"
    r"|必须|[须需应]要?|具[有备]|[持拥]?有|取得|获得|通过|已|年龄|性别|政治面貌|一般|为|在|且|并|从事|资格|证书?|合格"
    r"|服务期满|考核|[的者、:.]"
)
_WHOM: dict[tuple[Degree, ...], str] = {
    ("大专",): "(?:大专|专科)(?=生|:)生?",
    ("本科",): "本科(?=生|学历(?![及或以和、]|$)|:)生?",
    ("硕士",): r"硕士(?:研究生)?(?=:|\d|年龄|学历报考)",
    ("博士",): r"博士(?:研究生)?(?=:|\d|年龄|学历报考)",
    ("硕士", "博士"): "研究生(?!阶段|期间|专业|为|(?:学历)?(?:[及或以和、]|$))",
}
_SCOPES = {
    degrees: re.compile(rf"(?:要求|以)?(?:{words})(?:学历)?(?:的?(?:报考者|考生|报考))?[:,]?")
    for degrees, words in _WHOM.items()
}
_ANOTHER_SCOPE = re.compile("本科生|本科学历(?![和学])|研究生(?=大学|英语|学历大学)")
# These set no condition, whatever else they name.
_NO_CONDITION = re.compile(
    r"^(?!.*(?:限(?<!不限)|须(?!.{0,12}[注写]明))).*(?:优先|加分|更佳|[注写]明|填写)"
    r"|^.{0,6}(?:不限制?|无要求|无限制|均可|不[作做]?要求|不[作做]限制)(?:报考|专业|户籍|性别|经验|学历)?$|^(?:无|否|男女.{0,6})$"
    r"|^[并且]?(?:请|(?:考生|网上)?报[名考][时前]|否则)|亲关系|回避|通用标准|未[作做]规定|可询|免予?测"
    r"|^(?:主要)?(?:从事|负责|承担)(?!.*(?:[须需限]\b|经[历验]|\d年))"
)
# Nor do these, unless they name something that does.
_HARMLESS = re.compile(
    r"服务(?:年限|期|满?\d年)|试用期|(?:工作|服务)(?:满|不少于|不得少于)?[\d三五]年|不得调动|录用后|聘用后|入职后"
    r"|宿|住房|公寓|周转房|落户|集体户|待遇|工资|薪|[补津][贴助]|福利|险一金|休假|享受|编制"
    r"|电话|咨询|联系|网站|官网|http|www|详见|参见|查[看询]|关注|公告|大纲|^[\d\W]*$"
    r"|[笔面]试|专业(?:能力)?(?:测试|考试|科目)|心理(?:素质)?测|综合总?成绩|合格(?:分数)?线|考察|考核|考查|测试|内容为|参考"
    r"|出差|加班|[值倒夜]班|值守|夜间|野外|室外|一线|艰苦|强度|任务重|下乡|下基层|深入|边远|驻|分配|调剂|服从|工作地点|用人单位|统筹"
    r"|^非?教师岗?位?$|^[西中]部地区|地区职位|招录人数|选[择岗]"
    r"|(?:学历|学位).{0,12}(?:学位|双证|证书|匹配)|相应的?学位|(?:最高|主修).{0,12}专业|专业.{0,12}(?:最高学历|主修|一致)"
    r"|所指.{0,8}[为指]|专业(?:目录|类别?|大类|名称|代码)|留学回国人员须.*认证"
    r"|(?:沟通|协调|表达|文字|写作|学习|分析|组织|思维|策划|抗压).{0,4}(?:能力|水平|功底)|素[养质]|吃苦|责任心|精神|政治可靠|品行|身体健康"
    r"|^含(?:预备党员|\d+分)?$|^\d+分制$|^人员$|^含\d+分|^cet-?[46]$"
)
_WEIGHTY = re.compile(
    r"不得报考|不[予招]|资格证|职业资格|执业|职称|执照|[持取]有|[党团]员|户籍|生源|周岁|[男女]性|[\u4e00-\u9fff]族(?!自治)|方言"
    r"|[英俄日德法韩外藏蒙维]语(?!考试|测试|能力水平|应用能力|的实际|[(\u3001]|$)|[四六八]级|身高|视力|色[盲弱]|特殊标准|体能|退役|残疾"
    r"|(?:[具须需]有|具备|以上).{0,30}经[历验]|(?:本科|硕士)(?:阶段|期间)?(?:所学)?(?:专业)?均?[须应需限]|985|211|双一流"
)
# In an advertisement most sentences are wishes. These are not.
_DEMANDING = re.compile(
    r"仅限|^限|资格证|职业资格|执业.{0,4}[证资]|持有.{0,20}[证照]|党员(?!教育|管理|发展)|户籍(?!管理)|生源|\d周?岁"
    r"|英语.{0,6}[四六八]级|[四六]级(?:证|以上|及以上)|cet-?[46]|身高|985|211院|双一流"
    r"|[\d一二两三四五六七八九十]\+?年.{0,30}经[验历]|\d\+?years?.{0,30}experience|citizen|clearance"
)
_HEDGE = re.compile("[或不无非若如可:]|公司|我们|团队|导师|成员|老师|行业领先|拥有|积累|岗|相当")
_EXCEPTION = re.compile(
    r"放宽|不受.{0,12}限制|不受此限|除外|[亦也均皆]可|可以?(?:报[考名]|投|不)|可?接[受收]|欢迎|任一.{0,4}阶段|^但|本科或.{0,12}专业"
)
_ABOUT: dict[Fact, re.Pattern[str]] = {
    "birth_year": re.compile(r"年龄(?!.{0,12}\d\d)"),  # with a figure, it is part of the limit
    "degree": re.compile("(?:放宽|不受).{0,4}学历|学历.{0,8}放宽|[到至为](?:大专|专科|本科|中专)"),
    "major": re.compile("专业(?![四八]级|技术)"),
    "year": re.compile("往届|择业期|未就业|社会人[员士]|未落实"),
    "hometown": re.compile("户籍|生源|户口"),
    "years_worked": re.compile("经[验历]|应届|年限"),
    "service_years": re.compile("基层"),
    "party": re.compile("党员|政治面貌"),
    "gender": re.compile("性别|[男女]"),
}
_DATE_OF_BIRTH = re.compile(r"(?:年龄)?\d\d周?岁及?以下\(即?([^()]{5,30}出生)\)")


def clauses(text: str) -> list[str]:
    """Those that depend on one another stay together, in the post's own words."""
    found: list[list[str]] = []
    for piece in pieces.split(text, _SEPARATOR):
        numbered = _NUMBERING.match(piece)
        piece = piece[numbered.end() :] if numbered else piece
        if (
            found
            and not numbered
            and (_GOES_ON.match(piece) or _LEADS_ON.search(found[-1][-1][-20:]))
        ):
            found[-1].append(piece)
        elif piece:
            found.append([piece])
    return ["，".join(parts).replace("：，", "：") for parts in found]


@lru_cache(maxsize=8192)
def excepted(clause: str) -> frozenset[Fact]:
    """The facts on which a clause lets somebody off, as in 特别优秀者可放宽学历."""
    plain = squeezed(clause[:MAX_CLAUSE_CHARS])
    if not _EXCEPTION.search(plain) and not re.search("往届|择业期", plain):
        return frozenset()
    facts = frozenset(fact for fact, words in _ABOUT.items() if words.search(plain))
    if re.search(r"放宽.{0,6}\d\d周?岁", plain):
        return frozenset()
    is_general = re.search("放宽|不受此限|^但", plain)
    return facts or frozenset(_ABOUT if is_general else ())


@lru_cache(maxsize=8192)
def requirements(clause: str, setting: Setting) -> tuple[Requirement, ...]:
    plain = _DATE_OF_BIRTH.sub(r"\1", re.sub("[“”\"'‘’]", "", squeezed(clause[:MAX_CLAUSE_CHARS])))
    degrees, plain = _scope(plain)
    found = (
        [*_read(plain, setting)] if len(clause) <= MAX_CLAUSE_CHARS else [*_unread(plain, setting)]
    )
    if found and re.match("非应届|往届", plain):  # it asks nothing of a new graduate
        found = [replace(graduating(setting), doubts=(), otherwise="check")]
    return tuple(replace(each, quote=clause, degrees=degrees) for each in found)


def _scope(plain: str) -> tuple[tuple[Degree, ...], str]:
    for degrees, words in _SCOPES.items():
        if (lead := words.match(plain)) and not _ANOTHER_SCOPE.search(plain, lead.end() + 4):
            return degrees, plain[lead.end() :]
    return (), plain


def _read(plain: str, setting: Setting) -> Iterator[Requirement]:
    outside, asides = pieces.asides(re.sub(r"证书?\(a类\)|\(a类\)", "a类", plain))
    if _NO_CONDITION.search(outside) or re.search("放宽|不受.{0,12}限制|任一.{0,4}阶段", outside):
        return
    found, rest = _phrases(outside, setting)
    if found and not rest:
        notes = [each for aside in asides for each in aside.split(",") if not _is_harmless(each)]
        widening = [note for note in notes if re.search("^包?[含括]|^或|可|雅思|放宽", note)]
        yield from (replace(each, firm=not notes) for each in found)
        if len(notes) > len(widening):
            yield from _unread(plain, setting)
    elif not setting.is_formal:
        years = [each for each in found if each.fact == "years_worked" and not _HEDGE.search(rest)]
        yield from years or _unread(plain, setting)
    elif not _is_harmless(plain) or any(each.fact != "degree" for each in found):
        yield from _unread(plain, setting)


def _phrases(text: str, setting: Setting) -> tuple[list[Requirement], str]:
    """What the known phrases in a text require, and the words of it that are left over."""
    found = []
    for pattern, read in READERS:
        if (phrase := pattern.search(text)) and (requirement := read(phrase, setting)):
            found.append(requirement)
            text = f"{text[: phrase.start()]}、{text[phrase.end() :]}"
    return found, _FILLER.sub("", text)


def _is_harmless(plain: str) -> bool:
    return bool(
        _NO_CONDITION.search(plain) or (_HARMLESS.search(plain) and not _WEIGHTY.search(plain))
    )


def _unread(plain: str, setting: Setting) -> Iterator[Requirement]:
    if setting.is_formal or _DEMANDING.search(plain):
        is_certificate = re.search("资格|证书|合格证|执照|[四六八]级", plain)
        yield Requirement("certificates" if is_certificate else "other", "")
