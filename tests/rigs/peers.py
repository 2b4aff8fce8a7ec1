"""The other ends of connectors: a receiver of notifications, a real mosquitto, and a mock of an ONVIF camera."""

import json
import os
import re
import shutil
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.rigs.processes import eventually, free_port, is_open


class HttpPeer(ThreadingHTTPServer):
    def __init__(self):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                status, body = self.server.answer(self, self.rfile.read(int(self.headers["Content-Length"] or 0)))
                self.send_response(status)
                self.send_header("Content-Length", len(body.encode()))
                self.send_header("Content-Type", "application/soap+xml")
                self.end_headers()
                self.wfile.write(body.encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.socket.close()


class Receiver(HttpPeer):
    def __init__(self):
        self.status, self.taken, self.refused = 200, [], []
        super().__init__()

    def answer(self, request, body):
        (self.taken if (status := self.status) == 200 else self.refused).append((request.headers, body))
        return status, ""

    @property
    def bodies(self):
        return [json.loads(body) for _, body in self.taken]


class OnvifCamera(HttpPeer):
    """It has two streams, and a pull point that it forgets when it reboots."""

    def __init__(self, stream_url="rtsp://127.0.0.1:1/none"):
        self.subscriptions, self.events, self._stream_url, self._pull_point = 0, [], stream_url, None
        super().__init__()

    def reboot(self):
        self._pull_point = None

    def happen(self, topic, state="true", operation="Changed"):
        self.events.append(
            f'<n:NotificationMessage><n:Topic Dialect="http://www.onvif.org/ver10/tev/topicExpression/ConcreteSet">'
            f'tns1:{topic}</n:Topic><n:Message><t:Message UtcTime="2020-01-01T00:00:00Z" '
            f'PropertyOperation="{operation}"><t:Data><t:SimpleItem Name="State" Value="{state}"/></t:Data></t:Message>'
            "</n:Message></n:NotificationMessage>"
        )

    def answer(self, request, body):
        call = re.search(r"Body[^>]*><(?:\w+:)?(\w+)", body.decode())[1]
        if call in ("PullMessages", "Renew") and request.path != self._pull_point:
            fault = "<s:Code><s:Value>s:Sender</s:Value></s:Code><s:Reason><s:Text>Unknown</s:Text></s:Reason>"
            return 400, self._envelope(f"<s:Fault>{fault}</s:Fault>")
        prefix, content = getattr(self, f"_{call}", lambda body: ("n", ""))(body.decode())
        return 200, self._envelope(f"<{prefix}:{call}Response>{content}</{prefix}:{call}Response>")

    def _GetSystemDateAndTime(self, _):
        now = datetime.now(UTC)
        clock = f"<t:Hour>{now.hour}</t:Hour><t:Minute>{now.minute}</t:Minute><t:Second>{now.second}</t:Second>"
        date = f"<t:Year>{now.year}</t:Year><t:Month>{now.month}</t:Month><t:Day>{now.day}</t:Day>"
        return "d", (
            "<d:SystemDateAndTime><t:DateTimeType>NTP</t:DateTimeType><t:DaylightSavings>false</t:DaylightSavings>"
            f"<t:UTCDateTime><t:Time>{clock}</t:Time><t:Date>{date}</t:Date></t:UTCDateTime></d:SystemDateAndTime>"
        )

    def _GetServices(self, _):
        return "d", "".join(
            f"<d:Service><d:Namespace>http://www.onvif.org/ver10/{it}/wsdl</d:Namespace><d:XAddr>http://{self.address}/"
            f"{it}</d:XAddr><d:Version><t:Major>2</t:Major><t:Minor>0</t:Minor></d:Version></d:Service>"
            for it in ("media", "events")
        )

    def _GetProfiles(self, _):
        return "m", "".join(
            f'<m:Profiles token="{name}"><t:Name>{name}</t:Name><t:VideoEncoderConfiguration token="{name}"><t:Name/>'
            f"<t:UseCount>1</t:UseCount><t:Encoding>H264</t:Encoding><t:Resolution><t:Width>{rows * 16 // 9}</t:Width>"
            f"<t:Height>{rows}</t:Height></t:Resolution></t:VideoEncoderConfiguration></m:Profiles>"
            for name, rows in (("main", 1440), ("sub", 360))
        )

    def _GetStreamUri(self, body):
        return "m", f"<m:MediaUri><t:Uri>{self._stream_url}{'' if '>sub<' in body else '-main'}</t:Uri></m:MediaUri>"

    def _CreatePullPointSubscription(self, _):
        self.subscriptions += 1
        self._pull_point = f"/pull/{self.subscriptions}"
        self.happen("VideoSource/MotionAlarm", operation="Initialized")
        place = f"<a:Address>http://{self.address}{self._pull_point}</a:Address>"
        return "e", f"<e:SubscriptionReference>{place}</e:SubscriptionReference>{self._grant('n')}"

    def _Renew(self, _):
        return "n", self._grant("n")

    def _PullMessages(self, _):
        time.sleep(0.05)
        return "e", self._grant("e") + "".join(self.events.pop(0) for _ in list(self.events))

    def _grant(self, prefix):
        now, later = (f"{datetime.now(UTC) + timedelta(seconds=it):%Y-%m-%dT%H:%M:%SZ}" for it in (0, 600))
        return "".join(
            f"<{prefix}:{tag}>{it}</{prefix}:{tag}>" for tag, it in (("CurrentTime", now), ("TerminationTime", later))
        )

    def _envelope(self, content):
        spaces = {
            "s": "http://www.w3.org/2003/05/soap-envelope",
            "a": "http://www.w3.org/2005/08/addressing",
            "n": "http://docs.oasis-open.org/wsn/b-2",
            "t": "http://www.onvif.org/ver10/schema",
            **{it[0]: f"http://www.onvif.org/ver10/{it}/wsdl" for it in ("device", "media", "events")},
        }
        declared = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in spaces.items())
        return f"<s:Envelope {declared}><s:Body>{content}</s:Body></s:Envelope>"


class Mosquitto:
    """With a client of the test's own, which hears everything."""

    def __init__(self, processes):
        self._program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(
            "needs mosquitto"
        )
        self.port, self.heard, self._processes = free_port(), [], processes
        self.url = f"mqtt://127.0.0.1:{self.port}"

    def start(self, *more_settings):
        settings = [f"listener {self.port} 127.0.0.1", "allow_anonymous true", *more_settings]
        (self._processes.folder / "mosquitto.conf").write_text("\n".join(settings) + "\n")
        self.server = self._processes.start(self._program, "-c", "mosquitto.conf")
        eventually(lambda: is_open(self.port))
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.on_message = lambda _, __, message: self.heard.append((message.topic, message.payload))
        self._client.connect("127.0.0.1", self.port)
        self._client.subscribe("#")
        self._client.loop_start()

    def kill(self):
        self._client.disconnect()
        self.server.kill()
        self.server.wait()
        self.heard.clear()

    def publish(self, topic, payload, retain=False):
        text = payload if isinstance(payload, str) else json.dumps(payload)
        self._client.publish(topic, text, qos=1, retain=retain).wait_for_publish(5)

    def last(self, topic):
        return dict(self.heard).get(topic)
