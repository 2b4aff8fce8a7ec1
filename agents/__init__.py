"""The processes: each is a thin loop around the packages below."""

import os
import signal
import sys

if sys.argv[0] == "-m":  # `python -m agents.…` has slow imports ahead, and must stop cleanly during those too
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))
