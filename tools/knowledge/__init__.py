"""An agent's own documents: cut into passages, indexed, and searched in everyday words."""

from pkgutil import resolve_name

from tools.pack import Pack

pack = Pack(
    "knowledge",
    tables=["tools.knowledge.tables"],
    pages=["gateway.knowledge.pages:SECTION"],
    chores={"gateway.knowledge.upkeep:follow_folders": 30},
    checks={"documents": lambda services: resolve_name("gateway.knowledge.upkeep:check")(services)},
)
