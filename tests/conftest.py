import asyncio
import gc
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from datetime import datetime
from functools import cache
from pathlib import Path

import pytest
import time_machine
from hypothesis import HealthCheck, settings

from agents.classifier import Classifier
from gateway.config import Config
from gateway.setup.storage import dispatcher_for, open_database
from gateway.testing import Bot
from gateway.testing.model import ScriptedModel
from tests.fakes.site import FakeSite
from tests.postgres import MISSING, PostgresServer, programs
from tests.support import SHANGHAI, Contexts
from tools.browser.chromium import NoBrowser, check

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


ON_BOTH_DATABASES = ("tests/gateway/engine/", "tests/gateway/people/", "tests/tools/store/")
SLOW = {"postgres", "chromium", "run_jobgate", "start_jobgate"}  # fixtures and functions


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run every test on PostgreSQL alone")


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    if "database_url" not in metafunc.fixturenames or test.get_closest_marker("sqlite"):
        return
    if metafunc.config.option.postgres or test.get_closest_marker("postgres"):
        metafunc.parametrize("database_url", ["postgresql"], indirect=True)
    elif test.nodeid.startswith(ON_BOTH_DATABASES) or test.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test` leaves out what starts PostgreSQL, Chromium or the `jobgate` program."""
    for test in items:
        given = getattr(test, "callspec", None)
        used = {*test.fixturenames, *test.function.__code__.co_names}
        if used & SLOW or (given and "postgresql" in map(str, given.params.values())):
            test.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def quick_starts():
    """Hundreds of gateways start here, and would each train the same classifier."""
    gc.set_threshold(50_000)  # as the command does
    trained = cache(Classifier)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("agents.router.Classifier", lambda given: trained(tuple(map(tuple, given))))
        yield


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        (pytest.fail if "CI" in os.environ else pytest.skip)(MISSING)
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_template(postgres):
    async def prepare(name):
        async with open_database(Config(database=postgres.url(name))) as opened:
            await dispatcher_for(opened, [])
        return name

    with ThreadPoolExecutor() as apart:  # from any event loop that a test has running
        return apart.submit(asyncio.run, prepare(postgres.create())).result()


@pytest.fixture
def database_url(request, tmp_path):
    if getattr(request, "param", "sqlite") == "sqlite":
        yield f"sqlite:///{tmp_path}/jobgate.db"
        return
    server = request.getfixturevalue("postgres")
    name = server.create(request.getfixturevalue("postgres_template"))
    yield server.url(name)
    server.drop(name)


@pytest.fixture
async def database(database_url):
    async with open_database(Config(database=database_url)) as opened:
        yield opened


@pytest.fixture
async def model():
    async with ScriptedModel() as fake:
        yield fake


@pytest.fixture
async def site():
    async with FakeSite() as fake:
        yield fake


@pytest.fixture(scope="session")
def chromium():
    try:
        asyncio.run(check())
    except NoBrowser as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
async def make_bot(database_url, model):
    """`await make_bot(agents=[...], channels=[...], **other configuration)` starts a gateway."""
    async with AsyncExitStack() as made:
        yield lambda **settings: made.enter_async_context(
            Bot(model=model, **{"database": database_url} | settings)
        )
    assert model.refusals == []


@pytest.fixture
async def bot(make_bot):
    """The gateway with the job agents, the fake model and a channel named "test"."""
    return await make_bot()


@pytest.fixture
async def context(database):
    """`context("lin")` is a ToolContext, for calling tools and stores with no gateway."""
    contexts = Contexts(database)
    yield contexts
    await contexts.services.close()


@pytest.fixture
def shared():
    """Third-party material that lies beside the checkout and is no part of it."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no shared/ folder beside the checkout")
    return folder


@pytest.fixture
def clock():
    """The time of day, running from a Wednesday morning until a test moves it."""
    with time_machine.travel(datetime(2026, 10, 14, 10, 20, tzinfo=SHANGHAI)) as traveller:
        yield traveller


@pytest.fixture
def no_collections():
    """For a test that times code: a pause for other tests' garbage is no part of it."""
    gc.disable()
    yield
    gc.enable()
