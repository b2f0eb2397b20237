"""The profile's tools and commands that also take a wish or a query in words."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from tools import Reply, ToolContext, ToolError, tool
from tools.jobs.advice.recommending import recommend, show_barred
from tools.jobs.advice.texts import MORE, SEE_BARRED
from tools.jobs.finding.criteria import MAX_VALUES, Criteria
from tools.jobs.offline.query_parser import read_request
from tools.jobs.profile import texts
from tools.jobs.profile.facts import (
    AnyDegree,
    AnyGender,
    AnyParty,
    CompanyTypes,
    JobTypes,
    Name,
    Names,
    Number,
    Places,
    Whole,
)
from tools.jobs.profile.store import Profile
from tools.jobs.profile.updating import (
    update,
    with_facts,
    with_wishes,
    without_facts,
    without_values,
)
from tools.jobs.resume.saving import keep_addition
from tools.jobs.resume.texts import ADDITION_KEPT
from tools.signature import Arguments, Signature

_ALIASES = {"graduation_year": "year", "skills": "add_skills"}


@tool(idempotent=True, writes=True)
async def update_profile(
    ctx: ToolContext,
    year: Annotated[Whole | None, "毕业年"] = None,
    degree: AnyDegree | None = None,
    school: Name = "",
    major: Name = "",
    years_worked: Number | None = None,
    add_skills: Annotated[Names, "含证书"] = (),
    remove_skills: Names = (),
    party: AnyParty | None = None,
    service_years: Annotated[Number | None, "基层"] = None,
    gender: AnyGender | None = None,
    birth_year: Whole | None = None,
    hometown: Name = "",
    cities: Places = (),
    roles: Names = (),
    job_types: JobTypes = (),
    company_types: CompanyTypes = (),
    min_pay: Annotated[Whole | None, "元/月"] = None,
    exclude: Names = (),
    clear: Annotated[Names, "参数名"] = (),
    wishes: Annotated[str, "不填"] = "",
    keep_message: Annotated[bool, "他补充了经历"] = False,
) -> Reply:
    """记下用户本人的情况和长期意向，只填变化。在读学历也算，意向列表整体替换。假设和别人的事不记。"""
    stated = dict(locals())
    _changed(Profile(), stated, ctx.now())  # refuses a bad value before anything is kept
    if adds := keep_message and bool(ctx.message.text):
        await keep_addition(ctx, ctx.message.text)
    return await update(ctx, lambda p: _changed(p, stated, ctx.now()), *[ADDITION_KEPT] * adds)


@tool(idempotent=True, writes=True)
async def recommend_jobs(
    ctx: ToolContext,
    query: Annotated[str, "不填"] = "",
    more: Annotated[bool, "换一批"] = False,
    keywords: Names = (),
    cities: Places = (),
    job_types: JobTypes = (),
    company_types: CompanyTypes = (),
    barred: Annotated[bool, "改看他不能报的，及原因"] = False,
) -> Reply:
    """按资料推荐能报的岗位，带理由和差距。只填这次另加的条件。"""
    if barred:
        return await show_barred(ctx, more=more)
    asked = read_request(query, ctx.now())
    typed = Criteria(
        places=cities[:MAX_VALUES],
        keywords=tuple((word,) for word in keywords[:MAX_VALUES] if word),
        job_types=job_types,
        company_types=company_types,
    )
    return await recommend(ctx, lambda last: asked.applied_to(last).changed_by(typed), more=more)


async def recommend_command(ctx: ToolContext, argument: str) -> Reply:
    words = argument.split()
    query = " ".join(word for word in words if word not in (MORE, SEE_BARRED))
    return await recommend_jobs(ctx, query, MORE in words, barred=SEE_BARRED in words)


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
    return _changed(Profile(), stated, now)


def _changed(known: Profile, stated: Arguments, now: datetime) -> Profile:
    profile = without_facts(known, stated["clear"])
    if stated["wishes"]:
        wishes = read_request(stated["wishes"], now).applied_to(profile.wishes())
        profile = with_wishes(profile, wishes)
    return without_values(with_facts(profile, stated, now), stated["remove_skills"], ["skills"])
