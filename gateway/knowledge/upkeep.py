"""Keeping each agent's shelf in step with its folders."""

from sqlalchemy import func, select

from agents.knowledge.library import Library
from agents.knowledge.toolset import Knowledge
from gateway.packs.roster import Roster
from tools.errors import ToolError
from tools.knowledge.tables import documents, seen_files
from tools.services import Services
from tools.store.database import Database


def shelves(services: Services) -> dict[str, Knowledge]:
    """By their agents' names."""
    tools = (each for agent in services[Roster].agents.values() for each in agent.tools)
    return {each.agent: each for each in tools if isinstance(each, Knowledge)}


async def follow_folders(services: Services) -> None:
    for agent, knowledge in shelves(services).items():
        await services[Library].follow(agent, knowledge.paths)


async def check(services: Services) -> str:
    await follow_folders(services)
    agents, database = list(shelves(services)), services[Database]
    unread = select(seen_files).where(seen_files.c.agent.in_(agents), seen_files.c.problem != "")
    if files := await database.read(lambda c: c.execute(unread).all()):
        named = " ".join(f"{file.name}: {file.problem}" for file in files)
        raise ToolError(f"replace or remove what cannot be read. {named}")
    counted = select(documents.c.agent, func.count()).where(documents.c.live).group_by("agent")
    counts = dict(await database.read(lambda c: c.execute(counted).all()))
    return ", ".join(f"{agent} has {counts.get(agent, 0)}" for agent in agents)
