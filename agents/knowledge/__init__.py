"""What lets an agent answer from documents of its own."""

from tools.knowledge import pack

__all__ = ["pack"]
