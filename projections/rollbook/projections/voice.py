"""Readable text, in one language and in a game's own words. It is plain text: no markup."""

from typing import Any

from rollbook.campaign.entry import Entry, Json
from rollbook.campaign.roll import Term, total_of
from rollbook.campaign.rules import Rules
from rollbook.campaign.state import Campaign
from rollbook.language import Language, Phrase
from rollbook.names import stat_key
from rollbook.projections.blanks import NOTHING, fill
from rollbook.projections.narration import narrate

_COLON = Phrase("{before}: {after}", "{before} : {after}")
_QUOTE = Phrase("“{text}”", "« {text} »")
_GRADE = Phrase("{total} against {against}, {outcome}", "{total} contre {against}, {outcome}")
_MARGIN = Phrase("{grade} (margin {margin:+})", "{grade} (marge {margin:+})")
_EDGES = {
    1: Phrase("{total} with advantage", "{total} avec avantage"),
    -1: Phrase("{total} with disadvantage", "{total} avec désavantage"),
}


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
        return narrate(self, entry)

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
        return fill(self, kind.sentence(command), command, names, entry)

    def called(self, command: Json, names: dict[str, str], entry: Entry | None = None) -> str:
        """A roll that is yet to be thrown, with the numbers that its result would have shown."""
        kind = self.rules.kinds.get(command["type"])
        said = kind.sentence(command).en if kind else ""
        terms = [
            self.word(name) if value is True else f"{self.word(name)} {value}"
            for name, value in sorted(command.items())
            if isinstance(value, int) and value is not False and f"{{{name}}}" not in said
        ]
        sentence = self.command(command, entry, names)
        return f"{sentence} ({', '.join(terms)})" if terms else sentence

    def grade(self, roll: Json) -> str:
        total, facts = str(roll["total"]), roll.get("facts", {})
        if edge := _EDGES.get(facts.get("edge")):
            total = self.say(edge, total=total)
        if "outcome" not in roll:
            return total
        against, outcome = total_of(roll.get("against_terms", [])), self.word(roll["outcome"])
        grade = self.say(_GRADE, total=total, against=against, outcome=outcome)
        if "margin" in roll:
            grade = self.say(_MARGIN, grade=grade, margin=roll["margin"])
        remarks = [
            self.word(f"fact.{fact}")
            for fact, value in sorted(facts.items())
            if value is True and f"fact.{fact}" in self.rules.words
        ]
        return ", ".join([grade, *remarks])

    def term(self, term: Term) -> str:
        if term["kind"] in ("dice", "number"):
            return term["name"] if term["name"] != "dice" else self.word("dice")
        return self.word(term["name"].partition(":")[0])

    def effect(self, effect: Json, names: dict[str, str]) -> str:
        phrase = self.rules.words.get(f"effect.{effect['type']}")
        return fill(self, phrase, effect, names) if phrase else self.word(effect["type"])

    def value(self, value: Any) -> str:
        if isinstance(value, bool):
            return self.word("yes" if value else "no")
        if isinstance(value, dict):
            lines = sorted(value.items())
            return "(" + ", ".join(f"{self.word(k)} {self.value(v)}" for k, v in lines) + ")"
        if isinstance(value, list):
            return ", ".join(map(self.value, value)) or NOTHING
        if isinstance(value, str):
            return self.word(value)
        return NOTHING if value is None else str(value)
