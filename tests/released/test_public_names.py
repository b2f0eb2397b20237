"""A public name is a promise, so none comes or goes by accident."""

import importlib
import re

import pytest

from tests.program import CHECKOUT

PUBLIC = {
    "agents": "Agent Command Limits Middleware ModelReply ModelRequest Pack ToolCall",
    "agents.jobs": "chat_agent coach_agent collect_agent jobs_agent profile_agent tracker_agent",
    "tools": (
        "Choice Database Files Owned Reply Service Services Settings Site ToolContext ToolError "
        "ToolResult TransientError numbered_table owned_table tool"
    ),
    "tools.reminders": "TOOLS remind",
    "tools.timers": "cancel schedule",
    "gateway.cli": "configured open_services",
    "gateway.console": "Request Route Section",
    "gateway.testing": "Bot calls calls_together fails says until",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_module_offers_these_names_and_no_others(name):
    module = importlib.import_module(name)

    assert sorted(module.__all__) == PUBLIC[name].split()
    assert all(hasattr(module, each) for each in module.__all__)


def test_the_manual_promises_these_modules():
    manual = (CHECKOUT / "docs/development.md").read_text("utf-8")
    (listed,) = re.findall(r"The names in `__all__` of (.*?), the", manual, re.DOTALL)

    assert re.findall(r"`([\w.]+)`", listed) == list(PUBLIC)


@pytest.mark.parametrize("example", ["library", "order_bot.py"])
def test_an_example_imports_only_public_names(example):
    path = CHECKOUT / "examples" / example
    source = "".join(each.read_text("utf-8") for each in [*path.rglob("*.py")] or [path])
    imports = re.findall(r"^from ((?:agents|gateway|tools)\S*) import (.+)", source, re.MULTILINE)

    assert imports
    for module, names in imports:
        for name in names.split(", "):
            assert name in PUBLIC.get(module, "").split() or f"{module}.{name}" in PUBLIC
