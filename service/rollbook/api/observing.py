"""Counting, timing and logging requests, and showing the counts at `/metrics`."""

import logging
from collections.abc import Awaitable, Callable
from functools import cache
from time import perf_counter

from anyio import to_thread
from fastapi import APIRouter, Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollbook import metrics
from rollbook.api.callers import is_admin
from rollbook.api.replies import PRIVATE
from rollbook.api.service import service_of
from rollbook.logs import facts, log
from rollbook.refusal import Reason

METRICS_ARE_PRIVATE = Reason(
    401,
    "admin_token_needed",
    "the metrics need the server's admin token",
    "les métriques demandent le jeton d’administration du serveur",
)

_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))

router = APIRouter(include_in_schema=False)


@router.get("/metrics")
async def get_metrics(request: Request) -> Response:
    service = service_of(request)
    if not is_admin(request):
        raise METRICS_ARE_PRIVATE()
    service.set_gauges()
    text = await to_thread.run_sync(metrics.exposition)
    return Response(text, 200, PRIVATE, "text/plain; version=0.0.4; charset=utf-8")


class Observer:
    """Plain ASGI, since every request pays for it. A stream counts as soon as it starts."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, has_started = perf_counter(), False

        def watching(message: Message) -> Awaitable[None]:
            nonlocal has_started
            if not has_started:
                has_started = True
                _record(scope, message["status"], perf_counter() - start)
            return send(message)

        try:
            return await self._app(scope, receive, watching)
        except Exception:
            if not has_started:
                _record(scope, 500, perf_counter() - start)
            raise


def _record(scope: Scope, status: int, seconds: float) -> None:
    # The route's template, never the path: that holds ids, shared links, and whatever was typed.
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in _METHODS else "other"
    count, observe = _series(method, route, status)
    count()
    observe(seconds)
    level = logging.ERROR if status == 500 else logging.DEBUG
    if log.isEnabledFor(level):
        line = facts(method=method, route=route, status=status, ms=round(seconds * 1000, 1))
        log.log(level, "request", extra=line)


@cache
def _series(
    method: str, route: str, status: int
) -> tuple[Callable[[], None], Callable[[float], None]]:
    return (
        metrics.REQUESTS.labels(method, route, status).inc,
        metrics.REQUEST_SECONDS.labels(method, route).observe,
    )
