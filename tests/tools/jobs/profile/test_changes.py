import pytest

from tools import ToolError
from tools.errors import Unconfirmed
from tools.jobs.profile.asking import ask_for
from tools.jobs.profile.command import profile_command
from tools.jobs.profile.store import Profile, Profiles
from tools.jobs.profile.texts import EXAMPLES, NAMES
from tools.jobs.toolsets.profile import profile_from

pytestmark = pytest.mark.usefixtures("clock")


async def after(ctx, *arguments):
    for argument in arguments:
        await profile_command(ctx, argument)
    return await ctx.mine(Profiles).get()


async def test_every_fact_is_set_and_cleared_by_its_name_and_by_its_buttons(context):
    ctx = context()
    for field, name in NAMES.items():
        buttons = [c.sends.removeprefix("/profile ") for c in ask_for(field, ctx.now()).choices]
        for setting in [f"{name} {EXAMPLES[field]}", f"{field}={EXAMPLES[field]}", *buttons]:
            assert getattr(await after(ctx, setting), field) != getattr(Profile(), field)
            assert await after(ctx, f"清空 {name}") == Profile()


async def test_facts_are_taken_as_people_type_them(context):
    profile = await after(
        context(),
        "届别：27届，学历 研二，政治面貌＝党员 基层经历 没有 月薪 8k 城市 上海市、广东省",
        "学校 River City University 技能 spring boot, cet-6, Excel 不要 外包 销售",
        "去掉 excel 外包",
        "岗位 销售",
    )

    assert profile == Profile(
        year=2027,
        degree="硕士",
        school="River City University",
        skills=("Spring Boot", "英语六级"),
        places=("上海", "广东"),
        roles=("销售",),
        min_pay=8000,
        party="中共党员",
        service_years=0,
    )


@pytest.mark.parametrize(
    "argument",
    [
        "想回山西当高中数学老师",
        "专业 法学 学历 很高",
        "专业 法学 年龄 23",
        "专业 法学 性别",
        "出生年份 1890",
        "工作年限 nan",
        "城市 上海 去掉 北京",
        "去掉 上海 北京",
        "清空 专业 爱好",
        "去掉",
        "专业 " + "长" * 61,
    ],
)
async def test_what_is_not_wholly_understood_changes_nothing(context, argument):
    known = await after(ctx := context(), "专业 会计学 城市 上海")

    with pytest.raises(ToolError, match="没有改动"):
        await after(ctx, argument)
    assert await after(ctx) == known


async def test_clearing_everything_asks_first(context):
    with pytest.raises(Unconfirmed, match="会计学"):
        await after(context(), "专业 会计学", "清空")


def test_a_models_placeholders_change_nothing_but_no_years_of_service_is_a_fact(context):
    given = {"year": 0, "min_pay": 0, "degree": "", "cities": [], "service_years": 0}

    assert profile_from(given, context().now()) == Profile(service_years=0)


async def test_a_fact_is_removed_by_its_name_and_its_own_value(context):
    await after(ctx := context(), "专业 会计学")

    with pytest.raises(ToolError, match="没有改动"):
        await after(ctx, "去掉 专业 法学")
    assert await after(ctx, "去掉 专业 会计学") == Profile()
