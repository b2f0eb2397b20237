"""The rest of the season: the morning brief, offers, the funnel and the calendar address."""
