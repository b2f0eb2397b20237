"""Having an agent's action run later, or at once in the background."""

from tools.store.timers import cancel, schedule

__all__ = ["cancel", "schedule"]
