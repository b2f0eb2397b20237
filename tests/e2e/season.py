"""A user who has used every feature, so that each private table has rows of theirs."""

import time

from gateway.people.identity import update_user
from gateway.testing import calls
from tests.tools.jobs.postings import job, publish
from tests.tools.jobs.resumes import RESUME
from tools.jobs.keeping.tables import complaints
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
    owner = (await person.session()).user_id
    complaint = complaints.insert().values(job_id=1, kind="fee", note=secret, made_at=time.time())
    await bot.database.write(lambda c: c.execute(complaint, {"user_id": owner}).rowcount)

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
