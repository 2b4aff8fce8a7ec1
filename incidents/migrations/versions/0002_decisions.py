"""What an operator has decided, in one row."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table("decisions", Column("id", Integer, primary_key=True), Column("body", Text, nullable=False))
