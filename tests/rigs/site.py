import json
import time
import uuid

import httpx
import redis

from agents.overview import overview
from broker.addresses import Addresses
from broker.connection import Broker
from configs.settings import Settings
from tests.rigs.processes import eventually, free_port

TOKEN = "a token for tests"


class Site:
    """A running system, used only as its users use it: by its commands, and by Redis's public channels."""

    def __init__(self, processes, redis_url, **settings):
        self.processes = processes
        self.redis_url = redis_url
        self.redis = redis.Redis.from_url(redis_url)
        self.broker = Broker(Addresses(redis_url, settings.get("video_redis_url", redis_url)))
        self.data_dir = processes.folder / "data"
        self.verdicts = []
        self.url = f"http://127.0.0.1:{(port := free_port())}"
        self.http = httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False)
        dashboard = {"port": port, "token": TOKEN, "public_url": self.url}
        (processes.folder / "nightporter.yaml").write_text(
            json.dumps({"profile": "objects", "redis_url": redis_url, "dashboard": dashboard} | settings, default=str)
        )
        self._channel = self.redis.pubsub(ignore_subscribe_messages=True)
        self._channel.subscribe("nightporter:verdicts")

    def start(self, *roles):
        started = [self.processes.agent(role) for role in roles or ("coordinator", "event", "worker")]
        return started[0] if len(started) == 1 else started

    def ask(self, *command):
        done = self.processes.run("nightporter", *command, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def overview(self):
        return overview(self.broker, Settings())

    def wait_until_ready(self):
        eventually(lambda: self.overview().ready, 200)

    def wait_for(self, *roles):
        eventually(lambda: {it.role for it in self.overview().processes if it.is_ready} >= set(roles), 60)

    def raise_alarm(self, camera, **fields):
        alarm = {"camera": camera, "id": uuid.uuid4().hex} | fields
        self.redis.publish("nightporter:alarms", json.dumps(alarm))
        return alarm["id"]

    def verdict_of(self, alarm_id, within_s=11):
        return eventually(lambda: next((it for it in self.heard() if it["alarm_id"] == alarm_id), None), within_s)

    def verdict_on(self, camera, **fields):
        return self.verdict_of(self.raise_alarm(camera, **fields))

    def heard(self, for_s=0.02):
        until_s = time.monotonic() + for_s
        while time.monotonic() < until_s:
            while message := self._channel.get_message(timeout=0.01):
                self.verdicts.append(json.loads(message["data"]))
        return self.verdicts

    def incidents(self, **fields):
        items = self.ask("incidents", "--limit", "1000")["items"]
        return [item for item in items if fields.items() <= item.items()]

    def incident_with_clip(self, verdict):
        return eventually(lambda: [it for it in self.incidents(id=verdict["incident_id"]) if it["clip"]])[0]
