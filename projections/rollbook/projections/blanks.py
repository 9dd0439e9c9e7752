"""Filling a sentence's blanks from the fields of a command, an event or an effect."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rollbook.campaign.entry import Entry, Json
from rollbook.dice.notation import parse
from rollbook.language import Phrase
from rollbook.names import key_of

if TYPE_CHECKING:
    from rollbook.projections.voice import Voice

NOTHING = "—"

_DE_A_NAME = re.compile(r"\bde (\{(character|target|turn|member|author)\})")


def fill(
    voice: Voice, phrase: Phrase, fields: Json, names: dict[str, str], entry: Entry | None = None
) -> str:
    template, blanks = phrase.say(voice.language), _Blanks(voice, fields, names, entry)
    if voice.language == "fr":
        template = _DE_A_NAME.sub(lambda found: _de(blanks[found[2]]) + found[1], template)
    return template.format_map(blanks)


def _de(name: object) -> str:
    """La fiche d’Ana, la fiche de Tomas."""
    return "d’" if key_of(str(name)).startswith(tuple("aeiou")) else "de "


class _Blanks:
    """Each field in its readable form."""

    def __init__(
        self, voice: Voice, fields: Json, names: dict[str, str], entry: Entry | None
    ) -> None:
        self._voice, self._fields, self._names, self._entry = voice, fields, names, entry

    def __getitem__(self, name: str) -> object:
        voice, entry, value = self._voice, self._entry, self._fields.get(name)
        if name == "character":
            value = value or self._fields.get("id") or (entry and subject_of(entry))
        if name == "author" or (name == "character" and not value):
            return voice.member(entry.author) if entry else voice.word("player").capitalize()
        if name == "session" and entry:
            return entry.parts["public"]["session"]
        if value is None:
            return NOTHING
        if name in ("character", "target", "turn"):
            return self._names.get(value, value)
        if name in ("characters", "order"):
            return shortened([self._names.get(id, id) for id in value])
        if name == "member":
            return voice.member(value)
        if name == "command" and self._fields["type"] == "call":
            return voice.called(value, self._names, entry)
        if name == "command":
            return voice.command(value, entry, self._names)
        if name in ("expression", "amount") and isinstance(value, str):
            formula = parse(value)
            comment = f" {voice.quote(formula.comment)}" if formula.comment else ""
            return formula.text + comment
        if name in ("name", "formula") or type(value) is int:
            return value
        return " + ".join(map(voice.typed, value if isinstance(value, list) else [value]))


def subject_of(entry: Entry) -> str | None:
    """The character that the entry is chiefly about."""
    if named := entry.command.get("character"):
        return str(named)
    for event in entry.find("rolled", "regraded", "resolved", "roll_changed"):
        if event["after"] and entry.body and entry.type not in ("retract", "reveal"):
            character: str | None = event["after"].get("character")
            return character
    return None


def shortened(items: list[str], most: int = 20) -> str:
    return ", ".join(items[:most]) + (f" (+{len(items) - most})" if len(items) > most else "")
