"""Moved to `tools.jobs.finding`."""

from tools.jobs.finding.finder import *  # noqa: F403
