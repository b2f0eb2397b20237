"""A mock interview: what it is for, what has been said, and where its debrief goes."""
