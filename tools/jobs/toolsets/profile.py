"""The tools for a profile, which also take the words that the first release did."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from tools import Reply, ToolContext, ToolError, tool
from tools.jobs.advice import texts
from tools.jobs.offline.query_parser import read_request
from tools.jobs.profile.facts import (
    AnyDegree,
    AnyGender,
    AnyParty,
    CompanyTypes,
    JobTypes,
    Name,
    Names,
    Number,
    Whole,
)
from tools.jobs.profile.store import Profile
from tools.jobs.profile.updating import changed, update
from tools.signature import Signature

_ALIASES = {"graduation_year": "year", "skills": "add_skills"}


@tool(idempotent=True, writes=True)
async def update_profile(
    ctx: ToolContext,
    year: Annotated[Whole | None, "毕业年份"] = None,
    degree: Annotated[AnyDegree | None, "在读也算"] = None,
    school: Name = "",
    major: Name = "",
    years_worked: Annotated[Number | None, "全职"] = None,
    add_skills: Annotated[Names, "含证书"] = (),
    remove_skills: Names = (),
    party: AnyParty | None = None,
    service_years: Annotated[Number | None, "基层工作"] = None,
    gender: AnyGender | None = None,
    birth_year: Whole | None = None,
    hometown: Annotated[Name, "户籍或生源"] = "",
    cities: Names = (),
    roles: Names = (),
    job_types: JobTypes = (),
    company_types: CompanyTypes = (),
    min_pay: Annotated[Whole | None, "元/月"] = None,
    exclude: Names = (),
    clear: Annotated[Names, "要清空的参数名"] = (),
    wishes: Annotated[str, "不用填"] = "",
    keep_message: Annotated[bool, "他补充了经历：存原话供改写"] = False,
) -> Reply:
    """记下用户说的本人情况和长期意向，只填有变化的。意向列表整体替换。提问、假设和别人的事不记。"""
    stated = dict(locals())
    addition = ctx.message.text if keep_message else ""
    return await update(ctx, stated, read_request(wishes, ctx.now()).applied_to, addition)


_read_arguments = Signature(update_profile).parse


def profile_from(given: Mapping[str, Any], now: datetime) -> Profile:
    """The person whom `update_profile`'s arguments describe. A key that it lacks is refused."""
    named = {_ALIASES.get(key, key): value for key, value in given.items()}
    age, certificates = named.pop("age", None), named.pop("certificates", None)
    if age is not None and "birth_year" not in named:
        named["birth_year"] = now.year - age if isinstance(age, int) else age
    stated = _read_arguments(named)
    if unknown := named.keys() - stated.keys():
        raise ToolError(texts.NO_SUCH_FACT.format("、".join(sorted(unknown)), "、".join(stated)))
    stated["add_skills"] += _read_arguments({"add_skills": certificates})["add_skills"]
    return changed(Profile(), stated, now, read_request(stated["wishes"], now).applied_to)
