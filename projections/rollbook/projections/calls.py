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
        waiting = map(reader.entry, _within(page, reader.whole_book.campaign.calls))
        entries = (entry for entry in waiting if entry.body)
    calls = (_call(reader, entry) for entry in entries)
    items, more = page.take(call for call in calls if status in (None, call["status"]))
    return listing(items, items[-1]["seq"] if more else None)


def _call(reader: Reader, entry: Entry) -> Json:
    # A correction may change its terms, or take it out of the reader's sight.
    said = [
        event
        for each in (entry, *reader.about(entry.seq))
        for event in each.find("called", "call_cancelled")
        if event["entry"] == entry.seq
    ]
    terms: list[Json] = [event["after"] for event in said if event["type"] == "called"]
    made = terms[-1] if terms else {}
    stands = bool(said) and said[-1]["type"] == "called"
    # A throw may be sealed from whoever reads the call. That the call was thrown is not.
    book = reader.whole_book
    is_open = stands and entry.seq in book.campaign.calls
    throws = (each.seq for each in book.about(entry.seq) if any(each.find("call_thrown")))
    thrown_in = next(throws, None) if stands and not is_open else None
    command, as_first_sent = made.get("command", {}), entry.command.get("command")
    if command == as_first_sent:
        command = entry.command_as_sent["command"]  # the state holds no free text
    names = reader.campaign.names | entry.cast
    return {
        "seq": entry.seq,
        "status": "open" if is_open else "thrown" if thrown_in else "cancelled",
        "command": command,
        "character": made.get("character"),
        "thrower": made.get("thrower"),
        "thrown_in": thrown_in,
        "text": reader.voice.called(command, names) if command else "",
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
