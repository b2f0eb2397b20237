"""Playing scenes on a gateway of their own, which has the operator's agents and models."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from agents.agent import Agent
from agents.limits import Limits
from agents.models.wire import Usage
from gateway.config import Config, ConfigError
from gateway.engine.confirmation import CONFIRM
from gateway.engine.inbox import inbox
from gateway.evaluation.judging import Outcome, Stored, as_read, faults
from gateway.evaluation.scenes import Message, Play, Scene, Step
from gateway.telemetry.trace import Trace
from gateway.testing import Bot, until
from gateway.testing.bot import has_work
from gateway.testing.person import Person, Turn
from tools.settings import suggestion
from tools.text import Json, shortened
from tools.web.download import Download, refusal_of
from tools.web.fetcher import Fetcher
from tools.web.polite import PoliteFetcher

_OPERATOR = "operator"
_DAYTIME = range(6, 22)
_SPARE_SECONDS = 60  # beyond the turn's own limit


@dataclass
class Result:
    """A scene stops at the first step that has faults, and these describe that step."""

    scene: str
    faults: list[str] = field(default_factory=list)
    said: str = ""
    did: list[str] = field(default_factory=list)  # the route, and each call
    answer: str = ""
    model_calls: int = 0
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class _Pages:
    """In place of the fetchers: a link leads to one of the play's pages, or to nothing."""

    pages: Mapping[str, bytes]

    async def fetch(self, url: str, *_: object, **__: object) -> Download:
        if (url := url.strip()) not in self.pages:
            raise refusal_of(404)
        return Download(url, PurePosixPath(url).name, "text/html", self.pages[url])

    async def cached(self, url: str, reader: str) -> Download:
        return await self.fetch(url)

    async def check(self, url: str, vendor: str = "") -> float:
        return 0

    def serve(self, bot: Bot) -> None:
        bot.gateway.services.update({Fetcher: self, PoliteFetcher: self})


@dataclass(frozen=True)
class Runner:
    config: Config
    agents: Sequence[Agent]
    zone: ZoneInfo
    parallel: int
    on_result: Callable[[Result], None]

    async def run(self, play: Play) -> list[Result]:
        """Nothing of the operator's is reached but the models: no database, channel or server."""
        users = {f"user{number}": scene for number, scene in enumerate(play.scenes)}
        admins = [_OPERATOR, *(name for name, scene in users.items() if scene.admin)]
        bot = Bot(
            self.agents,
            models={},
            packs=self.config.packs,
            limits=self.config.limits.model_dump(include={*Limits.model_fields}),
            timezone=self.zone,
            admins=[f"test:{name}" for name in admins],
        )
        async with bot:
            _check_tables(bot, play)
            await self._prepare(bot, play, users)
            slots = asyncio.Semaphore(self.parallel)

            async def in_turn(name: str) -> Result:
                async with slots:
                    result = await self._play(bot.user(name), play, users[name])
                self.on_result(result)
                return result

            return await asyncio.gather(*map(in_turn, users))

    async def _prepare(self, bot: Bot, play: Play, users: Mapping[str, Scene]) -> None:
        """Send the `given` messages before the model is on, so they are free and never vary."""
        _Pages(play.pages).serve(bot)
        for name, given in [(_OPERATOR, play.given), *((n, s.given) for n, s in users.items())]:
            for message in given:
                await self._send(bot.user(name), play, message)
        on_trial = self.config.models.model_copy(update={"fallback": None})
        bot.config = bot.config.model_copy(update={"models": on_trial})
        await bot.restart()
        _Pages(play.pages).serve(bot)

    async def _play(self, person: Person, play: Play, scene: Scene) -> Result:
        result = Result(f"{play.name}/{scene.name}")
        try:
            for step in scene.steps:
                result.said = " ".join([*step.files, step.say]).strip()
                await self._take(person, play, step, result)
                if result.faults:
                    break
        except TimeoutError:
            result.faults = ["no answer came in time"]
        for row in await person.bot.rows(inbox, inbox.c.user_id == await _id_of(person)):
            result.model_calls += sum(step["kind"] == "model" for step in row.trace or ())
            result.usage += Trace.resumed(row.trace or [], None).usage
        return result

    async def _take(self, person: Person, play: Play, step: Step, result: Result) -> None:
        before, seen = await self._stored(person, step.tables), len(person.received)
        turn = await self._send(person, play, step)
        received = person.received[seen:]
        outcome = Outcome(
            text="\n".join(each.text for each in received),
            files=[each.file.name for each in received if each.file],
            asked=any(choice.sends.startswith(f"/{CONFIRM} ") for choice in turn.choices),
            before=before,
            after=await self._stored(person, step.tables),
        )
        # What code does when the model fails is no credit to the model.
        trace = turn.row.trace or ()
        down = [s["detail"] for s in trace if s["kind"] == "model" and not s["ok"]]
        result.faults = [*(f"the model failed: {cause}" for cause in down), *faults(step, outcome)]
        result.did = [_told(each) for each in trace if each["kind"] in ("route", "tool")]
        result.answer = outcome.text

    async def _send(self, person: Person, play: Play, message: Message) -> Turn:
        """It also waits for what the message set going, such as an import."""
        seconds = self.config.limits.turn_timeout + _SPARE_SECONDS
        files = {name: play.files[name] for name in message.files}
        turn = await person.turn(await person.send(message.say, files=files), seconds)
        await _settled(person, seconds)
        return turn

    async def _stored(self, person: Person, names: Collection[str]) -> Stored:
        """This user's rows, and those that are everybody's."""
        owners = (None, await _id_of(person))
        return {
            table.name: [
                as_read(table, row, self.zone)
                for row in await person.bot.rows(table)
                if row._mapping.get("user_id") in owners
            ]
            for table in person.bot.tables
            if table.name in names
        }


def daytime_zone(own: ZoneInfo) -> ZoneInfo:
    """A zone in which it is day now. At night 明天 is ambiguous, and may change during a run."""
    zones = (own, *map(ZoneInfo, ("Europe/London", "America/Denver", "Asia/Shanghai")))
    return next(zone for zone in zones if datetime.now(zone).hour in _DAYTIME)


async def _id_of(person: Person) -> str:
    return str((await person.session()).user_id)


async def _settled(person: Person, seconds: float) -> None:
    is_busy = partial(has_work, user_id=await _id_of(person))

    async def is_settled() -> bool:
        return not await person.bot.database.read(is_busy)

    await until(is_settled, seconds)


def _check_tables(bot: Bot, play: Play) -> None:
    """A misspelt column would make `lacks` hold whatever was stored."""
    known = {table.name: table.c.keys() for table in bot.tables}

    def require(name: str, among: Collection[str], where: str) -> None:
        if name not in among:
            raise ConfigError(f"{where}: there is no {name}; {suggestion(name, among)}")

    for scene, step in ((each, step) for each in play.scenes for step in each.steps):
        for table in step.tables:
            require(table, known, where := f"{play.name}/{scene.name}")
            for column in chain(*step.stores.get(table, ()), *step.lacks.get(table, ())):
                require(column, known[table], f"{where}: {table}")


def _told(step: Json) -> str:
    if step["kind"] == "route":
        return f"routed to {step['name']}"
    failure = "" if step["ok"] else f" -> {shortened(step['detail'], 200)}"
    return f"{step['name']} {shortened(step['arguments'], 300)}{failure}"
