"""Sessions, and one session played back with the sheets as each entry left them."""

from collections.abc import Iterator
from itertools import islice

from rollbook.campaign.entry import Entry, Json
from rollbook.campaign.fold import fold
from rollbook.projections.entries import show_entries
from rollbook.projections.paging import Page, listing
from rollbook.projections.reader import Reader
from rollbook.projections.sheets import sheets_of
from rollbook.refusal import Reason

UNKNOWN_SESSION = Reason(
    404,
    "unknown_session",
    "there is no session {number}: the campaign has had {count}",
    "il n’y a pas de séance {number} : la campagne en compte {count}",
)


def list_sessions(reader: Reader, page: Page) -> Json:
    first, last = page.bounds()
    count = reader.campaign.sessions
    numbers = range(first, min(count, count if last is None else last) + 1)
    taken, more = page.take(reversed(numbers) if page.descending else iter(numbers))
    return listing([session(reader, number) for number in taken], taken[-1] if more else None)


def session(reader: Reader, number: int) -> Json:
    if not 1 <= number <= reader.campaign.sessions:
        raise UNKNOWN_SESSION(number=number, count=reader.campaign.sessions)
    tag = f"session:{number}"
    start = next(reader.find([tag], at_a_time=1))
    last = reader.latest(tag, reader.campaign.seq) or start
    end = last if last.type == "end_session" else None
    titles = (entry.command_as_sent.get("title") for entry in (end, start) if entry)
    return {
        "number": number,
        "title": next(filter(None, titles), None),
        "started_at": start.header["at"],
        "ended_at": end and end.header["at"],
        "first_seq": start.seq,
        "last_seq": last.seq,
    }


def replay(reader: Reader, number: int, page: Page) -> Json:
    about = session(reader, number)
    entries, next = page.of_entries(reader, [f"session:{number}"])
    sheets = dict(_sheets_after(reader, entries))
    items = [view | {"sheets": sheets[view["seq"]]} for view in show_entries(reader, entries)]
    return listing(items, next) | {"session": about}


def _sheets_after(reader: Reader, entries: list[Entry]) -> Iterator[tuple[int, dict[str, Json]]]:
    if not entries:
        return
    seen = {entry.seq: entry for entry in entries}
    book, before = reader.whole_book, min(seen) - 1
    # The whole state is folded, since a part that the viewer cannot read may close their roll.
    campaign = book.state_at(before)
    for entry in book.entries(before, max(seen)):
        fold(campaign, entry)
        visible = campaign.as_seen_by(reader.viewer)
        yield entry.seq, sheets_of(changed_by(seen[entry.seq]), visible, reader.voice)


def changed_by(entry: Entry) -> set[str]:
    """The characters whose sheets, pending rolls included, the entry changed."""
    records = [event["after"] for event in entry.events if isinstance(event.get("after"), dict)]
    told = ("damage_dealt", "amount_rolled", "character_seen")
    events = [event for event in entry.events if event["type"] not in told]
    return {each["character"] for each in events + records if each.get("character")}


def session_pages(reader: Reader, number: int) -> Iterator[list[tuple[Entry, Json]]]:
    """A whole session, a page at a time, for its transcript."""
    entries = reader.find([f"session:{number}"])
    while page := list(islice(entries, 200)):
        yield list(zip(page, show_entries(reader, page), strict=True))
