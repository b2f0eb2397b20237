"""Telling a new user what the bot can do, once."""

from collections.abc import Iterable
from dataclasses import replace

from agents.agent import Agent
from gateway.engine.claimed import Result, Turn


def with_welcome(turn: Turn, result: Result, agents: Iterable[Agent]) -> Result:
    """It follows the first answer of an agent in a direct chat, unless that answer asks."""
    is_due = turn.session.is_new and not turn.session.is_group
    welcome = next((agent.welcome for agent in agents if agent.welcome), None)
    if not (is_due and welcome and result.agent and result.text) or result.question:
        return result
    text, choices = f"{result.text}\n\n{welcome.text}", [*result.choices, *welcome.choices]
    return replace(result, text=text, choices=choices, welcomes=True)
