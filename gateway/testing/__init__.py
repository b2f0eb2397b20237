"""For testing an agent: a whole gateway in the test's own process, with a scripted model."""

from gateway.packs.clashes import clash

if _problem := clash(only_shadowing=True):
    raise ImportError(_problem)

from gateway.testing.bot import Bot
from gateway.testing.model import calls, calls_together, fails, says
from gateway.testing.waiting import until

__all__ = ["Bot", "calls", "calls_together", "fails", "says", "until"]
