"""One worker with thousands of campaigns and open streams: its memory, and what each stream got."""

import asyncio
import resource
import ssl
from collections.abc import Iterator
from contextlib import closing, suppress

import httpx
from httpx_sse import aconnect_sse

from benchmarks.bench import Bench, Invalid, peak_megabytes
from benchmarks.contenders import SETTINGS, a_check
from benchmarks.play import open_campaigns
from benchmarks.report import Line, holds
from benchmarks.wrk import Seat
from rollbook.store import open_database
from tests.support.server import PATIENCE, Server

MOST_MEGABYTES = 500

_ENTRIES_A_CAMPAIGN = 12
_ROLLS_A_STREAM = 3
_WRITERS = 32
_DELIVERY_SECONDS = 10
# Shared, because each client would load the certificates again.
_TLS = ssl.create_default_context()


def measure(bench: Bench) -> Iterator[Line]:
    campaigns, streams = bench.scaled(10_000, least=20), bench.scaled(1_000, least=2)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # the server inherits it
    url = bench.postgres.new_database()
    with closing(open_database(url)) as database:
        bench.say(f"opening {campaigns:,} campaigns")
        seats = open_campaigns(database, campaigns, _ENTRIES_A_CAMPAIGN)
        with Server(url, env=SETTINGS) as server:
            bench.say(f"rolling in each, with {streams:,} streams open")
            heard = asyncio.run(_play(server.url, seats, seats[:streams]))
            peak = peak_megabytes(server.process.pid)
        heads = database.heads()

    due = {seat: list(range(_ENTRIES_A_CAMPAIGN + 1, heads[seat.campaign] + 1)) for seat in heard}
    if any(len(seqs) != _ROLLS_A_STREAM for seqs in due.values()):
        raise Invalid("the rolls stored are not the rolls accepted")
    wrong = sum(heard[seat] != seqs for seat, seqs in due.items())
    title = f"Peak memory of one worker, {campaigns:,} campaigns and {streams:,} open streams"
    yield holds(title, f"{peak:.0f} MB", f"under {MOST_MEGABYTES} MB", peak < MOST_MEGABYTES)
    yield holds("… streams that missed or repeated an entry", f"{wrong:,}", "none", not wrong)


async def _play(url: str, seats: list[Seat], watched: list[Seat]) -> dict[Seat, list[int]]:
    """Every campaign gets a roll. A watched one gets two more: first, and once out of cache."""
    heard: dict[Seat, list[int]] = {seat: [] for seat in watched}
    async with asyncio.TaskGroup() as tasks:
        listeners = []
        for seat in watched:
            opened = asyncio.Event()
            listeners.append(tasks.create_task(_listen(url, seat, opened, heard[seat])))
            await opened.wait()
        turns = iter([*watched, *seats, *watched])
        await asyncio.gather(*(_roll(url, turns) for _ in range(_WRITERS)))
        for _ in range(_DELIVERY_SECONDS):
            await asyncio.sleep(1)
            if all(len(seqs) >= _ROLLS_A_STREAM for seqs in heard.values()):
                break
        for listener in listeners:
            listener.cancel()
    return heard


def _client(url: str) -> httpx.AsyncClient:
    """One for each connection: a shared pool slows down as it grows."""
    return httpx.AsyncClient(base_url=url, verify=_TLS, trust_env=False, timeout=PATIENCE)


async def _listen(url: str, seat: Seat, opened: asyncio.Event, heard: list[int]) -> None:
    path = f"{seat.path}/stream"
    async with _client(url) as http, aconnect_sse(http, "GET", path, headers=seat.headers) as feed:
        feed.response.raise_for_status()
        opened.set()
        with suppress(httpx.TransportError):  # a stream that is cut shows as entries missed
            async for event in feed.aiter_sse():
                if event.data:
                    heard.append(event.json()["seq"])


async def _roll(url: str, turns: Iterator[Seat]) -> None:
    async with _client(url) as http:
        for seat in turns:
            reply = await http.post(f"{seat.path}/commands", headers=seat.headers, json=a_check())
            reply.raise_for_status()
