"""Every module of the core that declares a table. A pack names its own."""

# ruff: noqa: F401

import gateway.channels.port
import gateway.engine.announcements
import gateway.engine.cluster.leases
import gateway.engine.console_tables
import gateway.engine.help_desk
import gateway.engine.inbox
import gateway.engine.outbox
import gateway.people.codes
import gateway.people.identity
import gateway.people.labels
import gateway.people.transcript
import gateway.people.usage
import tools.store.files
import tools.store.notes
import tools.store.timers
import tools.undo_log
