"""For other programs that keep an eye on Nightporter."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, generate_latest

from agents.overview import Overview, overview
from dashboard.desk import AtDesk
from domain.presence import Link

router = APIRouter(tags=["monitoring"])
open_router = APIRouter(tags=["monitoring"])


@open_router.get("/healthz")
def health(desk: AtDesk) -> Response:
    """503 until everything is ready."""
    is_ready = overview(desk.broker, desk.settings).ready
    return JSONResponse({"ready": is_ready}, 200 if is_ready else 503)


@router.get("/api/status")
def status(desk: AtDesk) -> Overview:
    return overview(desk.broker, desk.settings)


@router.get("/metrics", response_class=Response)
def metrics(desk: AtDesk) -> Response:
    now, registry = overview(desk.broker, desk.settings), CollectorRegistry()
    Gauge("nightporter_ready", "Whether everything is ready.", registry=registry).set(now.ready)
    for name, total in now.counters.items():
        Counter(f"nightporter_{name}", name.replace("_", " "), registry=registry).inc(total)
    cameras = now.cameras.items()
    gauges: dict[tuple[str, str, str], dict[str, float]] = {
        ("queue_tasks", "Tasks that wait or are being done.", "queue"): {**now.queues},
        ("camera_online", "Whether video arrives.", "camera"): {name: it.link is Link.ONLINE for name, it in cameras},
        ("camera_armed", "Whether it is armed.", "camera"): {name: it.is_armed for name, it in cameras},
        ("camera_faults", "Open faults.", "camera"): {name: len(it.faults) for name, it in cameras},
        ("camera_shed_seconds", "Video that was not watched.", "camera"): {name: it.shed_s for name, it in cameras},
    }
    for (name, meaning, label), values in gauges.items():
        gauge = Gauge(f"nightporter_{name}", meaning, [label], registry=registry)
        for key, value in values.items():
            gauge.labels(key).set(value)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
