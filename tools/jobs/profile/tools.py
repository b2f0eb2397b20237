"""Where the benchmark finds `recommend_jobs`."""

from tools.jobs.advice.tools import recommend_jobs

__all__ = ["recommend_jobs"]
