"""How documents are stored. Each belongs to one agent."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, Text, UniqueConstraint

from tools.store.schema import Moment, numbered_table, owned_table
from tools.store.text_index import TextIndex

documents = numbered_table(
    "knowledge_documents",
    Column("agent", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("live", Boolean, nullable=False),  # not while it is being written or deleted
    Column("uploaded", Boolean, nullable=False),  # in the console, and not read from a folder
    Column("passages", Integer, nullable=False),
    Column("added_at", Moment, nullable=False),
)

passages = numbered_table(
    "knowledge_passages",
    Column("document", BigInteger, nullable=False, index=True),
    Column("section", Text, nullable=False),  # its headings, outermost first
    Column("text", Text, nullable=False),
)
passage_text = TextIndex(passages)

# A folder's files as last read. One is read again only if it changes, so the console's edits stay.
seen_files = numbered_table(
    "knowledge_files",
    Column("agent", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("problem", Text, nullable=False),
    UniqueConstraint("agent", "name"),
)

misses = owned_table(
    "knowledge_misses",
    Column("agent", Text, nullable=False, index=True),
    Column("message_id", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("query", Text, nullable=False),  # as the model put it
    Column("asked_at", Moment, nullable=False),
)
