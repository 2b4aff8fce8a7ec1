"""Alarms and incidents."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "incidents",
        Column("id", Text, primary_key=True),
        Column("camera", Text, nullable=False),
        Column("started_s", Float, nullable=False),
        Column("is_open", Boolean, nullable=False, index=True),
        Column("is_published", Boolean, nullable=False, index=True),
        Column("body", Text, nullable=False),
    )
    op.create_index("ix_incidents_newest", "incidents", ["started_s", "id"])
    op.create_index("ix_incidents_camera", "incidents", ["camera", "started_s", "id"])
    op.create_table(
        "alarms",
        Column("key", Text, primary_key=True),
        Column("arrived_s", Float, primary_key=True),
        Column("is_published", Boolean, nullable=False, index=True),
        Column("body", Text, nullable=False),
    )
