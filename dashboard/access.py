"""Who may come in: whoever has the token, or a browser that has signed in with it."""

import hmac
import re
import time
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from dashboard.desk import AtDesk
from dashboard.pages import render

ATTEMPTS = 5
ATTEMPTS_S = 60
FROM_OUR_PAGE = "x-nightporter"
"""Another site's page can make a browser send its cookie, but not this header."""

router = APIRouter(include_in_schema=False)
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
Next = Annotated[str, Query(alias="next")]


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.strip().encode(errors="replace"), secret.encode())


async def admit(request: Request, desk: AtDesk, bearer: Bearer) -> None:
    if bearer and is_same(bearer.credentials, desk.token):
        return
    if not request.session.get("signed_in"):
        raise HTTPException(401, "Authorization: give the dashboard's token, as `Bearer TOKEN`.")
    if request.method not in ("GET", "HEAD") and FROM_OUR_PAGE not in request.headers:
        raise HTTPException(403, "This request did not come from Nightporter's own page.")


def sign_in_url(request: Request) -> str:
    return "/signin?" + urlencode({"next": f"{request.url.path}?{request.url.query}".rstrip("?")})


@router.get("/signin")
def sign_in_page(request: Request) -> Response:
    return render(request, "signin.html", problem=None)


@router.post("/signin")
async def sign_in(request: Request, desk: AtDesk, token: Annotated[str, Form()] = "", to: Next = "/") -> Response:
    now_s, client = time.monotonic(), request.client.host if request.client else ""
    desk.failed_sign_ins_s = {who: it for who, it in desk.failed_sign_ins_s.items() if now_s - it[-1] < ATTEMPTS_S}
    if len(desk.failed_sign_ins_s.get(client, ())) >= ATTEMPTS:
        return render(request, "signin.html", 429, problem="Too many attempts. Wait a minute.")
    if not is_same(token, desk.token):
        desk.failed_sign_ins_s.setdefault(client, []).append(now_s)
        return render(request, "signin.html", 401, problem="That is not the token.")
    request.session["signed_in"] = True
    return RedirectResponse(to if re.fullmatch(r"/(\w[^\\\s]*|\?[^\\\s]*)?", to) else "/", 303)


@router.post("/signout", dependencies=[Depends(admit)])
async def sign_out(request: Request) -> None:
    request.session.clear()
