"""Stored types have explicit names and versions, never class paths."""

import zlib
from typing import Any

import msgspec
from eventsourcing.persistence import Mapper, StoredEvent

from rollbook.campaign.entry import FORMAT, Entry
from rollbook.campaign.state import Campaign
from rollbook.proofs.hashes import header_hash
from rollbook.refusal import Reason

ENTRY_TOPIC = f"rollbook.entry.v{FORMAT}"
SNAPSHOT_TOPIC = "rollbook.snapshot.v1"

NEWER_FORMAT = Reason(
    409,
    "newer_format",
    "entry {seq} is stored as {topic}, which this release cannot read: upgrade Rollbook",
    "l’entrée {seq} est au format {topic}, que cette version ne lit pas : mettez Rollbook à jour",
)
DAMAGED = Reason(
    409,
    "damaged_ledger",
    "entry {seq} is damaged or missing in the database: restore a backup",
    "l’entrée {seq} est abîmée ou absente de la base : restaurez une sauvegarde",
)


class EntryMapper(Mapper[str]):
    """An entry is stored as the very bytes that an export holds."""

    def __init__(self) -> None:
        pass

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        entry: Entry = domain_event
        return StoredEvent(entry.header["campaign"], entry.seq, ENTRY_TOPIC, entry.to_bytes())

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return read_entry(stored_event.originator_version, stored_event.topic, stored_event.state)


def read_entry(seq: int, topic: str, data: bytes) -> Entry:
    if topic != ENTRY_TOPIC:
        raise NEWER_FORMAT(seq=seq, topic=topic)
    try:
        entry = Entry.from_bytes(data)
    except (msgspec.DecodeError, LookupError, TypeError, AttributeError):
        raise DAMAGED(seq=seq) from None
    if entry.seq != seq:
        raise DAMAGED(seq=seq)
    return entry


def stored_hash(data: bytes) -> str:
    """The hash of a stored entry, without parsing it."""
    return header_hash(data[len(b'{"header":') : data.find(b'},"parts":') + 1])


def stored_snapshot(campaign: Campaign) -> StoredEvent:
    state = zlib.compress(msgspec.json.encode(campaign), level=1)
    return StoredEvent(campaign.id, campaign.seq, SNAPSHOT_TOPIC, state)


def read_snapshot(stored: StoredEvent) -> Campaign | None:
    """None if it cannot be used: a snapshot only saves time, so the entries can stand in."""
    if stored.topic != SNAPSHOT_TOPIC:
        return None
    try:
        campaign = msgspec.json.decode(zlib.decompress(stored.state), type=Campaign)
    except (zlib.error, msgspec.DecodeError):
        return None
    is_in_place = (campaign.id, campaign.seq) == (stored.originator_id, stored.originator_version)
    return campaign if is_in_place else None
