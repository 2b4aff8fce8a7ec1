"""A container's health check: exits with 0 if a process on this machine has told Redis that it is ready."""

import socket
import sys

from redis import RedisError

from broker.addresses import addresses
from broker.connection import Broker
from broker.presence import present
from configs.loading import load_settings

if __name__ == "__main__":
    broker = Broker(addresses(load_settings()))
    try:
        is_well = any(
            it.is_ready and it.name.startswith(f"{it.role}-{socket.gethostname()}-") for it in present(broker)
        )
    except RedisError as error:
        sys.exit(broker.how_to_start(error))
    sys.exit(0 if is_well else "Not ready.")
