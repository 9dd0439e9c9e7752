"""What waits for someone: called rolls for their throwers, hidden rolls for the GM."""

from collections.abc import Iterable, Iterator

from rollbook.campaign.entry import Entry, Json
from rollbook.campaign.reasons import GM_ONLY
from rollbook.language import Phrase
from rollbook.projections.entries import show_entries
from rollbook.projections.paging import Page, listing
from rollbook.projections.reader import Reader


def list_calls(reader: Reader, page: Page, status: str | None) -> Json:
    entries = reader.find(["type:call"], *page.bounds(), page.descending)
    if status == "open":
        entries = map(reader.entry, _within(page, reader.campaign.calls))
    calls = (_call(reader, entry) for entry in entries)
    items, more = page.take(call for call in calls if status in (None, call["status"]))
    return listing(items, items[-1]["seq"] if more else None)


def _call(reader: Reader, entry: Entry) -> Json:
    # A throw may be sealed from the viewer. That the call was thrown is not.
    throws = (
        each.seq for each in reader.whole_book.about(entry.seq) if any(each.find("call_thrown"))
    )
    waiting = reader.campaign.calls.get(entry.seq)
    thrown_in = None if waiting else next(throws, None)
    made: Json = next((event["after"] for event in entry.find("called")), {})
    command = waiting.command if waiting else entry.command.get("command", {})
    return {
        "seq": entry.seq,
        "status": "open" if waiting else "thrown" if thrown_in else "cancelled",
        "command": command,
        "character": waiting.character if waiting else made.get("character"),
        "thrower": waiting.thrower if waiting else made.get("thrower"),
        "thrown_in": thrown_in,
        "text": reader.voice.command(command, names=reader.campaign.names | entry.cast),
    }


def list_waiting(reader: Reader, page: Page) -> Json:
    """Hidden rolls whose consequences or damage wait for `reveal` or `resolve`."""
    if not reader.viewer.is_gm:
        raise GM_ONLY(what=Phrase("the list of what waits", "la liste de ce qui attend"))
    rolls = reader.campaign.rolls.values()
    seqs = (roll.seq for roll in rolls if roll.is_waiting and not roll.audience.is_public)
    taken, more = page.take(_within(page, seqs))
    entries = list(reader.whole_book.pick(iter(taken)))
    return listing(show_entries(reader, entries), taken[-1] if more else None)


def _within(page: Page, seqs: Iterable[int]) -> Iterator[int]:
    first, last = page.bounds()
    inside = (seq for seq in seqs if first <= seq and (last is None or seq <= last))
    return iter(sorted(inside, reverse=page.descending))
