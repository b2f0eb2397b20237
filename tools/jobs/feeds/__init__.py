"""Hiring systems' public lists of jobs. A pack adds one with `Pack(offers=[Feed(...)])`."""

from tools.jobs.feeds.feed import Call, Detail, Feed

__all__ = ["Call", "Detail", "Feed"]
