"""A roll as a worked sum: each die, each term with the entry that last set it, and the odds."""

from msgspec import convert

from rollbook.campaign.entry import Entry, Json
from rollbook.campaign.roll import Roll, Term, given, total_of
from rollbook.projections.chances import likelihood
from rollbook.projections.index import line_tag
from rollbook.projections.reader import Reader
from rollbook.projections.shown import as_played, dropped_dice, final_roll, grade_of


def worked_sum(reader: Reader, entry: Entry) -> Json:
    events, dice = as_played(entry)
    dropped = dropped_dice(events)
    worked: Json = {
        "dice": [
            {
                "role": die["role"],
                "sides": die["sides"],
                "face": die["face"],
                "kept": at not in dropped,
            }
            for at, die in enumerate(dice)
        ]
    }
    if (record := final_roll(entry)) is None:
        return worked
    roll = convert(record, Roll)
    terms = roll.terms
    if roll.faces:
        terms = [given("dice", roll.total - total_of(terms), "dice"), *terms]
    worked["roll"] = grade_of(record) | {
        "terms": [_sourced(reader, term, roll) for term in terms],
        "against_terms": [_sourced(reader, term, roll) for term in roll.against_terms],
        "edge": roll.facts.get("edge", 0),
    }
    if any(event["type"] == "rolled" for event in events):
        worked["likelihood"] = likelihood(reader.voice, roll)
    return worked


def _sourced(reader: Reader, term: Term, roll: Roll) -> Json:
    return {**term, "label": reader.voice.term(term), "set_by": _set_by(reader, term, roll.seq)}


def _set_by(reader: Reader, term: Term, seq: int) -> int | None:
    """The last entry that the viewer can see set this line of the sheet, or the roll's own."""
    if "character" not in term:
        return seq if term["kind"] in ("given", "modifier", "number") else None
    tags = line_tag(term["character"], term["kind"], term["name"]), f"sheet:{term['character']}"
    found = [entry.seq for tag in tags if (entry := reader.latest(tag, seq - 1))]
    return max(found, default=None)
