"""An entry as a few sentences: what was asked, what the dice said, and what changed."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from rollbook.campaign.entry import FREE_TEXT, TEXT_LEFT_OUT, Entry, Event
from rollbook.campaign.fold import COMBAT_EVENTS, POOL_EVENTS
from rollbook.language import Phrase
from rollbook.projections.blanks import NOTHING, fill, shortened, subject_of
from rollbook.projections.shown import shown_events, standing_roll

if TYPE_CHECKING:
    from rollbook.projections.voice import Voice

_MOST_CLAUSES = 40

_SEALED = Phrase("{author} writes a sealed entry", "{author} inscrit une entrée scellée")
_CAPPED = Phrase("The dice stopped at their limit", "Les dés se sont arrêtés à leur limite")
_HELD = Phrase("Its effects wait for the GM", "Ses effets attendent le MJ")
_INSTEAD = Phrase("Instead: {command}", "À la place : {command}")
_AFFECTED = Phrase("Later entries affected: {seqs}", "Entrées suivantes touchées : {seqs}")
_MORE = Phrase("Other changes: {count}", "Autres changements : {count}")
_GAINED = Phrase("now {condition}", "désormais {condition}")
_LOST = Phrase("no longer {condition}", "n’est plus {condition}")
_OWED = Phrase("{condition} {before} → {after}", "{condition} {before} → {after}")
_ORDER = Phrase("order: {order}", "ordre : {order}")
_EVENTS = {
    "amount_rolled": Phrase("{role} {formula} = {total}", "{role} {formula} = {total}"),
    "damage_dealt": Phrase("{damage} damage to {character}", "{damage} de dégâts pour {character}"),
    "armour_applied": Phrase("armour {armour}", "armure {armour}"),
    "character_removed": Phrase("{character} leaves the story", "{character} quitte l’histoire"),
    "character_hidden": Phrase("the sheet is now hidden", "la fiche est désormais cachée"),
    "character_shown": Phrase("{character} is now in view", "la fiche de {character} est visible"),
    "combat_started": _ORDER,
    "combat_changed": _ORDER,
    "turn_passed": Phrase("round {round}, {turn} to act", "round {round}, au tour de {turn}"),
}
_NAMES_ITS_CHARACTER = ("damage_dealt", "character_shown", "character_removed")


def narrate(voice: Voice, entry: Entry) -> str:
    command = entry.command_as_sent
    texts = [
        voice.quote(command[name])
        for name in FREE_TEXT
        if name != "member_name" and command.get(name) not in (None, "", TEXT_LEFT_OUT)
    ]
    if entry.type == "note":
        return voice.colon(voice.command(command, entry), " ".join(texts) or TEXT_LEFT_OUT)
    sentences = _what_was_done(voice, entry) + _what_changed(voice, entry)
    if affected := [str(event["seq"]) for event in entry.find("affected")]:
        sentences.append(voice.say(_AFFECTED, seqs=shortened(affected)))
    return " ".join([f"{sentence}." for sentence in sentences] + texts)


def _what_was_done(voice: Voice, entry: Entry) -> list[str]:
    command = entry.command_as_sent
    if entry.body is None:
        sentences = [voice.say(_SEALED, author=voice.member(entry.author))]
    else:
        sentences = [voice.command(command, entry)]
        if entry.type in ("ruling", "correct") and command.get("command"):
            sentences.append(voice.say(_INSTEAD, command=voice.command(command["command"], entry)))
    if roll := standing_roll(entry):
        sentences[-1] = voice.colon(sentences[-1], voice.grade(roll))
        if roll.get("capped"):
            sentences.append(voice.say(_CAPPED))
        if roll.get("held"):
            sentences.append(voice.say(_HELD))
    return sentences


def _what_changed(voice: Voice, entry: Entry) -> list[str]:
    """One sentence for each run of events on the same character."""
    names, subject, events = entry.cast, subject_of(entry), _netted(shown_events(entry))
    clauses = [
        (None if event["type"] in _NAMES_ITS_CHARACTER else event.get("character"), clause)
        for event in events
        if (clause := _clause(voice, event, names))
    ]
    sentences = []
    for who, run in groupby(clauses[:_MOST_CLAUSES], key=lambda clause: clause[0]):
        text = ", ".join(clause for _, clause in run)
        if who is not None and (who != subject or len(names) > 1):
            sentences.append(voice.colon(names.get(who, who), text))
        else:
            sentences.append(text[:1].upper() + text[1:])
    if len(clauses) > _MOST_CLAUSES:
        sentences.append(voice.say(_MORE, count=len(clauses) - _MOST_CLAUSES))
    if any(event.get("capped") for event in events):
        sentences.append(voice.say(_CAPPED))
    return sentences


def _netted(events: list[Event]) -> list[Event]:
    """A pool that the rules move, then adjust, is told once, from where it was to where it is."""
    netted: list[Event] = []
    places: dict[tuple[str, str], int] = {}
    for event in events:
        if event["type"] in POOL_EVENTS:
            pool = event["character"], event["pool"]
            first = netted[places[pool]] if pool in places else None
            if first and "pool_adjusted" in (first["type"], event["type"]):
                netted[places[pool]] = first | {"after": event["after"]}
                continue
            places[pool] = len(netted)
        netted.append(event)
    return netted


def _clause(voice: Voice, event: Event, names: dict[str, str]) -> str | None:
    type, before, after = event["type"], event.get("before"), event.get("after")
    if type in POOL_EVENTS:
        return f"{voice.word(event['pool'])} {before} → {after}" if before != after else None
    if type == "character_updated":
        return _edit(voice, event)
    if type == "options_changed" and before and after:
        changed = [name for name in sorted(after) if after[name] != before.get(name)]
        return ", ".join(f"{voice.word(name)} → {voice.value(after[name])}" for name in changed)
    if type == "effect_changed":
        effect = after and {"type": event["effect"].partition(":")[0], **after}
        return voice.effect(effect, names) if effect else None
    if type == "condition_changed":
        is_owed = event["condition"] in voice.rules.system.owed_conditions
        return fill(voice, _OWED if is_owed else _GAINED if after else _LOST, event, names)
    if type in COMBAT_EVENTS:
        if not after:
            return None
        event = event | after
    phrase = _EVENTS.get(type) or voice.rules.words.get(f"event.{type}")
    return fill(voice, phrase, event, names) if phrase else None


def _edit(voice: Voice, event: Event) -> str | None:
    section, before, after = event["section"], event["before"], event["after"]
    label = voice.word(event.get("name") or section)
    if section == "owner":
        before, after = before and voice.member(before), after and voice.member(after)
    if section in ("name", "owner"):
        return f"{label} {before or NOTHING} → {after or NOTHING}"
    if section != "pools":
        return f"{label} {voice.value(before)} → {voice.value(after)}"
    before, after = before or {}, after or {}
    changes = [
        f"{label} ({voice.word(field)}) {voice.value(old)} → {voice.value(new)}"
        for field in ("max", "recover")
        if (old := before.get(field)) != (new := after.get(field))
    ]
    return ", ".join(changes) or (None if after else f"{label} → {NOTHING}")
