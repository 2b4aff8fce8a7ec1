#!/bin/sh
# Raises an alarm that waits in Redis if Nightporter is down: redis-cli.sh REDIS_URL CAMERA
redis-cli -u "$1" XADD nightporter:alarms '*' alarm "{\"camera\": \"$2\", \"source\": \"redis-cli\"}"
