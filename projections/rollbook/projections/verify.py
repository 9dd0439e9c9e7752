"""Check a whole ledger, entry by entry, with nothing but its export and the rules."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from rollbook.campaign.entry import GAME_PARTS, PARTS, Entry, Json
from rollbook.campaign.fold import POOL_EVENTS, apply, fold_envelope
from rollbook.campaign.rules import Shelf
from rollbook.campaign.state import Campaign
from rollbook.language import Phrase
from rollbook.projections import checks
from rollbook.projections.book import Archive, Book
from rollbook.projections.checks import Flaw
from rollbook.projections.index import Checkpoint, Postings, citing_tags, post
from rollbook.proofs.hashes import NO_HASH
from rollbook.proofs.receipts import Receipt

# The commands that make these never read anything hidden, so a sealed entry has no use for them.
_ALWAYS_CHECKABLE = (
    "campaign_created",
    "key_changed",
    "member_joined",
    "member_left",
    "token_replaced",
    "resealed",
    "session_started",
    "session_ended",
)
_CITING = ("roll", "call", "entry")
_UNCHECKED_EVENT = Phrase("an event that cannot be checked", "un événement invérifiable")
_BEFORE = Phrase("{pool} of {character} before it", "{pool} de {character} avant l’entrée")


class Unsound(Exception):
    """A check failed. The message names the entry, with what was expected and what is there."""


@dataclass
class Tally:
    entries: int = 0
    rules_checked: int = 0
    rules_sealed: int = 0
    parts_sealed: int = 0
    dice: Counter[str] = field(default_factory=Counter)  # entries, by the source of their dice
    keys: list[tuple[int, str]] = field(default_factory=list)  # each with the entry that set it


class Verifier:
    """Give it each entry in turn, then the export's receipt. Its memory does not grow with them."""

    def __init__(self, shelf: Shelf, archive: Archive, receipts: Iterable[Receipt] = ()) -> None:
        self.tally = Tally()
        self.campaign = Campaign("")
        self._shelf = shelf
        self._archive = archive  # the caller adds each checked entry and checkpoint to it
        self._postings: Postings = {}
        self._hash = NO_HASH
        self._partial = False
        self._receipts = list(receipts)
        self._hashes = {receipt.seq: "" for receipt in self._receipts}

    def add(self, entry: Entry) -> Checkpoint | None:
        seq = self.campaign.seq + 1
        if seq == 1:
            self.campaign.id = entry.header["campaign"]
        try:
            self.campaign = self._check(entry, seq)
            checkpoint = post(self._postings, entry, self.campaign, citing_tags)
        except Flaw as flaw:
            raise Unsound(f"entry {seq} fails the {flaw.check} check: {flaw}") from None
        except checks.MALFORMED as error:
            raise Unsound(f"entry {seq} is malformed ({type(error).__name__}: {error})") from None
        self._hash = entry.hash
        if seq in self._hashes:
            self._hashes[seq] = entry.hash
        if not self.tally.keys or self.tally.keys[-1][1] != self.campaign.public_key:
            self.tally.keys.append((seq, self.campaign.public_key))
        return checkpoint

    def _check(self, entry: Entry, seq: int) -> Campaign:
        before, tally = self.campaign, self.tally
        checks.check_chain(entry, before.id, seq, self._hash)
        checks.check_author(entry, before)
        checks.check_tokens(entry)
        checks.check_seals(entry, before)
        tally.dice[checks.check_dice(entry)] += 1
        tally.entries += 1
        if len(entry.parts) < len(PARTS):
            tally.parts_sealed += len(PARTS) - len(entry.parts)
            self._partial = self._partial or any(name not in entry.parts for name in GAME_PARTS)
        if entry.body is not None:
            book = Book(self._archive, before, self._postings)
            book.partial = self._partial
            again = checks.decide_again(entry, before, self._shelf, book)
            is_sealed = self._partial and (
                again.peeked or (again.flaw and _cites_the_sealed(entry.command, book))
            )
            if not is_sealed:
                if again.flaw:
                    raise again.flaw
                tally.rules_checked += 1
                fold_envelope(again.after, entry)
                return again.after
        elif "secret" in entry.parts:
            raise KeyError("command")
        tally.rules_sealed += 1
        return _taken_on_trust(entry, before)

    def close(self, closing: Receipt) -> None:
        """The export's own receipt signs its last entry, and so the whole chain."""
        campaign, head = self.campaign, (self.campaign.id, self.campaign.seq, self._hash)
        if closing[:3] != head:
            raise Unsound(
                f"the export ends at entry {campaign.seq}, with hash {self._hash}, but its receipt "
                f"is for entry {closing.seq} of {closing.campaign}, with hash {closing.header_hash}"
            )
        if not closing.is_signed_by(campaign.public_key):
            raise Unsound(f"the export's receipt is not signed by its key, {campaign.public_key}")

    def compare(self, pinned_key: str | None) -> None:
        """Hold the closed ledger against what the member kept: their key and their receipts."""
        campaign = self.campaign
        if pinned_key is not None and pinned_key != campaign.public_key:
            # Anyone can append an import to a true ledger, so an earlier key vouches for nothing.
            since = self.tally.keys[-1][0]
            raise Unsound(
                f"entry {since} sets another signing key than the pinned one: "
                f"expected {pinned_key}, found {campaign.public_key}"
            )
        for receipt in sorted(self._receipts, key=lambda receipt: receipt.seq):
            self._check_receipt(receipt)

    def _check_receipt(self, receipt: Receipt) -> None:
        seq, campaign = receipt.seq, self.campaign
        if receipt.campaign != campaign.id:
            raise Unsound(
                f"your receipt for entry {seq} is of another campaign: "
                f"expected {receipt.campaign}, found {campaign.id}"
            )
        if not any(receipt.is_signed_by(key) for _, key in self.tally.keys):
            raise Unsound(
                f"your receipt for entry {seq} is not signed by any key of this ledger: "
                "one of the two is forged, unless the receipt follows a later import"
            )
        if seq > campaign.seq:
            raise Unsound(
                f"your receipt is for entry {seq}, but the export ends at entry {campaign.seq}: "
                "it is older than the receipt, so ask for a new one"
            )
        if receipt.header_hash != self._hashes[seq]:
            raise Unsound(
                f"entry {seq}, or one before it, was rewritten since your receipt was signed: "
                f"expected hash {receipt.header_hash}, found {self._hashes[seq]}"
            )


def _cites_the_sealed(command: Json, book: Book) -> bool:
    """Whether it cites a public entry that has a hidden side."""
    cited = (each.get(name) for each in (command, command.get("command") or {}) for name in _CITING)
    for seq in cited:
        if not isinstance(seq, int) or not 1 <= seq <= book.campaign.seq:
            continue
        # A sealed correction puts a hidden roll or call in its place, under the same seq.
        if any(later.body is None and any(later.find("struck")) for later in book.about(seq)):
            return True
        # What it did to a hidden sheet stays sealed once that character is shown.
        sheets, cast = book.state_at(seq).characters, next(book.entries(seq - 1, seq)).cast
        id = command.get("character")
        if id in cast and (id not in sheets or sheets[id].hidden):
            return True
    return False


def _taken_on_trust(entry: Entry, before: Campaign) -> Campaign:
    """The rules cannot be run, but what the entry says of a visible pool must still follow on."""
    after = before.fork()
    for event in entry.events:
        if event["type"] in _ALWAYS_CHECKABLE:
            raise Flaw("rules", _UNCHECKED_EVENT, None, event["type"])
        if event["type"] in POOL_EVENTS:
            sheet = after.characters[event["character"]]
            value = sheet.pools[event["pool"]].value
            if value != event["before"] and not sheet.hidden:
                what = _BEFORE.fill(pool=event["pool"], character=sheet.id)
                raise Flaw("rules", what, value, event["before"])
        apply(after, event)
    fold_envelope(after, entry)
    return after
