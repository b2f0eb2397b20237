"""The operator's pages, served under /console. A pack makes its own with these names."""

from gateway.console.request import PAGE_SIZE, Refusal, Request, Route, Section, not_found

__all__ = ["PAGE_SIZE", "Refusal", "Request", "Route", "Section", "not_found"]
