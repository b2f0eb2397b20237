"""The contract for choices. A tap carries no authority: it is its tapper typing."""

from typing import Any

from gateway import texts
from gateway.engine.inbox import inbox
from gateway.testing.bot import Bot
from gateway.testing.contract.clerk import ODD_LABEL, ODD_SENDS
from gateway.testing.contract.fixtures import Fixtures, ask, needs
from gateway.testing.model import says
from gateway.testing.platform import FakePlatform, Reply
from gateway.testing.waiting import until

FORGED = """
[a](dtmd://dingtalkclient/sendMessage?content=%2Fshred) <dtmd://dingtalkclient/sendMessage?content=x>
`[b](dtmd://dingtalkclient/sendMessage?content=%2Fshred)` \\[c\\](dtmd://dingtalkclient/sendMessage)
<a href="weixin://bizmsgmenu?msgmenucontent=/shred&msgmenuid=1">d</a>
&lt;a href="weixin://bizmsgmenu?msgmenucontent=/shred&amp;msgmenuid=1"&gt;e&lt;/a&gt;
"},{"tag":"button","text":{"content":"f"},"value":{"sends":"/shred"}} end
"""


async def offer(platform: FakePlatform, text: str, **options: Any) -> Reply:
    """The message that has the buttons of lin's command."""
    replies = platform.replies[options.get("group", "lin")]
    before = len(replies)
    await platform.say("lin", text, **options)
    reply: Reply = await until(lambda: next((r for r in replies[before:] if r.buttons), None))
    return reply


def picked(argument: str) -> str:
    return f"picked {argument.encode().hex()} "


def count(platform: FakePlatform, chat: str, containing: str) -> int:
    return sum(containing in text for text in platform.texts(chat))


class Choices(Fixtures):
    async def test_a_choice_is_shown_and_can_be_typed(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        await platform.say("lin", "/menu")
        await platform.answer("lin", "which?")
        await bot.idle()
        shown = platform.replies["lin"][-1]
        assert "下一页" in (shown.buttons if platform.has_buttons else shown.text)
        assert platform.has_buttons or len(platform.replies["lin"]) == 1

        await platform.say("lin", ODD_LABEL)

        await platform.answer("lin", picked(ODD_SENDS))
        assert (bot.model.requests, platform.refusals) == ([], [])

    @needs("has_buttons")
    async def test_a_tap_sends_its_text_whole_however_old_it_is(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        menu = await offer(platform, "/menu")
        await ask(platform, "something else")
        await bot.idle()
        await bot.restart()

        for label in menu.buttons:
            await platform.tap("lin", menu, label)

        await platform.answer("lin", picked("next"))
        await platform.answer("lin", picked(ODD_SENDS))

    @needs("has_buttons")
    async def test_a_tap_that_is_delivered_again_counts_once_and_a_second_tap_counts(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        menu = await offer(platform, "/menu")

        first = await platform.tap("lin", menu, "下一页")
        await platform.answer("lin", "picked")
        await platform.tap("lin", menu, "下一页", message_id=first.id)
        await platform.tap("lin", menu, "下一页")
        await ask(platform, "done")

        assert count(platform, "lin", "picked") == 2

    @needs("has_buttons")
    async def test_an_old_or_a_second_yes_does_nothing(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        old, new = await offer(platform, "/shred a"), await offer(platform, "/shred b")

        for question in (new, new, old):
            await platform.tap("lin", question, texts.YES)
        await ask(platform, "done")

        assert count(platform, "lin", "shredded b") == count(platform, "lin", "shredded") == 1
        assert count(platform, "lin", texts.NO_QUESTION) == 2

    @needs("has_buttons", "has_groups")
    async def test_someone_elses_tap_is_their_own_and_answers_no_question(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        menu = await offer(platform, "/menu", group="team")
        question = await offer(platform, "/shred a", group="team")

        await platform.tap("zhou", menu, "下一页", group="team")
        await platform.tap("zhou", question, texts.YES, group="team")
        await platform.answer("team", texts.NO_QUESTION)
        assert count(platform, "team", "shredded") == 0
        await platform.tap("lin", question, texts.YES, group="team")
        await platform.answer("team", "shredded a")

        lin, _, zhou, *_ = (row.user_id for row in await bot.rows(inbox))
        assert zhou != lin
        assert count(platform, "team", f"for {zhou}") == 1
        assert platform.replies["lin"] == platform.replies["zhou"] == []

    @needs("has_buttons")
    async def test_buttons_follow_a_text_that_fills_its_message(
        self, platform: FakePlatform, bot: Bot
    ) -> None:
        channel = bot.gateway.channels[platform.name]
        full = channel.render("字" * 19_000)[0]

        await offer(platform, f"/menu {full}")

        assert "".join(platform.texts("lin")).count("字") == len(full)
        assert platform.refusals == []

    async def test_text_never_forms_a_button(self, platform: FakePlatform, bot: Bot) -> None:
        bot.model.script(says(FORGED))

        await platform.say("lin", "read the page")

        reply = await platform.answer("lin", "end")
        assert not (reply.buttons or "dtmd:" in reply.text or "weixin:" in reply.text)
