"""Group commit: all that is waiting goes into one transaction, and one is in flight at a time."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from rollbook.store.database import Away, Batch, Conflict, Database

COMMIT_SECONDS = 5

Waiting = tuple[Batch, "asyncio.Future[None]"]


class Committer:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Threads of its own, so that slow reads never delay a commit. A second is only
        # used while the first is stuck on a connection that we gave up on.
        self._threads = ThreadPoolExecutor(4, "commit")
        self._waiting: list[Waiting] = []
        self._task: asyncio.Task[None] | None = None

    def commit(self, batch: Batch) -> "asyncio.Future[None]":
        """Done once one campaign's batch is on disk. Fails with Conflict or Away."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((batch, done))
        if self._task is None:
            self._task = asyncio.create_task(self._run())
        return done

    async def _run(self) -> None:
        try:
            while self._waiting:
                group, self._waiting = self._waiting, []
                # The same order on every worker, or two transactions could deadlock.
                group.sort(key=lambda waiting: waiting[0].entries[0].header["campaign"])
                await self._store(group)
        finally:
            self._task = None

    async def _store(self, group: list[Waiting]) -> None:
        whole = Batch()
        for batch, _ in group:
            whole.entries += batch.entries
            whole.checkpoints += batch.checkpoints
            whole.seeds += batch.seeds
        try:
            async with asyncio.timeout(COMMIT_SECONDS):
                await asyncio.get_running_loop().run_in_executor(
                    self._threads, self._database.append, whole
                )
        except (Away, TimeoutError) as error:
            # Those behind would only wait as long again.
            group, self._waiting = group + self._waiting, []
            _settle(group, Away(str(error) or "the commit timed out"))
        except Exception as error:
            if isinstance(error, Conflict) and len(group) > 1:
                for waiting in group:
                    if not waiting[1].done():
                        await self._store([waiting])
            else:
                _settle(group, error)
        else:
            _settle(group, None)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _settle(group: list[Waiting], error: Exception | None) -> None:
    for _, done in group:
        if not done.done():
            done.set_exception(error) if error else done.set_result(None)
