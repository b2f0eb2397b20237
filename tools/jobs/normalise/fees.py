"""Posts that ask the applicant to pay, as frauds do."""

import re

from tools.jobs.job import Posting

_FEE = (
    r"(?:(?:报名|培训|服装|工装|中介|介绍|内推|资料|材料|工本|建档|入职|上岗|体检|手续|会员)费用?"
    r"|押金|保证金|学费)"
)
_ANY_FEE = re.compile(rf"{_FEE}|培训贷|付费|有偿|自费|交钱|\bfee\b|deposit", re.I)
_DEMAND = re.compile(
    rf"(?:缴|交(?!通)|支付|预付|垫付|收取?|自付).{{0,12}}{_FEE}"
    rf"|{_FEE}[：:为约共需]{{0,2}}\d+ ?(?:元|块|千|万)"
    r"|培训贷|(?:付费|有偿|自费)(?:内推|实习|培训|入职)|先交钱|(?:培训|学)费.{0,8}(?:分期|扣除|自理)"
    r"|(?:must|required to) pay.{0,30}(?:fee|deposit)",
    re.I,
)
# A denial or a warning, a duty of the job, or the fee of a public examination.
_HARMLESS = re.compile(
    r"不(?:会|得|用|必|需|再|向|以|收|交|缴)|无需|无须|免|谨防|警惕|切勿|请勿|严禁|诈骗|报销|(?:公司|单位)(?:承担|支付)"
    r"|负责|协助|审核|核算|客户|供应商|投标|催|考试|考务|笔试|never|not? ",
    re.I,
)
_CLAUSE = re.compile(r"[^。；;！!，\n]{1,120}")


def fee_asked(posting: Posting) -> str:
    """The clause in which the post asks for money, or an empty string."""
    text = f"{posting.title}\n{posting.description}"
    if not _ANY_FEE.search(text):
        return ""
    asking = (clause for clause in _CLAUSE.findall(text) if _DEMAND.search(clause))
    return next((str(clause).strip() for clause in asking if not _HARMLESS.search(clause)), "")
