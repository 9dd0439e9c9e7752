"""A campaign's rolls as CSV that Excel opens with a double click, and in which nothing runs."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from rollbook.campaign.entry import Entry, Json
from rollbook.language import Phrase
from rollbook.projections.book import PAGE
from rollbook.projections.entries import show_entry
from rollbook.projections.reader import Reader
from rollbook.projections.shown import as_played, final_roll
from rollbook.projections.voice import Voice

Separator = Literal["comma", "semicolon"]
Cell = str | int | None

_COLUMNS = (
    Phrase("Entry", "Entrée"),
    Phrase("Time (UTC)", "Date (UTC)"),
    Phrase("Session", "Séance"),
    Phrase("Member", "Membre"),
    Phrase("Bot", "Bot"),
    Phrase("Character", "Personnage"),
    Phrase("Command", "Commande"),
    Phrase("Dice", "Dés"),
    Phrase("Total", "Total"),
    Phrase("Against", "Contre"),
    Phrase("Outcome", "Résultat"),
    Phrase("Changes roll", "Modifie le jet"),
    Phrase("Dice source", "Origine des dés"),
    Phrase("Visibility", "Visibilité"),
    Phrase("Status", "État"),
    Phrase("Note", "Note"),
    Phrase("Text", "Texte"),
)
_WORDS = {
    "critical_success": Phrase("critical success", "réussite critique"),
    "success": Phrase("success", "réussite"),
    "failure": Phrase("failure", "échec"),
    "critical_failure": Phrase("critical failure", "échec critique"),
    "two_party": Phrase("two-party", "à deux"),
    "server": Phrase("server", "serveur"),
    "physical": Phrase("physical", "physiques"),
    "public": Phrase("public", "public"),
    "secret": Phrase("secret", "secret"),
    "blind": Phrase("blind", "à l’aveugle"),
    "standing": Phrase("standing", "valable"),
    "contested": Phrase("contested", "contesté"),
    "retracted": Phrase("retracted", "annulé"),
    "corrected": Phrase("corrected", "corrigé"),
}

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
# Opened with the other language's separator, a cell also starts after each comma or semicolon.
_FORMULA = re.compile(r'(?:^|(?<=[,;]))(?=[\s"\u200b\ufeff]*[=+\-@＝＋－＠])')


def rolls_csv(reader: Reader, separator: Separator | None = None) -> Iterator[bytes]:
    """A row for each entry that the reader can see draw dice or change a roll, a page at a time."""
    voice = reader.voice
    separator = separator or ("semicolon" if voice.language == "fr" else "comma")
    # Without the mark, Excel reads the file in the system's old code page.
    yield codecs.BOM_UTF8 + _lines([[voice.say(column) for column in _COLUMNS]], separator)
    for after in range(0, reader.campaign.seq, PAGE):
        page = [
            entry
            for entry in reader.entries(after, after + PAGE)
            if entry.body and (as_played(entry)[1] or final_roll(entry))
        ]
        fates = zip(page, reader.fates(page), strict=True)
        yield _lines((_row(e, show_entry(e, voice, fate), voice) for e, fate in fates), separator)


def _row(entry: Entry, view: Json, voice: Voice) -> list[Cell]:
    record, roll = final_roll(entry) or {}, view.get("roll", {})
    character = record.get("character") or entry.command.get("character")
    is_made_here = any(event["type"] == "rolled" for event in as_played(entry)[0])
    kind = voice.rules.kinds.get(entry.command["type"])
    ways = (view["dice_source"], view["visibility"], view["status"])
    return [
        entry.seq,
        view["at"][:19].replace("T", " "),
        view["session"],
        voice.member(entry.author),
        view.get("via") and voice.member(view["via"]),
        entry.cast.get(character or "", character),
        voice.say(kind.label) if kind else entry.type,
        " ".join(f"d{die['sides']}:{die['face']}" for die in view["dice"]),
        roll.get("total"),
        roll.get("against"),
        _word(roll.get("outcome"), voice),
        None if is_made_here else record.get("seq"),
        *(_word(way, voice) for way in ways),
        view["command"].get("note"),
        view["text"],
    ]


def _word(key: str | None, voice: Voice) -> str | None:
    return voice.say(_WORDS[key]) if key in _WORDS else key


def _lines(rows: Iterable[Iterable[Cell]], separator: Separator) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if separator == "semicolon" else ",")
    writer.writerows([_inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode()


def _inert(text: str) -> str:
    """On one line, with an apostrophe wherever a formula could start."""
    return _FORMULA.sub("'", _CONTROLS.sub(" ", text))
