"""Sending a command so that it is recorded once, with dice that neither side picks."""

import json
import secrets
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from rollbook.campaign.entry import Json
from rollbook.client import checks
from rollbook.client.errors import Cheating, Refused
from rollbook.client.line import pauses
from rollbook.client.shapes import Entry, entry_from
from rollbook.client.wire import Wire
from rollbook.client.witness import Witness
from rollbook.proofs.hashes import request_hashes

# Each refusal lets a cheat throw away a roll that it has seen, so few are put up with.
MOST_STALE_SEALS = 4


def fresh() -> str:
    """128 random bits."""
    return secrets.token_hex(16)


class Mouthpiece(NamedTuple):
    """How to speak as one member."""

    me: Callable[[], Awaitable[Json]]
    post: Callable[[Json, str], Awaitable[Json]]  # a command and its idempotency key


class Player:
    """One member's commands, and the seal that we hold for them."""

    def __init__(self, witness: Witness, wire: Wire, mouthpiece: Mouthpiece) -> None:
        self._witness = witness
        self._wire = wire
        self._mouthpiece = mouthpiece
        self._id: str | None = None
        self._seal: str | None = None

    async def send(self, command: Json, draws_dice: bool) -> Entry:
        command = json.loads(json.dumps(command))  # as the server will read it
        if self._id is None:
            await self._introduce()
        if not draws_dice:
            return await self._send(command)
        async with self._wire.turn(str(self._id)):  # a seal serves one roll
            return await self._roll(command)

    async def _introduce(self) -> None:
        async with self._wire.turn("introductions"):
            if self._id is None:
                self._id, self._seal = await self._read_seal()

    async def _read_seal(self) -> tuple[str, str]:
        me = await self._mouthpiece.me()
        with checks.well_formed():
            return me["id"], me["seal"]

    async def _roll(self, command: Json) -> Entry:
        waits = pauses()
        refused: list[str] = []
        while len(refused) < MOST_STALE_SEALS:
            seal = self._seal or (await self._read_seal())[1]
            if seal in refused:
                raise Cheating("seal", "it refused a roll for a stale seal that is still pending")
            self._seal = None  # unknown, until a reply says
            try:
                # The nonce is drawn after the seal is known, and never sent with another.
                entry = await self._send(command | {"nonce": fresh(), "seal": seal})
            except Refused as refusal:
                if refusal.code != "stale_seal":
                    self._seal = seal
                    raise
                if refused:
                    await self._wire.sleep(next(waits))
                refused.append(seal)
            else:
                self._seal = entry.json["proof"]["header"]["seals"].get(self._id, seal)
                return entry
        raise Cheating(
            "seal",
            f"it refused one roll {len(refused)} times for a stale seal: unless another device "
            "is rolling for this member right now, it is throwing away rolls",
        )

    async def _send(self, command: Json) -> Entry:
        key, notebook = fresh(), self._witness.notebook
        signed_before = notebook.last_seq
        view = await self._mouthpiece.post(command, key)
        with checks.well_formed():
            entry = await self._witness.entry(view, keep=True)
            if entry.seq <= signed_before:
                went_back = f"it had signed entry {signed_before}, and calls a new one {entry.seq}"
                raise Cheating("history", went_back)
            checks.expect("command", f"the author of entry {entry.seq}", self._id, entry.author)
            if entry.body is None:
                checks.check_may_be_sealed(entry, command)
                notebook.keep_blind(entry.seq, command)
            else:
                checks.check_command(entry, command)
                ours = request_hashes(entry.author, key, b"")["key"]
                answered = entry.body["request"]["key"]
                checks.expect("command", f"the request of entry {entry.seq}", ours, answered)
            return entry_from(view, checks.check_dice(entry))
