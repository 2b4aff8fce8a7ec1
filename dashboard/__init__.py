"""The pages and the HTTP API. It reads the database, and changes things only by commands to the coordinator."""

import agents  # noqa: F401, which lets a signal during start-up end the process cleanly
