"""Puts the routes together, behind the guard."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from redis import RedisError
from starlette.middleware.sessions import SessionMiddleware

from broker.connection import Broker
from configs.secrets import derived
from configs.settings import Settings
from dashboard import access, cameras_api, incidents_api, intake, monitoring, pages
from dashboard.desk import Desk
from domain.errors import MessageError, NightporterError, SettingsError

MAX_BODY_BYTES = 128 * 1024
MAX_PUSH_BYTES = 8 * 2**20
"""A camera's push may have pictures in it."""
SESSION_S = 30 * 86400
STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def make_app(settings: Settings, broker: Broker) -> FastAPI:
    app = FastAPI(title="Nightporter", docs_url=None, redoc_url=None, openapi_url=None)
    app.state.desk = desk = Desk(settings, broker)
    guarded = [Depends(access.admit)]
    for router in (access.router, monitoring.open_router, intake.keyed_router):
        app.include_router(router)
    for router in (intake.router, incidents_api.router, cameras_api.router, monitoring.router, pages.router):
        app.include_router(router, dependencies=guarded)
    app.add_api_route("/openapi.json", lambda: app.openapi(), dependencies=guarded, include_in_schema=False)
    app.add_api_route("/static/{name}", _static, dependencies=guarded, include_in_schema=False)
    for kind in (NightporterError, RedisError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    app.middleware("http")(_within_limits)
    is_https = (settings.dashboard.public_url or "").startswith("https:")
    app.add_middleware(
        SessionMiddleware,
        secret_key=derived(desk.token, "sessions"),
        session_cookie="nightporter",
        max_age=SESSION_S,
        https_only=is_https,
    )
    return app


def _static(name: str) -> FileResponse:
    if name not in {path.name for path in STATIC.iterdir()}:
        raise HTTPException(404, "There is no such file.")
    return FileResponse(STATIC / name)


async def _within_limits(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    limit = MAX_PUSH_BYTES if request.url.path.startswith("/api/alarms/") else MAX_BODY_BYTES
    size, chunks = int(request.headers.get("content-length", 0)), []
    if size <= limit:
        size = 0
        async for chunk in request.stream():
            chunks.append(chunk)
            if (size := size + len(chunk)) > limit:
                break
    if size > limit:
        return JSONResponse({"detail": f"body: it may have {limit} bytes at most."}, 413)
    request._body = b"".join(chunks)
    response = await call_next(request)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refusal(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, detail = error.status_code, error.detail
        case RequestValidationError():
            status, detail = (
                422,
                " ".join(f"{'.'.join(map(str, it['loc']))}: {it['msg']}." for it in error.errors()[:5]),
            )
        case RedisError():
            status, detail = 503, request.app.state.desk.broker.how_to_start(error)
        case _:
            status, detail = 422 if isinstance(error, MessageError | SettingsError) else 503, str(error)
    if (
        request.method == "GET"
        and "text/html" in request.headers.get("accept", "")
        and not request.url.path.startswith("/api/")
    ):
        if status == 401:
            return RedirectResponse(access.sign_in_url(request), 303)
        return pages.render(request, "error.html", status, detail=detail)
    return JSONResponse({"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)
