"""Version 1.0 kept a book's title under `book`."""

from alembic import op


def upgrade() -> None:
    with op.batch_alter_table("library_loans") as loans:
        loans.alter_column("book", new_column_name="title")
