"""Readable text, in one language and in a game's own words. It is plain text: no markup."""

from typing import Any

from rollbook.campaign.entry import FREE_TEXT, TEXT_LEFT_OUT, Entry, Event, Json
from rollbook.campaign.fold import POOL_EVENTS
from rollbook.campaign.roll import Term, total_of
from rollbook.campaign.rules import Rules
from rollbook.campaign.state import Campaign
from rollbook.dice.notation import parse
from rollbook.language import Language, Phrase
from rollbook.names import stat_key
from rollbook.projections.shown import final_roll, shown_events

_COLON = Phrase("{before}: {after}", "{before} : {after}")
_QUOTE = Phrase("“{text}”", "« {text} »")
_GRADE = Phrase("{total} against {against}, {outcome}", "{total} contre {against}, {outcome}")
_MARGIN = Phrase("{grade} (margin {margin:+})", "{grade} (marge {margin:+})")
_SEALED = Phrase("{author} writes a sealed entry", "{author} inscrit une entrée scellée")
_CAPPED = Phrase("The dice stopped at their limit", "Les dés se sont arrêtés à leur limite")
_HELD = Phrase("Its effects wait for the GM", "Ses effets attendent le MJ")
_INSTEAD = Phrase("Instead: {command}", "À la place : {command}")
_AFFECTED = Phrase("Later entries affected: {seqs}", "Entrées suivantes touchées : {seqs}")
_NOTHING = "—"
_EVENTS = {
    "amount_rolled": Phrase("{role} {formula} = {total}", "{role} {formula} = {total}"),
    "damage_dealt": Phrase("{damage} damage to {character}", "{damage} de dégâts pour {character}"),
    "armour_applied": Phrase("armour {armour}", "armure {armour}"),
    "character_removed": Phrase("{character} leaves the story", "{character} quitte l’histoire"),
    "character_hidden": Phrase("the sheet is now hidden", "la fiche est désormais cachée"),
    "character_shown": Phrase("{character} is now in view", "la fiche de {character} est visible"),
    "combat_started": Phrase("order: {order}", "ordre : {order}"),
    "combat_changed": Phrase("order: {order}", "ordre : {order}"),
    "turn_passed": Phrase("round {round}, {turn} to act", "round {round}, à {turn} d’agir"),
    "condition_gained": Phrase("now {condition}", "désormais {condition}"),
    "condition_lost": Phrase("no longer {condition}", "n’est plus {condition}"),
    "owed": Phrase("{condition}: {after}", "{condition} : {after}"),
}
_MOST_CLAUSES = 40


class Voice:
    def __init__(self, rules: Rules, language: Language, campaign: Campaign) -> None:
        self.rules = rules
        self.language = language
        self._campaign = campaign

    def say(self, phrase: Phrase, /, **values: object) -> str:
        return phrase.say(self.language, **values)

    def word(self, key: str) -> str:
        known = self.rules.words.get(key)
        return known.say(self.language) if known else key.replace("_", " ")

    def typed(self, value: Any) -> str:
        """A name as a member typed it, such as `AGILITÉ`, in the game's word if it has one."""
        if not isinstance(value, str):
            return self.value(value)
        known = self.rules.words.get(stat_key(value))
        return known.say(self.language) if known else value.strip().replace("_", " ")

    def member(self, id: str) -> str:
        member = self._campaign.members.get(id)
        return (member.name or id) if member else self.word(id)

    def colon(self, before: str, after: str) -> str:
        return self.say(_COLON, before=before, after=after)

    def quote(self, text: str) -> str:
        return self.say(_QUOTE, text=text)

    def entry(self, entry: Entry) -> str:
        """What was asked, what the dice said, what changed, and what its author added."""
        names, command = entry.cast, entry.command_as_sent
        texts = [
            self.quote(command[name])
            for name in FREE_TEXT
            if name != "member_name" and command.get(name) not in (None, TEXT_LEFT_OUT)
        ]
        if entry.type == "note":
            return self.colon(self.command(command, entry), " ".join(texts))
        if entry.body is None:
            sentences = [self.say(_SEALED, author=self.member(entry.author))]
        else:
            sentences = [self.command(command, entry)]
            if entry.type in ("ruling", "correct") and command.get("command"):
                instead = self.command(command["command"], entry)
                sentences.append(self.say(_INSTEAD, command=instead))
        if roll := final_roll(entry):
            sentences[-1] = self.colon(sentences[-1], self.grade(roll, names))
            sentences += [self.say(_CAPPED)] if roll.get("capped") else []
            sentences += [self.say(_HELD)] if roll.get("held") else []
        sentences += self._changes(entry, names, _subject(entry))
        if affected := [str(event["seq"]) for event in entry.find("affected")]:
            sentences.append(self.say(_AFFECTED, seqs=_shortened(affected)))
        return " ".join([f"{sentence}." for sentence in sentences] + texts)

    def command(
        self, command: Json, entry: Entry | None = None, names: dict[str, str] | None = None
    ) -> str:
        """A command as a sentence, with no full stop."""
        names = entry.cast if entry else names or {}
        kind = self.rules.kinds.get(command["type"])
        if kind is None:
            return str(command["type"])
        if thrown := entry and command["type"] == "throw" and next(entry.find("thrown"), None):
            command = command | {"command": thrown["command"]}
        values = _Fields(self, command, entry, names)
        return kind.sentence(command).say(self.language).format_map(values)

    def grade(self, roll: Json, names: dict[str, str]) -> str:
        if "outcome" not in roll:
            return str(roll["total"])
        against, outcome = total_of(roll.get("against_terms", [])), self.word(roll["outcome"])
        grade = self.say(_GRADE, total=roll["total"], against=against, outcome=outcome)
        if "margin" in roll:
            grade = self.say(_MARGIN, grade=grade, margin=roll["margin"])
        remarks = [
            self.word(f"fact.{fact}")
            for fact, value in sorted(roll.get("facts", {}).items())
            if value is True and f"fact.{fact}" in self.rules.words
        ]
        return ", ".join([grade, *remarks])

    def term(self, term: Term) -> str:
        if term["kind"] in ("dice", "number"):
            return term["name"] if term["name"] != "dice" else self.word("dice")
        return self.word(term["name"].partition(":")[0])

    def effect(self, effect: Json, names: dict[str, str]) -> str:
        phrase = self.rules.words.get(f"effect.{effect['type']}")
        if phrase is None:
            return self.word(effect["type"])
        return phrase.say(self.language).format_map(_Fields(self, effect, None, names))

    def _changes(self, entry: Entry, names: dict[str, str], subject: str | None) -> list[str]:
        """One sentence for each run of events on the same character."""
        runs: list[tuple[str | None, list[str]]] = []
        for event in shown_events(entry)[:_MOST_CLAUSES]:
            if clause := self._clause(event, names):
                named = event["type"] in ("damage_dealt", "character_shown", "character_removed")
                who = None if named else event.get("character")
                if not runs or runs[-1][0] != who:
                    runs.append((who, []))
                runs[-1][1].append(clause)
            if event.get("capped"):
                runs.append((None, [self.say(_CAPPED)]))
        sentences = []
        for who, clauses in runs:
            text = ", ".join(clauses)
            is_other = who is not None and (who != subject or len(names) > 1)
            sentences.append(
                self.colon(names.get(who or "", who or ""), text) if is_other else _capital(text)
            )
        return sentences

    def _clause(self, event: Event, names: dict[str, str]) -> str | None:
        type, after = event["type"], event.get("after")
        if type in POOL_EVENTS:
            return f"{self.word(event['pool'])} {event['before']} → {after}"
        if type == "character_updated":
            return self._update(event)
        if type == "options_changed" and event["before"]:
            changed = [
                name
                for name in sorted(after or ())
                if event["after"][name] != event["before"].get(name)
            ]
            return ", ".join(f"{self.word(n)} → {self.value(event['after'][n])}" for n in changed)
        if type == "effect_changed":
            effect = after and {"type": event["effect"].partition(":")[0], **after}
            return self.effect(effect, names) if effect else None
        if type == "condition_changed":
            is_owed = event["condition"] in self.rules.system.owed_conditions
            type = "owed" if is_owed else "condition_gained" if after else "condition_lost"
        if type in ("combat_started", "combat_changed", "turn_passed"):
            if not after:
                return None
            event = event | after
        phrase = _EVENTS.get(type) or self.rules.words.get(f"event.{type}")
        if phrase is None:
            return None
        return phrase.say(self.language).format_map(_Fields(self, event, None, names))

    def _update(self, event: Event) -> str:
        section, before, after = event["section"], event["before"], event["after"]
        label = self.word(event.get("name") or section)
        if section == "pools":
            label = f"{label} ({self.word('max')})"
            before, after = before and before["max"], after and after["max"]
        elif section == "owner":
            before, after = before and self.member(before), after and self.member(after)
        if section in ("name", "owner"):
            return f"{label} {before or _NOTHING} → {after or _NOTHING}"
        return f"{label} {self.value(before)} → {self.value(after)}"

    def value(self, value: Any) -> str:
        if isinstance(value, bool):
            return self.word("yes" if value else "no")
        if isinstance(value, dict):
            lines = sorted(value.items())
            return "(" + ", ".join(f"{self.word(k)} {self.value(v)}" for k, v in lines) + ")"
        if isinstance(value, list):
            return ", ".join(map(self.value, value)) or _NOTHING
        return (
            _NOTHING
            if value is None
            else self.word(value)
            if isinstance(value, str)
            else str(value)
        )


class _Fields:
    """What a sentence may name: the fields of a command or event, each in its readable form."""

    def __init__(
        self, voice: Voice, fields: Json, entry: Entry | None, names: dict[str, str]
    ) -> None:
        self._voice, self._fields, self._entry, self._names = voice, fields, entry, names

    def __getitem__(self, name: str) -> object:
        voice, entry, value = self._voice, self._entry, self._fields.get(name)
        if name == "character":
            value = value or self._fields.get("id") or (entry and _subject(entry))
        if name == "author" or (name == "character" and not value):
            return voice.member(entry.author) if entry else voice.word("player").capitalize()
        if name == "session" and entry:
            return entry.parts["public"]["session"]
        if value is None:
            return _NOTHING
        if name in ("character", "target", "turn"):
            return self._names.get(value, value)
        if name in ("characters", "order"):
            return _shortened([self._names.get(id, id) for id in value])
        if name == "member":
            return voice.member(value)
        if name == "command":
            return voice.command(value, entry, self._names)
        if name in ("expression", "amount") and isinstance(value, str):
            formula = parse(value)
            return (
                f"{formula.text} {voice.quote(formula.comment)}"
                if formula.comment
                else formula.text
            )
        if name in ("name", "formula") or type(value) is int:
            return value
        return (
            " + ".join(map(voice.typed, value)) if isinstance(value, list) else voice.typed(value)
        )


def _subject(entry: Entry) -> str | None:
    """The character that the entry is chiefly about."""
    if named := entry.command.get("character"):
        return str(named)
    for event in entry.find("rolled", "regraded", "resolved", "roll_changed"):
        if event["after"] and entry.body and entry.type not in ("retract", "reveal"):
            character: str | None = event["after"].get("character")
            return character
    return None


def _shortened(items: list[str], most: int = 20) -> str:
    return ", ".join(items[:most]) + (f" (+{len(items) - most})" if len(items) > most else "")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
