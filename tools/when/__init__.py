"""Times as people write them, read by code. What is unclear or past raises a `ToolError`."""

from tools.when.lengths import duration
from tools.when.moment import When
from tools.when.phrase import split_time
from tools.when.resolve import day_span, past_day, upcoming

__all__ = ["When", "day_span", "duration", "past_day", "split_time", "upcoming"]
