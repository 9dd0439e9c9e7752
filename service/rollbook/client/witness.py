"""Holds each reply against the pinned key and all that the server has signed before."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from rollbook.campaign.entry import Entry, Json
from rollbook.client.checks import check_command, expect, proven, well_formed
from rollbook.client.errors import Cheating, KeyChanged, Refused, RollbookError
from rollbook.client.notebook import Notebook
from rollbook.proofs.receipts import Receipt


class Witness:
    def __init__(
        self, campaign: str, notebook: Notebook, get: Callable[..., Awaitable[Json]]
    ) -> None:
        self.notebook = notebook
        self._campaign = campaign
        self._get = get
        self._has_met = False

    async def meet(self) -> None:
        """Once: pin the key or hold the server to it, and see that our history is still there."""
        if self._has_met:
            return
        with well_formed():
            key = await self._servers_key()
            if self.notebook.key is None:
                self.notebook.pin(key)
            await self._check_key(key)
            if last := self.notebook.last_seq:
                await self._check_history(last)
        self._has_met = True

    async def take_note(self, receipt: str | None) -> None:
        """On joining. It raises nothing: what is wrong is found again by the next call."""
        with suppress(RollbookError), well_formed():
            await self.meet()
            if receipt:
                await self.receipt(receipt, keep=True)

    async def accept_key(self, key: str) -> None:
        with well_formed():
            if (offered := await self._servers_key()) != key:
                raise RollbookError(f"this server signs with the key {offered}, not that one")
            try:
                await self._check_key(key)
            except KeyChanged:
                self.notebook.pin(key)
        self._has_met = False
        await self.meet()

    async def receipt(self, text: str, keep: bool = False) -> Receipt:
        receipt = Receipt.parse(text)
        expect("proof", "the receipt's campaign", self._campaign, receipt.campaign)
        if not receipt.is_signed_by(self.notebook.key or ""):
            await self._check_key(await self._servers_key())
            raise Cheating("key", f"entry {receipt.seq} is not signed with the pinned key")
        if not self._agrees(receipt.seq, receipt.header_hash):
            self.notebook.keep(receipt)
            raise self._rewritten(receipt.seq, receipt.header_hash)
        if keep:
            self.notebook.keep(receipt)
        return receipt

    async def entry(self, view: Json, keep: bool = False) -> Entry:
        entry = proven(view, await self.receipt(view["receipt"], keep))
        if not self._agrees(entry.seq - 1, entry.header["prev"]):
            raise self._rewritten(entry.seq - 1, entry.header["prev"])
        if entry.body and (sent := self.notebook.blind.get(entry.seq)):
            check_command(entry, sent)  # a blind roll of ours, now revealed
        return entry

    def _agrees(self, seq: int, hash: str) -> bool:
        kept = self.notebook.receipts.get(seq)
        return kept is None or kept.header_hash == hash

    def _rewritten(self, seq: int, hash: str) -> Cheating:
        kept = self.notebook.receipts[seq].header_hash
        return Cheating("history", f"entry {seq} was rewritten: it signed {kept}, and now {hash}")

    async def _servers_key(self) -> str:
        return bytes.fromhex((await self._get(""))["public_key"]).hex()

    async def _check_key(self, key: str) -> None:
        if (pinned := self.notebook.key) in (None, key):
            return
        for view in (await self._get("/entries", type="import", order="desc", limit=1))["items"]:
            view = await self._get(f"/entries/{int(view['seq'])}", proof=True)
            moved = proven(view, receipt := Receipt.parse(view["receipt"]))
            names_it = moved.type == "import" and moved.command["public_key"] == key
            if names_it and receipt.is_signed_by(key):
                raise KeyChanged(str(pinned), key, moved.seq)
        raise Cheating("key", f"its key is {key}, not {pinned}, and no import accounts for that")

    async def _check_history(self, seq: int) -> None:
        try:
            view = await self._get(f"/entries/{seq}", proof=True)
        except Refused as refusal:
            if refusal.code != "unknown_entry":
                raise
            raise Cheating("history", f"it signed entry {seq}, which is now gone") from None
        expect("history", "the entry asked for", seq, (await self.entry(view)).seq)
