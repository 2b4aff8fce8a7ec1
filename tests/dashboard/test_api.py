import csv
import io
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.rigs.processes import eventually
from tests.rigs.site import TOKEN

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def stranger(site):
    return httpx.Client(base_url=site.url, trust_env=False)


@pytest.fixture(scope="module")
def incident(site):
    answer = site.http.post("/api/alarms", json={"camera": "gate", "note": site.markup})
    assert answer.status_code == 202
    return site.incident_with_clip(site.verdict_of(answer.json()["id"]))


def test_nothing_but_health_and_signing_in_is_open(site, stranger, incident):
    paths = site.http.get("/openapi.json").json()["paths"]
    calls = [
        (method, path.format_map(dict.fromkeys(("incident_id", "camera", "name"), "x")))
        for path in paths
        for method in paths[path]
    ]
    calls += [("get", it) for it in ("/", "/cameras", "/openapi.json", "/static/live.js", f"/media/{incident['clip']}")]
    assert [path for method, path in calls if stranger.request(method, path).status_code != 401] == ["/healthz"]
    assert stranger.get("/healthz").status_code == 200
    assert 'nightporter_camera_online{camera="gate"} 1' in site.http.get("/metrics").text


def test_a_cookie_alone_changes_nothing_and_guessing_is_stopped(stranger):
    answer = stranger.post("/signin?next=//elsewhere.example", data={"token": TOKEN})
    assert (answer.headers["location"], stranger.get("/api/incidents").status_code) == ("/", 200)
    assert stranger.post("/api/alarms", json={"camera": "gate"}).status_code == 403
    assert [stranger.post("/signin", data={"token": "guess"}).status_code for _ in range(6)][4:] == [401, 429]


@pytest.mark.parametrize(
    "name", ["nightporter.db", "evidence/%2e%2e/nightporter.db", "%2fetc/passwd", "evidence", "a%00"]
)
def test_media_is_only_evidence(site, name):
    assert site.http.get(f"/media/{name}").status_code == 404


def test_a_bad_request_names_its_field(site, incident):
    answers = {
        "camera": site.http.post("/api/alarms", json={"type": "door"}),
        "body": site.http.post("/api/alarms", content=iter([bytes(200_000)])),
        "limit": site.http.get("/api/incidents?limit=0"),
        "after": site.http.get("/api/incidents?after=x"),
        "mark": site.http.post(f"/api/incidents/{incident['id']}/mark", json={"mark": "perhaps"}),
        "zones": site.http.post("/api/cameras/area", json={"camera": "gate", "zones": [[[0, 0], [2, 2]]]}),
    }
    assert all(it.is_client_error and field in it.json()["detail"] for field, it in answers.items())


def test_lists_search_and_exports(site, incident):
    assert site.http.get("/api/incidents?q=PERSON+gate").json()["items"][0]["id"] == incident["id"]
    assert site.http.get("/api/incidents?q=ladder").json() == {"items": [], "next": None}
    assert site.http.get(f"/media/{incident['clip']}", headers={"Range": "bytes=0-9"}).status_code == 206
    row, *_ = csv.DictReader(io.StringIO(site.http.get("/api/incidents.csv?camera=gate").content.decode("utf-8-sig")))
    assert row["notes"] == f"'{site.markup}"
    evidence = zipfile.ZipFile(io.BytesIO(site.http.get(f"/api/incidents/{incident['id']}/evidence.zip").content))
    assert {"incident.json", incident["clip"]} <= set(evidence.namelist())
    site.http.post(f"/api/incidents/{incident['id']}/mark", json={"mark": "real"})
    zipfile.ZipFile(io.BytesIO(site.http.get("/api/feedback.zip").content)).extractall(site.processes.folder / "cases")
    assert "real confirmed   1.000" in site.processes.run("nightporter", "eval", "alarms", "cases/alarms.csv").stdout


def test_a_cameras_key_raises_only_its_own_alarms(site, stranger):
    address = site.processes.run("nightporter", "camera", "key", "gate").stdout.strip()
    assert site.verdict_of(stranger.get(address).json()["id"])["verdict"] == "confirmed"
    assert stranger.get(address.replace("/gate?", "/yard?")).status_code == 401
    key = {"Authorization": f"Bearer {address.partition('key=')[2]}"}
    assert stranger.get("/api/incidents", headers=key).status_code == 401


def test_the_examples(site, monkeypatch):
    monkeypatch.setenv("TOKEN", TOKEN)
    run, before = site.processes.run, len(site.heard())
    assert run("python", EXAMPLES / "publish.py", site.redis_url, "gate").stdout.startswith("confirmed")
    run(EXAMPLES / "redis-cli.sh", site.redis_url, "gate")
    run(EXAMPLES / "curl.sh", site.url, "gate")
    eventually(lambda: len(site.heard()) == before + 3)
