"""Moved to `tools.jobs.finding`."""

from tools.jobs.finding.labels import *  # noqa: F403
