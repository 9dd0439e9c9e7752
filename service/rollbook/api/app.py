"""The one wiring point."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from rollbook.api.openapi import describe_api
from rollbook.api.replies import answer_errors_with_problems
from rollbook.api.routes import campaigns, characters, commands, entries, members, proofs, server
from rollbook.api.service import Service
from rollbook.installed import installed_systems
from rollbook.settings import Settings

_DESCRIPTION = """\
An event-sourced ledger for tabletop role-playing campaigns. Create a campaign, press
**Authorize** with the token that you get back, then send commands.
"""


def create_app() -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.service = service = Service(Settings())
        yield
        await service.close()

    app = FastAPIOffline(
        title="Rollbook",
        version=version("rollbook"),
        description=_DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    answer_errors_with_problems(app)
    # Routes are tried in order, so the busiest comes first.
    for routes in (commands, campaigns, members, characters, entries, proofs, server):
        app.include_router(routes.router)
    app.openapi = cache(lambda: describe_api(app, installed_systems()))  # type: ignore[method-assign]
    return app
