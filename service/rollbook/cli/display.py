"""Printing what a server sent. All of it passes through `safe`, and none is read as markup."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rollbook.cli.fields import Json
from rollbook.cli.seats import language
from rollbook.cli.terminal import safe
from rollbook.language import Phrase
from rollbook.names import stat_key

if TYPE_CHECKING:
    from rollbook.client import Entry, Sheet

_OUTCOMES = {
    "critical_success": "bold green",
    "success": "green",
    "failure": "red",
    "critical_failure": "bold red",
}
_CHECKED = {
    "two_party": Phrase(
        "Dice checked: they follow from the server's seal and the roller's nonce.",
        "Dés vérifiés : ils découlent du sceau du serveur et de l’aléa de l’auteur du jet.",
    ),
    "server": Phrase(
        "Dice checked against their secret, which the server alone chose.",
        "Dés conformes à leur secret, que le serveur a choisi seul.",
    ),
    "physical": Phrase(
        "Physical dice, which nothing can prove.", "Dés physiques, que rien ne peut prouver."
    ),
    "sealed": Phrase(
        "Not checked: it is sealed from you. Once the GM reveals it, run `rollbook audit {seq}`.",
        "Non vérifié : cela vous est caché. Quand le MJ l’aura révélé, "
        "lancez `rollbook audit {seq}`.",
    ),
}
_SEALED = Phrase("(sealed)", "(caché)")
_MARKS = {
    "secret": Phrase("(secret)", "(secret)"),
    "blind": Phrase("(blind)", "(à l’aveugle)"),
    "contested": Phrase("(contested)", "(contesté)"),
    "retracted": Phrase("(retracted)", "(annulé)"),
    "corrected": Phrase("(corrected)", "(corrigé)"),
}
_FINDINGS = {
    "verified": Phrase("verified", "vérifiée"),
    "partial": Phrase("partly verified", "vérifiée en partie"),
    "passed": Phrase("passed", "conforme"),
    "sealed": Phrase("sealed", "caché"),
    "failed": Phrase("FAILED", "NON CONFORME"),
    "chain": Phrase("chain", "chaîne"),
    "seals": Phrase("seals", "sceaux"),
    "dice": Phrase("dice", "dés"),
    "rules": Phrase("rules", "règles"),
}
_SECTIONS = {
    "stats": Phrase("Stats", "Caractéristiques"),
    "skills": Phrase("Skills", "Compétences"),
    "pools": Phrase("Pools", "Réserves"),
    "weapons": Phrase("Weapons", "Armes"),
    "conditions": Phrase("Conditions", "États"),
    "effects": Phrase("Effects", "Effets"),
    "pending": Phrase("Pending", "En attente"),
}
_VERDICT = Phrase("Entry {seq}: {verdict}", "Entrée {seq} : {verdict}")
_NOT_PROVED = Phrase("Not proved:", "Ce qui n’est pas prouvé :")
_AGAINST = Phrase("against", "contre")


def _console() -> Console:
    # In a pipe nothing is wrapped, so that a line can be searched for.
    return Console(highlight=False, width=None if sys.stdout.isatty() else 100_000)


def say(phrase: Phrase, **values: object) -> str:
    return phrase.say(language(), **values)


def line(text: object = "", style: str = "") -> None:
    _console().print(Text(safe(text), style), soft_wrap=True)


def print_json(value: Any) -> None:
    # In ASCII, since JSON lets some of a terminal's control characters through as they are.
    print(json.dumps(value), flush=True)


def table(rows: Iterable[Sequence[object]], headings: Sequence[Phrase] = ()) -> None:
    grid = Table(box=box.SIMPLE_HEAD if headings else None, show_header=bool(headings))
    grid.show_edge = grid.pad_edge = False
    rows = list(rows)
    for position in range(len(headings) or max(map(len, rows), default=0)):
        grid.add_column(say(headings[position]) if headings else "", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(safe(cell)) for cell in row))
    console = _console()
    with console.capture() as drawn:
        console.print(grid)
    print("\n".join(each.rstrip() for each in drawn.get().splitlines()))


def print_entry(entry: Entry, as_json: bool = False) -> None:
    if as_json:
        return print_json(entry.json | {"checked": entry.checked})
    at = datetime.fromisoformat(entry.at).astimezone()
    when = f"{at:%H:%M}" if at.date() == datetime.now().date() else f"{at:%Y-%m-%d %H:%M}"
    dropped = entry.json.get("dropped", ())
    dice = [
        f"(d{die.sides}:{die.face})" if position in dropped else f"d{die.sides}:{die.face}"
        for position, die in enumerate(entry.dice)
    ]
    style = _OUTCOMES.get((entry.roll and entry.roll.outcome) or "", "")
    text = Text.assemble((f"#{entry.seq:<3} {when}  ", "dim"))
    text.append(safe(entry.text) or say(_SEALED), style)
    if dice:
        text.append(f"  [{' '.join(dice)}]", "dim")
    visibility = None if "revealed_by" in entry.json else entry.json.get("visibility")
    for mark in (visibility, entry.status):
        if mark in _MARKS:
            text.append(f"  {say(_MARKS[mark])}", "yellow")
    return _console().print(text, soft_wrap=True)


def print_checked(checked: str, seq: int) -> None:
    if phrase := _CHECKED.get(checked):
        line(say(phrase, seq=seq), "yellow" if checked == "sealed" else "dim")


def _word(key: str, words: Json) -> str:
    return str(words.get(key, key.replace("_", " ")))


def _typable(key: str, words: Json) -> str:
    """A stat's word, and its key too if a command would not take the word."""
    word = _word(key, words)
    return word if stat_key(word) == key else f"{word} ({key})"


def pools_of(sheet: Sheet, words: Json) -> str:
    return ", ".join(
        f"{_word(name, words)} {pool['value']}" + ("" if pool["max"] is None else f"/{pool['max']}")
        for name, pool in sheet["pools"].items()
    )


def print_sheet(sheet: Sheet, system: Json) -> None:
    words, order = system["words"], {name: at for at, name in enumerate(system["stats"])}
    stats = sorted(sheet["stats"].items(), key=lambda stat: order.get(stat[0], len(order)))
    weapons = (
        f"{_word(name, words)} {weapon.get('damage') or ''}".strip()
        for name, weapon in sheet["weapons"].items()
    )
    sections = {
        "stats": ", ".join(f"{_typable(name, words)} {value}" for name, value in stats),
        "skills": ", ".join(f"{_word(n, words)} {v}" for n, v in sheet["skills"].items()),
        "pools": pools_of(sheet, words),
        "weapons": ", ".join(weapons),
        "conditions": ", ".join(_word(name, words) for name in sheet["conditions"]),
        "effects": ". ".join(each["text"] for each in sheet["effects"]),
        "pending": ". ".join(each["text"] for each in sheet["pending"]),
    }
    line(f"{sheet['name']} ({sheet['id']})", "bold")
    table((say(_SECTIONS[name]), text) for name, text in sections.items() if text)


def print_audit(report: Json) -> None:
    def finding(key: str) -> str:
        return say(_FINDINGS[key]) if key in _FINDINGS else key

    line(say(_VERDICT, seq=report["seq"], verdict=finding(report["verdict"])), "bold")
    if text := report.get("entry", {}).get("text"):
        line(text)
    if roll := report.get("roll"):
        sides = filter(None, (_sum(roll["terms"]), _sum(roll["against_terms"])))
        line(f" {say(_AGAINST)} ".join(sides))
    if odds := (report.get("likelihood") or {}).get("text"):
        line(odds)
    line()
    table((finding(c["name"]), finding(c["status"]), c["detail"]) for c in report["checks"])
    line()
    print_checked(report["checked"], report["seq"])
    line(say(_NOT_PROVED))
    table(("-", limit) for limit in report["not_proved"])


def _sum(terms: list[Json]) -> str:
    return " + ".join(
        str(term["value"])
        + ("" if term["name"] in ("against", str(abs(term["value"]))) else f" ({term['label']})")
        for term in terms
    )
