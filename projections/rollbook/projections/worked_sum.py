"""A roll as a worked sum: each die, each term with the entry that last set it, and the odds."""

from itertools import takewhile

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
    is_made_here = any(event["type"] == "rolled" for event in events)
    origin = entry.seq if is_made_here else roll.seq
    spends = {} if is_made_here else _spends(reader, roll, entry.seq)
    terms = [
        _sourced(reader, term, roll, spends.get(at, origin)) for at, term in enumerate(roll.terms)
    ]
    if roll.faces:
        kept = given("dice", roll.total - total_of(roll.terms), "dice")
        terms.insert(0, _sourced(reader, kept, roll, origin))
    worked["roll"] = grade_of(record) | {
        "terms": terms,
        "against_terms": [_sourced(reader, term, roll, origin) for term in roll.against_terms],
        "edge": roll.facts.get("edge", 0),
    }
    if is_made_here:
        worked["likelihood"] = likelihood(reader.voice, roll)
    return worked


def _spends(reader: Reader, roll: Roll, upto: int) -> dict[int, int]:
    """For each position among a roll's terms, the last entry that changed what stands there."""
    changed_by: dict[int, int] = {}
    terms: list[Term] = []
    later = takewhile(lambda each: each.seq <= upto, reader.about(roll.seq))
    for entry in [reader.entry(roll.seq), *later]:
        if (record := final_roll(entry)) and record["seq"] == roll.seq:
            before, terms = terms, record.get("terms", [])
            changed_by |= {
                at: entry.seq for at, term in enumerate(terms) if before[at : at + 1] != [term]
            }
    return changed_by


def _sourced(reader: Reader, term: Term, roll: Roll, origin: int) -> Json:
    """A term that no sheet gave comes from `origin`, the entry that brought it."""
    set_by = _set_by(reader, term, roll.seq) if "character" in term else origin
    return {**term, "label": reader.voice.term(term), "set_by": set_by}


def _set_by(reader: Reader, term: Term, seq: int) -> int | None:
    """The last entry before the roll that the viewer can see set this line of the sheet."""
    tags = line_tag(term["character"], term["kind"], term["name"]), f"sheet:{term['character']}"
    found = [entry.seq for tag in tags if (entry := reader.latest(tag, seq - 1))]
    return max(found, default=None)
