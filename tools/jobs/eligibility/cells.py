"""The cells of a job's original row, and what each of them is about."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tools.jobs.eligibility.wording import any_of
from tools.jobs.job import Posting
from tools.jobs.vocabulary import squeezed

Kind = Literal[
    "majors",
    "degree",
    "diploma",  # 学位
    "year",
    "service",
    "experience",
    "age",
    "hometown",
    "conditions",  # every word in it is a condition
    "remarks",  # may hold anything
    "prose",
    "headcount",
    "office",
    "duty",
    "aside",  # about the employer or the examination, so never about who may apply
]

# The first entry with a pattern that occurs in a label gives that label's kind.
_KINDS: list[tuple[Kind, str]] = [
    ("aside", "落户 [面笔考测]试 测评 比例 电话 联系 链接 网址 地[点址] 服务(?:年限|期) 福利 薪"),
    (
        "aside",
        "待遇 (?:公司|企业|单位|部门)(?:简介|介绍|描述|规模|人数) company 报名人数 在编 编制",
    ),
    ("headcount", "人数 名额 计划数?$ (?:招[聘录考]|需求|岗位)数量?$ ^数量$ headcount openings"),
    ("conditions", "专业技术(?:资格|职[称务]) 专业(?:资格|证书|工作)"),
    ("aside", "专业技术 是否.*专业"),
    ("majors", "专业 ^(?:研究生|本科)?[一二]级学科$ 学科(?:类别|门类|要求) ^majors?$"),
    ("degree", "学历 文化程度 ^(?:job)?(?:education|degree)"),
    ("diploma", "学位"),
    ("conditions", "服务基层 基层项目"),
    ("service", "基层"),
    ("experience", "经[验历] 工作年限 experience"),
    ("age", "年龄"),
    ("hometown", "户籍 生源 户口"),
    ("year", "应届 届[别次数] 毕业(?:年|时间) (?:招[聘考录募]|面向)(?:对象|人群|范围)"),
    ("year", "(?:考生|人员)(?:类别|身份) 身份要求"),
    ("conditions", "政治面貌 党员 性别 民族 身高 视力 证书 资格证 执业 职称 [外英]语 定向"),
    ("conditions", "其[他它].{0,4}(?:条件|要求) ^其[他它]$ 是否(?:限|要|需|仅|面向|专[门项])"),
    ("office", "用人(?:司局|部门|处室|科室) 内设机构 (?:招聘|所属|需求)(?:部门|科室)"),
    ("office", "^(?:部门|科室)$ 事业[群部]"),
    ("duty", "(?:职位|岗位)简介 从事工作"),
    ("remarks", "备注 说明 条件 要求 资格 ^注$ ^(?:notes?|remarks?)$"),
    ("prose", "描述 职责 详情 内容 介绍 标签 description requirement qualification ^jd$"),
]
_PATTERNS = [(kind, any_of(words)) for kind, words in _KINDS]
# Starts a cell, unless it only starts a further line of one, as 本科： and 2.年龄： do.
_LABEL = re.compile(
    r"(?![\d(（①-⑩]|(?:高职|职业)?(?:本\s*科|专\s*科|大专|硕士|博士|研究生)+(?:门类|学历|生)?：)"
    r"([^：，。；]{1,40})："
)


@dataclass(frozen=True)
class Cell:
    label: str  # a heading above the table has none
    text: str
    kind: Kind | None

    def __str__(self) -> str:
        return f"{self.label}：{self.text}"


@lru_cache(maxsize=1024)
def kind_of(label: str) -> Kind | None:
    """What a column with this label is about, or None if the label is unknown."""
    plain = squeezed(label)
    return next((kind for kind, pattern in _PATTERNS if pattern.search(plain)), None)


def cells_of(posting: Posting) -> list[Cell]:
    """The row's cells, and one more for any description that was added, as by a correction."""
    labelled: list[tuple[str, list[str]]] = [("", [])]
    known = set(lines := posting.original.split("\n"))
    for line in lines:
        if label := _LABEL.match(line):
            labelled.append((" ".join(label[1].split()), []))
            known.add(line := line[label.end() :])
        labelled[-1][1].append(line)
    cells = [Cell(label, "\n".join(text).strip(), kind_of(label)) for label, text in labelled]
    added = "\n".join(line for line in posting.description.split("\n") if line not in known)
    return [cell for cell in [*cells, Cell("", added, "prose")] if cell.text]
