"""A shorter way to the one busy route."""

import asyncio
import re

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from rollbook.api.replies import EXPECTED_ERRORS, answer_error
from rollbook.api.routes import commands

_PATH = re.compile(r"/v1/campaigns/([^/]+)/commands")


class Shortcut:
    """`send_command` reads its own request, so it needs nothing from the layers below this one.

    Routing, dependencies and exit stacks would be a quarter of what a roll costs. Without this
    middleware the route answers the same.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = scope.get("method") == "POST" and _PATH.fullmatch(scope["path"])
        if not found:
            return await self._app(scope, receive, send)
        scope["route"], scope["path_params"] = commands.router.routes[0], {"id": found[1]}
        request = Request(scope, receive)
        try:
            response = await commands.send_command(request)
        except EXPECTED_ERRORS as error:
            response = await answer_error(request, error)
        await asyncio.sleep(0)  # a commit's replies are all made, then all sent: it is faster
        return await response(scope, receive, send)
