"""The result of one check."""

from typing import Literal

from domain.value import Value


class Check(Value):
    name: str
    status: Literal["ok", "advice", "failed"] = "ok"
    detail: str
    fix: str | None = None


def failed(name: str, detail: str, fix: str) -> Check:
    return Check(name=name, status="failed", detail=detail, fix=fix)


def advice(name: str, detail: str, fix: str) -> Check:
    return Check(name=name, status="advice", detail=detail, fix=fix)
