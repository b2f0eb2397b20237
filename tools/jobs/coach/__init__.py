"""The coach's tools: the morning brief, offers, the funnel and the calendar address."""
