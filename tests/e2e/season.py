"""A user who has used every feature, so that each private table has rows of theirs."""

import time

from gateway.engine.announcements import opt_outs
from gateway.engine.help_desk import human_lines, human_requests
from gateway.people.identity import update_user
from gateway.people.labels import operator_notes, operator_tags
from gateway.testing import calls
from tests.tools.jobs.postings import job, publish
from tests.tools.jobs.resumes import RESUME
from tools.jobs.keeping.tables import complaints
from tools.store.owned import Rows
from tools.store.timers import timers

SETTINGS = {"fetch": {"allow_private": True}}
COMPANY = "星澜科技"


async def use(person, agent, tool, files=None, **arguments):
    person.bot.model.script(calls(tool, **arguments))
    (await person.say("好", to=agent, files=files)).result_of(tool)
    await person.bot.idle()


async def make_admin(person, is_admin=True):
    user_id = (await person.session()).user_id
    await person.bot.database.write(lambda c: update_user(c, user_id, is_admin=is_admin))


async def live_a_season(person, site, secret):
    """Whatever the person keeps private holds `secret`."""
    bot = person.bot
    for pay in ("10-15K", "20-30K"):  # the second import revises the first
        table = f"公司,岗位,城市,薪资\n{COMPANY},{secret}工程师,上海,{pay}\n"
        await use(person, "collect", "collect_jobs", files={f"{secret}.csv": table.encode()})
    await use(person, "profile", "read_resume", files={"简历.txt": f"{RESUME}\n{secret}".encode()})
    await use(person, "profile", "update_profile", school=f"{secret}大学")
    await use(person, "tracker", "track_application", company=COMPANY, title=secret, note=secret)
    interview = {"company": COMPANY, "stage": "面试", "when": "3天后下午三点", "place": secret}
    await use(person, "tracker", "add_event", **interview)
    await use(person, "tracker", "set_reminder", text=secret, when="每天早上9点")
    await use(person, "tracker", "interview_notes", company=COMPANY, text=secret)
    offer = {"company": "远川银行", "yearly": 250000, "perks": secret, "reply_by": "9天后"}
    await use(person, "coach", "compare_offers", told=[offer])
    await use(person, "coach", "morning_brief", when="每周一")
    await use(person, "coach", "calendar_address")
    await use(person, "jobs", "subscribe", query="深圳 嵌入式", when="每晚八点")
    await publish(bot.database, job(f"鹏芯{person.address.sender}", "嵌入式工程师", "深圳"))
    due = timers.update().filter_by(action="send_digest").values(due_at=time.time())
    await bot.database.write(lambda connection: connection.execute(due).rowcount)
    session = await person.session()

    def write_the_rest(connection):
        rows, now = Rows(connection, session.user_id), time.time()
        rows.insert(complaints, job_id=1, kind="fee", note=secret, made_at=now)
        rows.insert(opt_outs)
        rows.insert(operator_notes, text=secret)
        rows.insert(operator_tags, tag=secret)
        closed = {"session_id": session.id, "turn_id": 0, "state": "closed", "changed_at": now}
        line = {"key": "", "is_answer": False, "text": secret, "files": [], "at": now}
        rows.insert(human_lines, request_id=rows.insert(human_requests, **closed), **line)

    await bot.database.write(write_the_rest)

    await make_admin(person)
    page = site.serve(
        f"/{person.address.sender}.csv", "公司,岗位,城市\n云杉数据,测试工程师,成都\n".encode()
    )
    for command in (f"/watch {page}", "/token", f"/jobs 拉萨 {secret}", f"/jobs {COMPANY}"):
        await person.say(command)
        await bot.idle()
    await make_admin(person, False)


async def rows_of(person):
    """By table."""
    user_id = (await person.session()).user_id
    private = [table for table in person.bot.tables if "user_id" in table.c]
    return {t.name: await person.bot.rows(t, t.c.user_id == user_id) for t in private}
