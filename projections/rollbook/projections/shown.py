"""What there is to tell in an entry, once its bookkeeping is left out."""

from rollbook.campaign.entry import Entry, Event, Json
from rollbook.campaign.rewind.window import versions_in
from rollbook.campaign.roll import total_of
from rollbook.dice.sources import Die

_BOOKKEEPING = frozenset(
    (
        "roll_closed",
        "roll_changed",
        "replayed",
        "amended",
        "affected",
        "character_seen",
        "call_thrown",
    )
)


def shown_events(entry: Entry) -> list[Event]:
    events = [
        event
        for event in entry.events
        if event["type"] not in _BOOKKEEPING
        and event.get("section") != "derived"
        and not event.get("effect", "").startswith("_")
    ]
    if not entry.audience.is_public:
        # The parts put public consequences before the hidden dice that caused them.
        events.sort(
            key=lambda event: event["type"] not in ("rolled", "amount_rolled", "damage_dealt")
        )
    return events


def as_played(entry: Entry) -> tuple[list[Event], list[Die]]:
    """An entry's events and dice, or for a correction those of the command that it puts in."""
    if "command" in entry.command and (amended := next(entry.find("amended"), None)):
        version = versions_in(entry).get(amended["entry"])
        if version:
            return version.events, version.dice
    return entry.events, entry.dice


def final_roll(entry: Entry) -> Json | None:
    """The roll that the entry makes or regrades."""
    for event in reversed(as_played(entry)[0]):
        if event["type"] in ("rolled", "regraded"):
            roll: Json = {"total": 0} | event["after"]
            return roll
    return None


def standing_roll(entry: Entry) -> Json | None:
    """The same, and for a correction once the roll's own spends have been decided again."""
    roll = final_roll(entry)
    for event in entry.find("roll_changed"):
        if roll and event["after"] and event["entry"] == roll["seq"] != entry.seq:
            roll = {"total": 0} | event["after"]
    return roll


def grade_of(roll: Json) -> Json:
    against = total_of(roll["against_terms"]) if "against_terms" in roll else None
    grade = {"total": roll.get("total", 0), "against": against, "outcome": roll.get("outcome")}
    return grade | {name: roll[name] for name in ("margin", "capped") if name in roll}


def dropped_dice(events: list[Event]) -> set[int]:
    """The positions of the dice that did not count."""
    made = [event["after"] for event in events if event["type"] == "rolled"]
    amounts = [event for event in events if event["type"] == "amount_rolled"]
    return {position for each in made + amounts for position in each.get("dropped", ())}
