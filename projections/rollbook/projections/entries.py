"""An entry as the API shows it."""

from collections.abc import Sequence

from rollbook.campaign.entry import Entry, Event, Json
from rollbook.campaign.memory import Fate
from rollbook.language import Phrase
from rollbook.projections.paging import Page, listing
from rollbook.projections.reader import Reader
from rollbook.projections.shown import (
    as_played,
    dropped_dice,
    grade_of,
    shown_events,
    standing_roll,
)
from rollbook.projections.voice import Voice

_WHY_AFFECTED = {
    "refused": Phrase("would now be refused ({code})", "serait désormais refusée ({code})"),
    "dice": Phrase("would now need other dice", "demanderait désormais d’autres dés"),
    "outcome": Phrase(
        "was {before} and would now be {after}", "donnait : {before} ; donnerait : {after}"
    ),
}
_KEPT = Phrase("{why}; it stands as played", "{why} ; elle reste telle que jouée")
_DROPPED = Phrase("{why}; it is dropped", "{why} ; elle est abandonnée")


def list_entries(
    reader: Reader, page: Page, session: int | None, character: str | None, type: str | None
) -> Json:
    filters = {"character": character, "type": type, "session": session}
    tags = [f"{name}:{value}" for name, value in filters.items() if value is not None]
    entries, next = page.of_entries(reader, tags)
    return listing(show_entries(reader, entries), next)


def show_entries(reader: Reader, entries: Sequence[Entry]) -> list[Json]:
    views = []
    for entry, fate in zip(entries, reader.fates(entries), strict=True):
        view = show_entry(entry, reader.voice, fate)
        if entry.body:
            view["receipt"] = reader.sign(entry)
        views.append(view)
    return views


def show_entry(entry: Entry, voice: Voice, fate: Fate) -> Json:
    header, body, public = entry.header, entry.body, entry.parts["public"]
    view: Json = {"seq": entry.seq, "at": header["at"], "author": header["author"]}
    if header["via"]:
        view["via"] = header["via"]
    events = [show_event(event) for event in shown_events(entry)]
    if body is None:
        return view | {"sealed": True, "events": events}

    played, dice = as_played(entry)
    view |= {
        "session": public["session"],
        "minute": public["minute"],
        "command": entry.command_as_sent,
        "visibility": entry.audience.visibility,
        "status": fate.status,
        "dice": [{"role": d["role"], "sides": d["sides"], "face": d["face"]} for d in dice],
        "dice_source": body.get("source"),
        "events": events,
        "cast": entry.cast,
        "text": voice.entry(entry),
    }
    if dropped := dropped_dice(played):
        view["dropped"] = sorted(dropped)
    if roll := standing_roll(entry):
        view["roll"] = grade_of(roll)
    elif len(amounts := [event for event in played if event["type"] == "amount_rolled"]) == 1:
        view["roll"] = grade_of(amounts[0])
    if entry.type in ("ruling", "retract", "correct"):
        view["affected"] = [show_affected(event, voice) for event in entry.find("affected")]
    if fate.status_by:
        view["status_by"] = fate.status_by
    if fate.revealed_by:
        view["revealed_by"] = fate.revealed_by
    return view


def proof_of(entry: Entry) -> Json:
    """The entry as an export holds it."""
    return {"header": entry.header, "parts": entry.parts}


def show_event(event: Event) -> Event:
    type = event["type"]
    if type in ("rolled", "regraded", "resolved"):
        roll = event["after"]
        who = {name: roll[name] for name in ("character", "target") if name in roll}
        kept = {name: event[name] for name in ("type", "entry", "before") if name in event}
        return kept | who | {"after": grade_of(roll)}
    if type in ("character_created", "character_shown"):
        return {"type": type, "character": event["character"]}
    return event


def show_affected(event: Event, voice: Voice) -> Json:
    outcomes = {name: voice.word(event.get(name) or "roll") for name in ("before", "after")}
    why = voice.say(_WHY_AFFECTED[event["cause"]], code=event.get("code"), **outcomes)
    reason = voice.say(_DROPPED if event.get("dropped") else _KEPT, why=why)
    return {"seq": event["seq"], "reason": reason}
