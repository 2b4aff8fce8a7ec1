"""The outbox, embeddings, and columns to filter and count by."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, Integer, LargeBinary, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("category", "label", "status", "priority", "mark", "words"):
        op.add_column("incidents", Column(name, Text))
    op.add_column("incidents", Column("waiting", Boolean))
    copied = ", ".join(f"{it} = json_extract(body, '$.{it}')" for it in ("category", "label", "status", "priority"))
    words = "lower(camera || ' ' || json_extract(body, '$.description'))"
    op.execute(f"UPDATE incidents SET {copied}, waiting = 0, words = {words}")
    op.drop_index("ix_incidents_newest")
    op.drop_index("ix_incidents_camera")
    filtered = ["camera", "category", "label", "status", "priority", "waiting", "words"]
    op.create_index("ix_incidents_listed", "incidents", ["started_s", "id", *filtered])
    op.create_index("ix_incidents_mark", "incidents", ["mark"])

    counted = ["camera", "verdict", "stage", "latency_s"]
    for name in counted:
        op.add_column("alarms", Column(name, Float if name == "latency_s" else Text))
    op.execute("UPDATE alarms SET " + ", ".join(f"{it} = json_extract(body, '$.verdict.{it}')" for it in counted))
    op.create_index("ix_alarms_counted", "alarms", ["arrived_s", *counted])

    op.create_table(
        "outbox",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("route", "camera", "incident_id", "why", "body")),
        Column("due_s", Float, nullable=False, index=True),
        Column("attempts", Integer, nullable=False),
    )
    op.create_table(
        "embeddings",
        Column("number", Integer, primary_key=True),
        Column("incident_id", Text, nullable=False, index=True),
        Column("space", Text, nullable=False),
        Column("vector", LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
