"""Moved to `tools.jobs.offline.query_parser`."""

from tools.jobs.offline.query_parser import read_request

__all__ = ["read_request"]
