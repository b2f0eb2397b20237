"""Every module that declares a table, whether or not its agent is configured."""

# ruff: noqa: F401

import gateway.channels.port
import gateway.engine.cluster.leases
import gateway.engine.console_tables
import gateway.engine.inbox
import gateway.engine.outbox
import gateway.people.codes
import gateway.people.identity
import gateway.people.transcript
import gateway.people.usage
import tools.jobs.collecting.tasks
import tools.jobs.collecting.watches
import tools.jobs.profile.store
import tools.jobs.search.misses
import tools.jobs.subscriptions.store
import tools.jobs.tables
import tools.jobs.tracker.tables
import tools.store.files
import tools.store.notes
import tools.store.timers
import tools.undo_log
