"""What the routes share, wired once for each worker."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread
from fastapi import Request

from rollbook.api.rate_limit import RateLimit
from rollbook.installed import installed_systems
from rollbook.ledger.ledger import Ledger
from rollbook.settings import Settings
from rollbook.store import open_database

Result = TypeVar("Result")
Values = TypeVarTuple("Values")


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        database = open_database(settings.database)
        self.ledger = Ledger(database, installed_systems(), settings.cached_campaigns)
        self.rate_limit = RateLimit(settings.rate_limit)
        # More would not finish sooner, and would take the interpreter from the event loop.
        self._long_work = CapacityLimiter(2)

    async def at_length(self, work: Callable[[*Values], Result], *values: *Values) -> Result:
        """Run work that may compute for a while, such as odds or a page of an export."""
        return await to_thread.run_sync(work, *values, limiter=self._long_work)

    async def close(self) -> None:
        await self.ledger.close()


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service
