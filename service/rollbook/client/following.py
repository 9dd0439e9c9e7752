"""The live feed: each entry once and in order, checked, whatever happens to the connection."""

import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

import httpx

from rollbook.client import checks
from rollbook.client.errors import Unreachable
from rollbook.client.line import Line, pauses
from rollbook.client.shapes import Entry, entry_from
from rollbook.client.witness import Witness


async def follow(
    line: Line, witness: Witness, stream_after: Callable[[int], httpx.Request], seq: int
) -> AsyncGenerator[Entry, None]:
    previous_hash: str | None = None
    seals: dict[str, str] = {}
    waits = pauses()
    while True:
        with suppress(Unreachable, httpx.RequestError):
            async with aclosing(_events(line, stream_after(seq))) as events:
                async for data in events:
                    with checks.well_formed():
                        entry = await witness.entry(view := json.loads(data))
                        checks.expect("history", "the next entry", seq + 1, entry.seq)
                        if previous_hash:
                            link = f"the hash of entry {seq}"
                            checks.expect("history", link, previous_hash, entry.header["prev"])
                        shown = entry_from(view, checks.check_dice(entry, seals.get(entry.author)))
                        seals |= entry.header["seals"]
                    seq, previous_hash, waits = entry.seq, entry.hash, pauses()
                    yield shown
        await line.wire.sleep(next(waits))


async def _events(line: Line, request: httpx.Request) -> AsyncGenerator[str, None]:
    reply = await line.open(request)
    try:
        async with aclosing(line.wire.events(reply)) as events:
            async for data in events:
                if data:
                    yield data
    finally:
        await line.wire.release(reply)
