"""Raises an alarm, and waits for its verdict: python publish.py REDIS_URL CAMERA"""

import json
import sys
import uuid

import redis

server, alarm = redis.Redis.from_url(sys.argv[1]), {"camera": sys.argv[2], "id": uuid.uuid4().hex}
with server.pubsub() as verdicts:
    verdicts.subscribe("nightporter:verdicts")
    verdicts.get_message(timeout=5)  # listening before the alarm is raised
    server.xadd("nightporter:alarms", {"alarm": json.dumps(alarm)})
    while message := verdicts.get_message(timeout=15):
        if (verdict := json.loads(message["data"]))["alarm_id"] == alarm["id"]:
            print(verdict["verdict"], verdict["reason"])
            break
    else:
        sys.exit("No verdict came. Is Nightporter running?")
