"""The operator's pages, served under /console.

A pack makes its own with the names in `__all__`. The others here may change.
"""

from gateway.console.request import PAGE_SIZE as PAGE_SIZE
from gateway.console.request import Refusal as Refusal
from gateway.console.request import Request, Route, Section
from gateway.console.request import not_found as not_found

__all__ = ["Request", "Route", "Section"]
