"""Commands tried and not recorded: what-if, odds, and the spends that a roll allows now.

They run on the caller's own view, with no secret to draw from, so they can give nothing away.
"""

from fractions import Fraction

from rollbook.campaign.command import Command, DiceCommand, RollCommand
from rollbook.campaign.decide import decide
from rollbook.campaign.entry import FREE_TEXT, TEXT_LEFT_OUT, Entry, Json
from rollbook.campaign.memory import Fate, Memory
from rollbook.campaign.reasons import INVALID
from rollbook.campaign.roll import Roll
from rollbook.campaign.rolling import Weighed
from rollbook.campaign.state import Member
from rollbook.campaign.table import Table
from rollbook.dice.sources import Dice, OtherDiceNeeded, PhysicalDice, RecordedDice
from rollbook.language import Phrase
from rollbook.projections.chances import by_outcome, chances
from rollbook.projections.entries import show_entry
from rollbook.projections.reader import Reader
from rollbook.projections.sheets import sheets_of
from rollbook.projections.shown import final_roll, grade_of
from rollbook.refusal import Refusal

MOST_ROLLS_WITH_OFFERS = 50

_NEEDS_DICE = Phrase(
    "This correction needs new dice, so its result cannot be known beforehand. "
    "Give faces to try some.",
    "Cette correction demande de nouveaux dés : son résultat ne peut pas être connu d’avance. "
    "Donnez des faces pour faire un essai.",
)
_NOT_A_ROLL = Phrase(
    "must be a check, an attack or a formula", "doit être un test, une attaque ou une formule"
)


def _table(reader: Reader, member: Member, dice: Dice) -> Table:
    return Table(reader.campaign, reader.rules, member, dice, Memory(reader, reader.campaign.seq))


def _as_entry(table: Table, command: Json) -> Entry:
    header = {"seq": table.seq, "at": None, "author": table.author.id, "via": None}
    return Entry(header, table.parts(command))


def what_if(reader: Reader, member: Member, seq: int, asked: Json) -> Json:
    """What retracting the entry, or with a `command` correcting it, would change."""
    reader.readable_entry(seq)
    asked = {name: value for name, value in asked.items() if value is not None}
    type = "correct" if "command" in asked else "retract"
    sent = asked | {"type": type, "entry": seq, "reason": TEXT_LEFT_OUT}
    command = reader.rules.parse(sent)
    faces = command.physical_faces if isinstance(command, DiceCommand) else None
    table = _table(reader, member, RecordedDice() if faces is None else PhysicalDice(faces))
    table.is_gm = True  # anyone may ask what a GM's ruling would do
    preview: Json = {"entry": seq, "needs_dice": False, "partial": reader.partial}
    preview |= {"sheets": {}, "before": {}, "affected": []}
    try:
        table.play(command)
        table.dice.finish()
    except OtherDiceNeeded:
        return preview | {"needs_dice": True, "text": reader.voice.say(_NEEDS_DICE)}
    now, then = reader.campaign, table.campaign.as_seen_by(reader.viewer)
    entry = _as_entry(table, sent).as_seen_by(reader.viewer)
    everyone = now.characters.keys() | then.characters.keys()
    before, after = (sheets_of(everyone, state, reader.voice) for state in (now, then))
    differing = [id for id in sorted(everyone) if before.get(id) != after.get(id)]
    view = show_entry(entry, reader.voice, Fate())
    preview |= {name: view[name] for name in ("affected", "events", "roll", "text") if name in view}
    return preview | {
        "sheets": {id: after.get(id) for id in differing},
        "before": {id: before.get(id) for id in differing},
    }


def odds(reader: Reader, member: Member, sent: Json) -> Json:
    roll = _terms_of(reader, member, reader.rules.parse(sent))
    found = chances(reader.rules, roll)
    outcomes = by_outcome(found)
    totals: dict[int, Fraction] = {}
    for (total, _), chance in found.results.items():
        totals[total] = totals.get(total, Fraction()) + chance
    return {
        "outcomes": {outcome: float(chance) for outcome, chance in outcomes.items()},
        "exact": found.exact,
        "against": roll.against,
        "mean": sum(total * float(chance) for total, chance in totals.items()),
        "totals": [{"total": total, "chance": float(totals[total])} for total in sorted(totals)],
    }


def _terms_of(reader: Reader, member: Member, command: Command) -> Roll:
    table = _table(reader, member, RecordedDice())
    table.is_gm = table.weighing = True
    if isinstance(command, RollCommand) or command.type == "throw":
        try:
            table.play(command)
        except Weighed as weighed:
            return weighed.roll
        except OtherDiceNeeded:
            pass
    raise INVALID(field="type", problem=_NOT_A_ROLL)


def offers(reader: Reader, member: Member, seq: int | None) -> list[Json]:
    """What this member could send now about one roll, or about each that is open or waiting."""
    if seq is None:
        rolls = [reader.campaign.rolls[each] for each in sorted(reader.campaign.rolls)]
    else:
        reader.readable_entry(seq)
        roll = reader.campaign.rolls.get(seq) or Memory(reader, reader.campaign.seq).roll(seq)
        rolls = [roll] if roll else []
    found: list[Json] = []
    for roll in rolls[-MOST_ROLLS_WITH_OFFERS:]:
        kind = reader.rules.kinds.get(roll.kind)
        commands = kind.offers(roll) if kind and issubclass(kind, RollCommand) else []
        if roll.is_waiting:
            commands = [*commands, {"type": "resolve", "roll": roll.seq}]
        tried = filter(None, (_offer(reader, member, roll, command) for command in commands))
        found += {_effect_of(offer): offer for offer in tried}.values()
    return found


def _offer(reader: Reader, member: Member, roll: Roll, sent: Json) -> Json | None:
    table = _table(reader, member, RecordedDice())
    draws_dice = False
    try:
        decide(table, reader.rules.parse(sent))
    except OtherDiceNeeded:
        draws_dice = True
    except Refusal as refusal:
        # Damage lands on a sheet that the player cannot see, but they may still roll it.
        unseen = refusal.values["id"] if refusal.code == "unknown_character" else roll.character
        draws_dice = unseen != roll.character and unseen == roll.target
        if not draws_dice:
            return None
    entry = _as_entry(table, sent)
    regraded = final_roll(entry)
    return {
        "roll": roll.seq,
        "command": sent,
        "label": reader.voice.say(reader.rules.commands[sent["type"]].label),
        "cost": {e["pool"]: e["before"] - e["after"] for e in entry.find("points_spent")},
        "result": regraded and grade_of(regraded),
        "draws_dice": draws_dice,
        "needs_text": [name for name in FREE_TEXT if name in sent],
    }


def _effect_of(offer: Json) -> str:
    """Two ways to ask for the same spend make one offer."""
    return str([offer["label"], offer["cost"], offer["result"]] if offer["result"] else offer)
