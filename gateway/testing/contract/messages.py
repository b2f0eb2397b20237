"""The contract for texts, files and groups."""

import asyncio
import re

import pytest

from gateway.channels import texts
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.testing.bot import Bot
from gateway.testing.contract.fixtures import Connect, Fixtures, ask, needs
from gateway.testing.model import calls, says
from gateway.testing.platform import FakePlatform
from gateway.testing.waiting import until
from tools.store.files import files


class Messages(Fixtures):
    async def test_each_user_gets_their_own_answers_in_order(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        sent = [
            await platform.say(user, f"{user}{n}") for n in range(3) for user in ("lin", "zhou")
        ]
        await until(lambda: all(each.acked for each in sent) and len(platform.replies["zhou"]) > 2)
        await bot.idle()

        for user in ("lin", "zhou"):
            assert platform.texts(user) == [f"echo {user}{n}" for n in range(3)]
        assert platform.refusals == []

    async def test_the_sender_is_known_by_the_platforms_id(
        self, platform: FakePlatform, connect: Connect
    ) -> None:
        await connect(platform, admins=[f"{platform.name}:{platform.user_id('lin')}"])

        await platform.say("lin", "/whoami")
        await platform.say("zhou", "/whoami")

        assert "管理员" in (await platform.answer("lin")).text
        assert "管理员" not in (await platform.answer("zhou")).text

    async def test_a_repeat_is_acknowledged_and_answered_once_even_after_a_restart(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        first = await ask(platform, "one")

        again = await platform.say("lin", "one", message_id=first.id)
        await until(lambda: again.acked)
        await bot.idle()
        await bot.restart()
        once_more = await platform.say("lin", "one", message_id=first.id)
        await ask(platform, "two")
        await until(lambda: once_more.acked)

        assert platform.texts("lin") == ["echo one", "echo two"]

    async def test_it_reconnects_by_itself(self, platform: FakePlatform, bot: Bot) -> None:
        await ask(platform, "before")

        await platform.drop_connections()
        await ask(platform, "after")

        assert platform.texts("lin") == ["echo before", "echo after"]

    @pytest.mark.usefixtures("by_sending")
    async def test_an_expired_token_loses_nothing(self, platform: FakePlatform, bot: Bot) -> None:
        await ask(platform, "before")

        platform.expire_tokens()
        await ask(platform, "after")

        assert platform.texts("lin") == ["echo before", "echo after"]

    @pytest.mark.parametrize("fault", ["error", "rate limit"])
    @pytest.mark.usefixtures("by_sending")
    async def test_a_send_that_fails_is_made_again(
        self, platform: FakePlatform, bot: Bot, fault: str
    ) -> None:
        platform.send_faults.append(fault)

        await ask(platform, "hello")
        await bot.idle()

        assert not platform.send_faults
        assert platform.texts("lin") == ["echo hello"]
        assert [row.status for row in await bot.rows(outbox)] == ["sent"]

    async def test_a_long_answer_arrives_whole_within_the_limits(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        lines = [f"第{n}条：“后端”岗位😀 https://jobs.example/{n}/end" for n in range(10_000)]
        count = next(
            n for n in range(1, 10_000) if n * len(lines[0].encode()) > platform.text_bytes
        )
        bot.model.script(says("\n".join(lines[:count])))

        await platform.say("lin", "all of them")
        await platform.answer("lin", f"/{count - 1}/end")
        await bot.idle()

        parts = platform.texts("lin")
        assert len(parts) > 1
        assert [line.strip() for part in parts for line in part.splitlines()] == lines[:count]
        assert platform.refusals == []

    async def test_text_never_becomes_a_mention_or_markup(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        bot.model.script(
            says('<at user_id="all"></at> `<at id=all>` <@all> <a href="x">y</a> ]]> end')
        )

        await platform.say("lin", "say it")

        assert not re.search(r"<at|<@|<a |]]>", (await platform.answer("lin", "end")).text)

    @needs("takes_files")
    async def test_a_file_is_stored_for_its_sender_under_a_safe_name(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        await platform.say_file("lin", "../简历.pdf", b"%PDF-1.4 \xff")
        await platform.answer("lin", "简历.pdf")

        (stored,), (message,) = await bot.rows(files), await bot.rows(inbox)
        assert (stored.name, stored.content) == ("简历.pdf", b"%PDF-1.4 \xff")
        assert stored.user_id == message.user_id

    @needs("sends_files")
    async def test_a_file_goes_out_after_the_text(self, platform: FakePlatform, bot: Bot) -> None:
        bot.model.script(calls("hand_out", name="投递.xlsx", content="rows"), says("here"))

        await platform.say("lin", "export")
        await until(lambda: len(platform.replies["lin"]) == 2)

        text, file = platform.replies["lin"]
        assert (text.text, file.file) == ("here", ("投递.xlsx", b"rows"))

    @needs("has_groups")
    async def test_in_a_group_only_a_mention_is_answered(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        await platform.say("lin", "among ourselves", group="team", mention=False)
        await ask(platform, "for the bot", group="team")
        await bot.idle()

        assert len(platform.replies["team"]) == len(await bot.rows(inbox)) == 1
        assert platform.replies["lin"] == []

    @needs("has_groups")
    async def test_a_private_request_in_a_group_is_answered_in_direct(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        bot.model.default = lambda request: says("secret") if request.results else calls("confide")

        await platform.say("lin", "my applications", group="team")
        await platform.answer("lin", "secret")
        await bot.idle()

        (notice,) = platform.texts("team")
        assert "私聊" in notice
        assert "secret" not in notice

    async def test_two_accounts_of_one_type_keep_apart(
        self, platform: FakePlatform, connect: Connect, second: FakePlatform
    ) -> None:
        bot = await connect(platform, second)

        first = await ask(platform, "here")
        await ask(second, "there", message_id=first.id)

        assert (platform.texts("lin"), second.texts("lin")) == (["echo here"], ["echo there"])
        assert len({row.user_id for row in await bot.rows(inbox)}) == 2

    async def test_a_platform_that_never_answers_harms_no_other_channel(
        self, platform: FakePlatform, connect: Connect, second: FakePlatform
    ) -> None:
        second.intercept("/", lambda *_: asyncio.Future(), times=100)
        bot = await connect(second, platform)

        await ask(platform, "hello")

        async with asyncio.timeout(10):
            await bot.stop()

    @pytest.mark.usefixtures("by_sending")
    async def test_neither_text_nor_credentials_reach_the_log(
        self, platform: FakePlatform, bot: Bot, caplog: pytest.LogCaptureFixture
    ) -> None:
        caplog.set_level("DEBUG", "gateway")
        platform.send_faults.append("error")

        await ask(platform, "confidential")

        assert "reply to turn" in caplog.text
        assert not re.search(r"confidential|(token|ticket|session|secret)-\w", caplog.text)

    @needs("audits")
    @pytest.mark.usefixtures("by_sending")
    async def test_the_user_is_told_when_the_audit_refuses_an_answer(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        platform.forbidden = "hr@example.com"

        await platform.say("lin", "hr@example.com")
        await platform.answer("lin")
        await ask(platform, "next")

        assert platform.texts("lin") == [texts.CONTENT_REFUSED, "echo next"]
        assert (await bot.rows(outbox))[0].cause == "content"
