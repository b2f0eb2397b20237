"""Turns of the job agents, with their tools, over a catalogue of generated jobs."""

from itertools import chain

from bench.compared import one_at_a_time
from bench.figures import Cases, Plan
from bench.jobs import filled_database
from bench.search import QUERIES
from bench.stage.bots import Jobgate
from bench.stage.disk import bytes_on_disk
from bench.stage.stage import staged
from bench.stage.tally import Question

POST = """星澜科技2027届校园招聘启动！
招聘岗位：后端开发、算法工程师
工作地点：北京、上海
学历要求：本科及以上
网申10月31日截止。"""
TYPICAL = [
    Question(f"帮我收录这条招聘：{POST}", "collect", "collect_jobs"),
    Question(POST, "collect", "collect_jobs"),
    Question("我的导入任务好了没", "collect", "show_task"),
    Question(
        "杭州有没有前端的校招岗位",
        "jobs",
        "search_jobs",
        {"cities": ["杭州"], "keywords": ["前端"], "job_types": ["校招"]},
    ),
    Question(
        "想找成都的测试实习",
        "jobs",
        "search_jobs",
        {"cities": ["成都"], "keywords": ["测试"], "job_types": ["实习"]},
    ),
    Question(
        "武汉 嵌入式 20k以上",
        "jobs",
        "search_jobs",
        {"cities": ["武汉"], "keywords": ["嵌入式"], "min_pay": 20000},
    ),
    Question("我是27届硕士", "profile", "update_profile", {"year": 2027, "degree": "硕士"}),
    Question("给我的技能加上 Redis", "profile", "update_profile", {"add_skills": ["Redis"]}),
    Question("意向城市改成南京", "profile", "update_profile", {"cities": ["南京"]}),
    Question("我刚投了星澜科技", "tracker", "track_application", {"company": "星澜科技"}),
    Question("我都投过哪些公司", "tracker", "list_applications"),
    Question("今天有什么安排", "tracker", "today"),
    Question("看看我的投递漏斗", "coach", "funnel"),
    Question("每天早上七点半给我发早报", "coach", "morning_brief", {"when": "每天早上七点半"}),
    Question(
        "星澜给了月薪一万五，帮我比比手上的offer",
        "coach",
        "compare_offers",
        {"told": [{"company": "星澜", "monthly": 15000}]},
    ),
    Question("面试时怎么做自我介绍", "chat"),
    Question("三方协议是什么意思", "chat"),
    Question("一直没有回音，有点焦虑", "chat"),
]


async def search_turn(plan: Plan) -> Cases:
    """A turn that calls search_jobs over --size jobs, one turn at a time."""
    questions = [
        Question(f"帮我找岗位 {query}", "jobs", "search_jobs", {"query": query, "mode": "new"})
        for query in chain(*QUERIES.values())
    ]
    async with filled_database(plan.size) as url, staged(Jobgate(url)) as stage:
        await stage.warm_up(questions[0])
        before = bytes_on_disk(url)
        figures = await one_at_a_time(stage, plan, questions)
        for name, after in bytes_on_disk(url).items():
            figures[f"{name}_kb_per_turn"] = (after - before[name]) / 1000 / (figures["turns"] or 1)
        yield "jobgate", figures


async def bill(plan: Plan) -> Cases:
    """Model calls and prompt size of a first message to each job agent."""
    async with filled_database(plan.size) as url, staged(Jobgate(url)) as stage:
        for agent in dict.fromkeys(question.agent for question in TYPICAL):
            async with stage.measured() as stretch:
                for number, question in enumerate(TYPICAL):
                    if question.agent == agent:
                        await stage.converse(f"u{number}", question)
            billed = (
                "turns",
                "model_calls_per_turn",
                "router_calls_per_turn",
                "prompt_kb_per_turn",
            )
            yield agent, {name: stretch.costs[name] for name in billed} | stage.score()
