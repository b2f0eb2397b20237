"""Agents, and what runs them: the router, the controller and the models."""

from agents.agent import Agent, Command
from agents.limits import Limits
from agents.middleware import Middleware
from agents.models.wire import ModelReply, ModelRequest, ToolCall
from tools.pack import Pack

__all__ = [
    "Agent",
    "Command",
    "Limits",
    "Middleware",
    "ModelReply",
    "ModelRequest",
    "Pack",
    "ToolCall",
]
