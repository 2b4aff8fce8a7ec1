"""The database's tables as they are today. Change them together with a new file in `migrations/versions/`."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, MetaData, Table, Text

metadata = MetaData()

incidents = Table(
    "incidents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("camera", Text, nullable=False),
    Column("started_s", Float, nullable=False),
    Column("is_open", Boolean, nullable=False, index=True),
    Column("is_published", Boolean, nullable=False, index=True),
    Column("body", Text, nullable=False),
    Index("ix_incidents_newest", "started_s", "id"),
    Index("ix_incidents_camera", "camera", "started_s", "id"),
)

alarms = Table(
    "alarms",
    metadata,
    Column("key", Text, primary_key=True),
    Column("arrived_s", Float, primary_key=True),
    Column("is_published", Boolean, nullable=False, index=True),
    Column("body", Text, nullable=False),
)

decisions = Table("decisions", metadata, Column("id", Integer, primary_key=True), Column("body", Text, nullable=False))
