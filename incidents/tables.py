"""The database's tables as they are today. Change them together with a new file in `migrations/versions/`."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, LargeBinary, MetaData, Table, Text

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
    *(Column(name, Text) for name in ("category", "label", "status", "priority", "words")),
    Column("mark", Text, index=True),
    Column("waiting", Boolean),
    Index(
        "ix_incidents_listed",
        "started_s",
        "id",
        "camera",
        "category",
        "label",
        "status",
        "priority",
        "waiting",
        "words",
    ),
)

alarms = Table(
    "alarms",
    metadata,
    Column("key", Text, primary_key=True),
    Column("arrived_s", Float, primary_key=True),
    Column("is_published", Boolean, nullable=False, index=True),
    Column("body", Text, nullable=False),
    *(Column(name, Text) for name in ("camera", "verdict", "stage")),
    Column("latency_s", Float),
    Index("ix_alarms_counted", "arrived_s", "camera", "verdict", "stage", "latency_s"),
)

decisions = Table("decisions", metadata, Column("id", Integer, primary_key=True), Column("body", Text, nullable=False))

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("route", "camera", "incident_id", "why", "body")),
    Column("due_s", Float, nullable=False, index=True),
    Column("attempts", Integer, nullable=False),
)

embeddings = Table(
    "embeddings",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("incident_id", Text, nullable=False, index=True),
    Column("space", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)
