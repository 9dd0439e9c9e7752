"""The client. `Client` runs these same methods, without an event loop."""

import copy
import os
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, TypedDict, Unpack, cast
from urllib.parse import quote

import httpx

from rollbook.campaign.entry import Json
from rollbook.client.checks import check_dice, expect, well_formed
from rollbook.client.errors import Refused, RollbookError
from rollbook.client.following import follow
from rollbook.client.line import Line, bearer
from rollbook.client.notebook import Notebook
from rollbook.client.playing import Mouthpiece, Player, fresh
from rollbook.client.shapes import Entry, Sheet, entry_from
from rollbook.client.wire import AsyncWire, Wire
from rollbook.client.witness import Witness
from rollbook.language import Language

Role = Literal["gm", "player", "spectator", "bot"]

PATIENCE_SECONDS = 30

_CAMPAIGN_ID = re.compile("[0-9a-f-]{36}")
_LINK = re.compile("(.+)/#/join/([^/]+)/([^/]+)/?")


class Settings(TypedDict, total=False):
    language: Language
    folder: str | os.PathLike[str]
    patience: float


class AsyncClient:
    """One member's seat at one campaign."""

    _WIRE: ClassVar[type[Wire]] = AsyncWire

    def __init__(self, url: str, campaign: str, token: str, **settings: Unpack[Settings]) -> None:
        if not _CAMPAIGN_ID.fullmatch(campaign):
            raise RollbookError("a campaign's id is 36 hexadecimal digits and hyphens")
        self.id, self.token, self._headers = campaign, token.strip(), bearer(token)
        folder = settings.get("folder")
        self._notebook = Notebook(Path(folder, campaign) if folder else None)
        self._line = self._line_to(url, settings)
        self.url = str(self._line.url)
        self._witness = Witness(campaign, self._notebook, self.get)
        self._players: dict[str | None, Player] = {}
        self._system: Json = {}

    @classmethod
    def _line_to(cls, url: str, settings: Settings) -> Line:
        if unknown := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unknown setting: {', '.join(sorted(unknown))}")
        patience = settings.get("patience", PATIENCE_SECONDS)
        return Line(cls._WIRE, url, settings.get("language", "en"), patience)

    @classmethod
    async def _ask_once(
        cls, url: str, settings: Settings, path: str, token: str | None, body: Json | None = None
    ) -> Json:
        line, method = cls._line_to(url, settings), "GET" if body is None else "POST"
        try:
            request = line.request(method, path, bearer(token) if token else {}, body)
            return await line.ask(request, "items" if body is None else "token")
        finally:
            await line.wire.close()

    @classmethod
    async def systems(cls, url: str, **settings: Unpack[Settings]) -> list[Json]:
        """A server's rule systems, with their stats, options and commands."""
        return list((await cls._ask_once(url, settings, "/v1/systems", None))["items"])

    @classmethod
    async def create(
        cls,
        url: str,
        name: str,
        system: str,
        *,
        options: Json | None = None,
        gm_name: str | None = None,
        admin_token: str | None = None,
        **settings: Unpack[Settings],
    ) -> Self:
        """Open a campaign, as its GM. Keep the client's `id` and `token`."""
        body = {"name": name, "system": system, "options": options, "gm_name": gm_name}
        opened = await cls._ask_once(url, settings, "/v1/campaigns", admin_token, body)
        with well_formed():
            client = cls(url, opened["id"], opened["token"], **settings)
            client._notebook.pin(bytes.fromhex(opened["public_key"]).hex())
            await client._witness.receipt(opened["receipt"], keep=True)
        return client

    @classmethod
    async def join(cls, link: str, **settings: Unpack[Settings]) -> Self:
        """Take up an invitation. It serves once, so keep the client's `token`."""
        if not (found := _LINK.fullmatch(link.strip())):
            raise RollbookError("an invitation link reads http://HOST/#/join/CAMPAIGN/INVITATION")
        url, campaign, invitation = found.groups()
        client = cls(url, campaign, invitation, **settings)
        try:
            await client._witness.take_note(await client._take_up_invitation())
        except BaseException:
            await client.close()
            raise
        return client

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._line.wire.close()

    def acting_for(self, member: str) -> Self:
        """For a bot: this client with a player's rights. They share connections and receipts."""
        other = copy.copy(self)
        other._headers = self._headers | {"Rollbook-Member": _segment(member)}
        return other

    @property
    def public_key(self) -> str | None:
        """The pinned key."""
        return self._notebook.key

    @property
    def receipts(self) -> list[str]:
        return [str(receipt) for _, receipt in sorted(self._notebook.receipts.items())]

    async def accept_key(self, key: str) -> None:
        """Pin the key that an import brought, once the GM has confirmed it."""
        await self._witness.accept_key(key)

    async def send(self, type: str, /, **fields: Any) -> Entry:
        """Record a command once, and check the reply. Write `with_` for the field `with`."""
        fields = {name.removesuffix("_"): value for name, value in fields.items()}
        if fields.keys() & {"type", "nonce", "seal"}:
            raise RollbookError("type, nonce and seal are not fields to give: the client adds them")
        await self._witness.meet()
        commands = (await self.system())["commands"]
        draws_dice = any(each["draws_dice"] for each in commands if each["type"] == type)
        member = self._headers.get("Rollbook-Member")
        player = Player(self._witness, self._line.wire, Mouthpiece(self.me, self._post_command))
        return await self._players.setdefault(member, player).send(
            {"type": type} | fields, draws_dice
        )

    async def roll(self, expression: str, /, **fields: Any) -> Entry:
        """Roll a formula, such as `2d6+3`."""
        return await self.send("roll", expression=expression, **fields)

    async def add_member(self, name: str, role: Role = "player") -> Json:
        """Add a member, and get their `id` and `token`."""
        return await self._write("POST", "/members", {"name": name, "role": role})

    async def invite(self, name: str, role: Role = "player") -> Json:
        """Add a member, and get their `id` and a `link` to join with, once."""
        return await self._invite("/invitations", {"name": name, "role": role})

    async def invite_again(self, member: str) -> Json:
        """Revoke a member's token, and get a new `link` for them."""
        return await self._invite(f"/members/{_segment(member)}/invitation")

    async def remove_member(self, member: str) -> Json:
        return await self._write("DELETE", f"/members/{_segment(member)}")

    async def get(self, path: str = "", /, **params: Any) -> Json:
        """Any JSON route under the campaign, unchecked. With no path, the campaign itself."""
        return await self._read(path, params, None if path else "public_key")

    async def items(self, path: str, /, **params: Any) -> AsyncGenerator[Json, None]:
        """Every item of any list under the campaign, page after page."""
        while True:
            page = await self._read(path, params, "items")
            for item in page["items"]:
                yield item
            if page["next"] is None:
                return
            params["after"] = page["next"]

    async def me(self) -> Json:
        return await self._read("/me", {}, "seal")

    async def system(self) -> Json:
        """The campaign's rule system, with its commands."""
        if not self._system:
            name = (await self.get())["system"]
            listing = await self._line.ask(self._line.request("GET", "/v1/systems", {}))
            with well_formed():
                self._system.update({each["id"]: each for each in listing["items"]}[name])
        return self._system

    async def sheet(self, character: str, at: int | None = None) -> Sheet:
        return cast(
            Sheet, await self._read(f"/characters/{_segment(character)}", {"at": at}, "pools")
        )

    async def sheets(self, at: int | None = None) -> list[Sheet]:
        return [cast(Sheet, sheet) async for sheet in self.items("/characters", at=at)]

    async def entry(self, seq: int) -> Entry:
        """One entry, checked. A blind roll of ours is held to what we sent, once it is revealed."""
        await self._witness.meet()
        view = await self.get(f"/entries/{seq}", proof=True)
        with well_formed():
            entry = await self._witness.entry(view)
            expect("proof", "the entry asked for", seq, entry.seq)
            return entry_from(view, check_dice(entry))

    def entries(self, /, **filters: Any) -> AsyncGenerator[Entry, None]:
        """Entries, oldest first. Filters: `session`, `character`, `type`, `after`, `order`."""
        return self._listed("/entries", filters)

    def replay(self, session: int) -> AsyncGenerator[Entry, None]:
        """A session's entries. Each has the sheets that it changed in `json["sheets"]`."""
        return self._listed(f"/sessions/{session}/replay", {})

    async def follow(self, after: int | None = None) -> AsyncGenerator[Entry, None]:
        """Each entry after that one, or from now on, checked. It waits out any outage."""
        await self._witness.meet()
        start = (await self.get())["seq"] if after is None else after
        async with aclosing(follow(self._line, self._witness, self._stream, start)) as entries:
            async for entry in entries:
                yield entry

    async def audit(self, seq: int) -> Json:
        """The server's audit of an entry, after our own check, whose result is `checked`."""
        checked = (await self.entry(seq)).checked
        return await self.get(f"/entries/{seq}/audit") | {"checked": checked}

    def download(self, path: str, /, **params: Any) -> AsyncGenerator[bytes, None]:
        """A file, piece by piece: `/export`, `/rolls.csv`, or a transcript."""
        return self._line.download(self._request("GET", path, params=params))

    async def _take_up_invitation(self) -> str | None:
        """Trade it for a token, unless it is one already. Returns the receipt."""
        try:
            await self.me()
            return None
        except Refused as refusal:
            if refusal.status != 401:
                raise
        joined = await self._line.ask(self._request("POST", "/join"))
        with well_formed():
            self.token, self._headers = joined["token"], bearer(joined["token"])
            return str(joined["receipt"])

    async def _listed(self, path: str, params: Json) -> AsyncGenerator[Entry, None]:
        await self._witness.meet()
        async with aclosing(self.items(path, **params)) as views:
            async for view in views:
                with well_formed():
                    if "receipt" in view:
                        await self._witness.receipt(view["receipt"])
                    entry = entry_from(view)
                yield entry

    def _request(
        self, method: str, path: str, body: Json | None = None, params: Json | None = None
    ) -> httpx.Request:
        path = f"/v1/campaigns/{self.id}{path}"
        return self._line.request(method, path, self._headers, body, params)

    async def _read(self, path: str, params: Json, having: str | None) -> Json:
        return await self._line.ask(self._request("GET", path, params=params), having)

    def _stream(self, after: int) -> httpx.Request:
        request = self._request("GET", "/stream", params={"proof": True})
        request.headers["Last-Event-ID"] = str(after)
        return request

    async def _post_command(self, command: Json, key: str) -> Json:
        request = self._request("POST", "/commands", command, {"proof": True})
        request.headers["Idempotency-Key"] = key
        return await self._line.ask(request)

    async def _invite(self, path: str, body: Json | None = None) -> Json:
        invited = await self._write("POST", path, body)
        return invited | {"link": f"{self.url}/#/join/{self.id}/{invited['invitation']}"}

    async def _write(self, method: str, path: str, body: Json | None = None) -> Json:
        await self._witness.meet()
        request = self._request(method, path, body)
        request.headers["Idempotency-Key"] = fresh()
        reply = await self._line.ask(request)
        with well_formed():
            await self._witness.receipt(reply["receipt"], keep=True)
        return reply


def _segment(text: str) -> str:
    """Users' text as one step of a path, never `..`."""
    return quote(text, safe="").replace(".", "%2E") or "%20"
