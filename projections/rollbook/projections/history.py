"""Each change to one character: which entry made it, who wrote that entry, and why."""

from collections.abc import Iterator

from rollbook.campaign.entry import Entry, Event, Json
from rollbook.campaign.fold import POOL_EVENTS
from rollbook.campaign.reasons import UNKNOWN_CHARACTER, unknown
from rollbook.names import stat_key
from rollbook.projections.index import line_tag
from rollbook.projections.paging import Page, listing
from rollbook.projections.reader import Reader
from rollbook.projections.shown import shown_events

_CHANGES = (*POOL_EVENTS, "character_updated", "condition_changed", "effect_changed")

# An entry can make several changes, so a place in the history is its seq and a position in it.
_PER_ENTRY = 10_000


def history(reader: Reader, character: str, pool: str | None, page: Page) -> Json:
    sheet = reader.campaign.characters.get(character)
    if sheet is None:
        raise UNKNOWN_CHARACTER(id=character)
    tag = f"character:{character}"
    if pool is not None:
        tag = line_tag(character, "pools", pool := stat_key(pool))
        if pool not in sheet.pools and not reader.latest(tag, reader.campaign.seq):
            raise unknown("pool", pool, sheet.pools)
    taken, more = page.take(_changes(reader, tag, character, pool, page))
    entries = list({entry.seq: entry for _, entry, _ in taken}.values())
    fates = {entry.seq: fate for entry, fate in zip(entries, reader.fates(entries), strict=True)}
    items = [
        {"entry": entry.seq, "at": entry.header["at"], "author": entry.author}
        | {"cause": entry.type or "sealed", "status": fates[entry.seq].status}
        | {"status_by": fates[entry.seq].status_by, "event": event["type"]}
        | {name: value for name, value in event.items() if name not in ("type", "follows")}
        for _, entry, event in taken
    ]
    return listing(items, taken[-1][0] if more else None)


def _changes(
    reader: Reader, tag: str, character: str, pool: str | None, page: Page
) -> Iterator[tuple[int, Entry, Event]]:
    first, last = page.bounds()
    seqs = max(1, first // _PER_ENTRY), None if last is None else last // _PER_ENTRY
    for entry in reader.find([tag], *seqs, page.descending, page.limit + 1):
        events = [
            event
            for event in shown_events(entry)
            if event["type"] in _CHANGES
            and event["character"] == character
            and pool in (None, event.get("pool"))
        ]
        places = list(enumerate(events, entry.seq * _PER_ENTRY))
        for place, event in reversed(places) if page.descending else places:
            if first <= place and (last is None or place <= last):
                yield place, entry, event
