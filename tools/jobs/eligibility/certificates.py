"""The certificates that posts ask for most. A student may hold one that she has not named."""

import re
from collections.abc import Iterable

from tools.jobs.vocabulary import squeezed

_OTHER = ""  # any certificate that she names in the same words
_STAGES = ("幼儿", "小学", "初中", "高中")
_SUBJECTS = (
    "语文|数学|英语|物理|化学|生物|历史|地理|政治|道德与法治|音乐|体育|美术|科学|信息技术|心理健康"
)
_STAGE = "(幼儿园?|小学|初中|高中)(?:学段)?(及以上)?(?:学段)?"
_ENGLISH = "(?:全国)?(?:大学)?英语(?:等级)?(?:考试)?"
_LEGAL = "(?:国家)?(?:统一)?"
_PASSED = "(?:考试|测试|成绩|合格|证书|达到|在|或|425分?|60分|及?以上|{0}){{0,14}}"

# Each pattern matches both a post's full phrase and a student's short name for the certificate.
NAMES = {
    "英语四级": f"(?:{_ENGLISH}[四4]级|cet-?4|^四级$){_PASSED.format('四级')}",
    "英语六级": f"(?:{_ENGLISH}[六6]级|cet-?6|^四?六级$){_PASSED.format('六级')}",
    "英语专业八级": "(?:(?:全国高等学校)?(?:英语专业|专业英语)八级|专八|tem-?8)"
    + _PASSED.format("八级"),
    "法律职业资格a": rf"{_LEGAL}(?:(?:法律职业资格(?:证书?)?|法考)\(?a[类证]|a类法律职业资格)",
    "法律职业资格": f"{_LEGAL}(?:法律职业资格(?:考试)?|司法考试|法考)",
    "注册会计师": "注册会计师|注会|cpa",
    "执业医师": "(?<!助理)执业医师|(?<![理业])医师资格",
    "护士执业": "护士(?:执业|资格){1,2}|执业护士|护士证|护资",
    "计算机二级": "(?:全国)?计算机(?:等级考试)?二级",
    "初级会计": "初级(?:及以上)?会计(?:师|职称|专业技术)?|会计(?:专业)?初级(?:及以上)?(?:职称)?",
    "中级会计": "中级(?:及以上)?会计(?:师|职称|专业技术)?|会计(?:专业)?中级(?:及以上)?(?:职称)?",
    "驾驶证": "(?:机动车)?(?:驾驶证|驾照)",
    "教师资格": f"(?:{_STAGE})?({_SUBJECTS})?(?:学科)?(?:教师资格|教资)",
    _OTHER: r"^[须需]?(?:持有|具有|具备|取得)(\w{2,14}?)(?:从业|职业|执业)?(?:资格)?证书?$",
}
_PATTERNS = {name: re.compile(words) for name, words in NAMES.items()}
_IMPLIED = {"英语六级": "英语四级", "法律职业资格a": "法律职业资格", "中级会计": "初级会计"}
_NOT_YET = re.compile("未|没|无|备考|在考|准备|部分|科目|客观题|笔试|[门科]$")


def accepted(name: str, phrase: re.Match[str]) -> tuple[str, ...]:
    """The certificates that satisfy a post's phrase."""
    if name != "教师资格":
        return (name or phrase[1],)
    stage, or_higher, subject = phrase.groups("")
    stages = _STAGES[_STAGES.index(stage[:2]) :] if or_higher else [stage[:2]]
    return tuple(f"{each}{subject}{name}" for each in stages)


def held(skills: Iterable[str]) -> frozenset[str]:
    """The certificates among a student's skills, and the lesser ones that they imply."""
    found = set()
    for skill in (squeezed(each) for each in skills if not _NOT_YET.search(each)):
        found.add(re.sub("(?:从业|职业|执业)?(?:资格)?(?:证书?)?$", "", skill, count=1))
        for name, pattern in _PATTERNS.items():
            if phrase := pattern.search(skill):
                found |= {name, _IMPLIED.get(name, name)}
                if name == "教师资格":
                    stage, _, subject = phrase.groups("")
                    found |= {f"{stage[:2]}{name}", subject + name, f"{stage[:2]}{subject}{name}"}
    return frozenset(found)
