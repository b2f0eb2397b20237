"""One user's applications, their history, and the events and reminders that go with them.

- Records: `application`, `event`, `tables`.
- Their storage, within one transaction: `applications`, `events`, `deadlines`, `notes`, `briefs`.
- Which one is meant: `names`, `items`, `choosing`.
- Tools: `recording`, `planning`, `debriefing`, `signing`, `reviewing`, `agenda`, `export`.
- Commands: `commands`, `arguments`.
"""
