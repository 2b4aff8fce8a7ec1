#!/bin/sh
# Raises an alarm by HTTP: TOKEN=$(cat data/token) curl.sh http://127.0.0.1:8750 CAMERA
curl --fail-with-body --silent --show-error "$1/api/alarms" \
    --header "Authorization: Bearer $TOKEN" --data "{\"camera\": \"$2\", \"source\": \"curl\"}"
