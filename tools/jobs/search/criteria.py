"""Moved to `tools.jobs.finding`."""

from tools.jobs.finding.criteria import *  # noqa: F403
