"""Disputes, and the file of one: the audit, what was said, the ruling, and what to look at."""

from collections.abc import Iterator
from itertools import islice

from rollbook.campaign.entry import Entry, Json
from rollbook.language import Phrase
from rollbook.names import stat_key
from rollbook.projections.audit import audit
from rollbook.projections.entries import show_entries
from rollbook.projections.paging import Page, listing
from rollbook.projections.reader import Reader
from rollbook.refusal import Reason

NEARBY = 10  # entries before and after the contested one
MOST_STATEMENTS = 500

UNKNOWN_DISPUTE = Reason(
    404, "unknown_dispute", "there is no dispute {seq}", "il n’y a pas de litige {seq}"
)

_POINTERS = {
    "tried_before": Phrase(
        "The same roll was tried shortly before, in #{seq}.",
        "Le même jet a été tenté peu avant, au n° {seq}.",
    ),
    "tried_after": Phrase(
        "The same roll was tried again shortly after, in #{seq}.",
        "Le même jet a été retenté peu après, au n° {seq}.",
    ),
    "sheet_edited": Phrase(
        "A sheet that it uses was edited just before, in #{seq}.",
        "Une fiche qu’elle utilise a été modifiée juste avant, au n° {seq}.",
    ),
    "options_changed": Phrase(
        "The options were changed just before, in #{seq}.",
        "Les options ont été modifiées juste avant, au n° {seq}.",
    ),
    "modifier": Phrase(
        "Its author declared a modifier of {modifier:+}.",
        "Son auteur a déclaré un modificateur de {modifier:+}.",
    ),
    "advantage": Phrase("Its author declared advantage.", "Son auteur a déclaré un avantage."),
    "disadvantage": Phrase(
        "Its author declared disadvantage.", "Son auteur a déclaré un désavantage."
    ),
    "physical_dice": Phrase(
        "Its dice were physical and typed in, so nothing proves them.",
        "Ses dés étaient physiques et ont été saisis : rien ne les prouve.",
    ),
}
_EDITS = ("update_character", "gain", "set_condition")


def list_disputes(reader: Reader, page: Page, status: str | None) -> Json:
    contests = reader.find(["type:contest"], *page.bounds(), page.descending)
    disputes = (_summary(contest, _closing(reader, contest)) for contest in contests)
    items, more = page.take(each for each in disputes if status in (None, each["status"]))
    return listing(items, items[-1]["seq"] if more else None)


def _closing(reader: Reader, contest: Entry) -> Entry | None:
    for later in reader.about(contest.command["entry"]):
        if any(event["dispute"] == contest.seq for event in later.find("dispute_closed")):
            return later
    return None


def _summary(contest: Entry, closing: Entry | None) -> Json:
    return {
        "seq": contest.seq,
        "entry": contest.command["entry"],
        "by": contest.author,
        "reason": contest.command_as_sent["reason"],
        "status": next(closing.find("dispute_closed"))["verdict"] if closing else "open",
        "closed_by": closing and closing.seq,
    }


def dispute_file(reader: Reader, seq: int) -> Json:
    if not 1 <= seq <= reader.campaign.seq or (contest := reader.entry(seq)).type != "contest":
        raise UNKNOWN_DISPUTE(seq=seq)
    entry, closing = reader.entry(contest.command["entry"]), _closing(reader, contest)
    notes = (
        each for about in (entry.seq, seq) for each in reader.about(about) if each.type == "note"
    )
    statements = sorted(islice(notes, MOST_STATEMENTS), key=lambda note: note.seq)
    ruling = show_entries(reader, [closing])[0] if closing else None
    return _summary(contest, closing) | {
        "contest": show_entries(reader, [contest])[0],
        "audit": audit(reader, entry.seq),
        "pointers": pointers(reader, entry),
        "statements": show_entries(reader, statements),
        "ruling": ruling,
    }


def pointers(reader: Reader, entry: Entry) -> list[Json]:
    """What a GM would look for. None of it is an accusation."""
    return [
        {"type": type, "entry": seq, "text": reader.voice.say(_POINTERS[type], seq=seq, **values)}
        for type, seq, values in _found(reader, entry)
    ]


def _found(reader: Reader, entry: Entry) -> Iterator[tuple[str, int, Json]]:
    attempt, command = _attempt(entry), entry.command
    for near in reader.entries(max(0, entry.seq - NEARBY - 1), entry.seq + NEARBY):
        is_before = near.seq < entry.seq
        if attempt and near.seq != entry.seq and _attempt(near) == attempt:
            yield "tried_before" if is_before else "tried_after", near.seq, {}
        elif is_before and near.type in _EDITS and near.command["character"] in entry.cast:
            yield "sheet_edited", near.seq, {}
        elif is_before and near.type == "set_options":
            yield "options_changed", near.seq, {}
    if command.get("modifier"):
        yield "modifier", entry.seq, {"modifier": command["modifier"]}
    yield from (
        (edge, entry.seq, {}) for edge in ("advantage", "disadvantage") if command.get(edge)
    )
    if (entry.body or {}).get("source") == "physical":
        yield "physical_dice", entry.seq, {}


def _attempt(entry: Entry) -> object:
    """Who tried what, whatever the modifiers and spends. None if the entry makes no roll."""
    command = next((event["command"] for event in entry.find("thrown")), entry.command)
    for event in entry.find("rolled"):
        roll, stats = event["after"], command.get("stats") or [command.get("stat") or ""]
        what = roll.get("facts", {}).get("formula") or {stat_key(name) for name in stats}
        return roll["kind"], roll.get("character") or entry.author, roll.get("target"), what
    return None
