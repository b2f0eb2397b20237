"""The catalogue of jobs, and what a job seeker does with it."""

from pathlib import Path

from tools.pack import Pack

# It is declared here, below the agents, since a bot that takes only some tools needs it too.
pack = Pack(
    "jobs",
    tables=["agents.jobs"],
    migrations=Path(__file__).with_name("migrations"),
    subcommands={
        "import": "gateway.jobs.cli.import_:command",
        "jobs": "gateway.jobs.cli.jobs:command",
        "sources": "gateway.jobs.cli.sources:command",
    },
    chores={
        "agents.jobs.collect.rounds:read_due": 5,
        "tools.jobs.collecting.summary:summarise": 60,
        "tools.jobs.collecting.summary:expire": 3600,
        "tools.workdays:preload": 24 * 3600,
    },
    pages=["gateway.jobs.console.section:SECTION"],
    routes=["gateway.jobs.calendar:routes"],
    scenes=Path(__file__).with_name("scenes"),
)
