"""A dispute's file as Markdown or BBCode, to paste into a thread."""

from collections.abc import Iterator

from rollbook.campaign.entry import Json
from rollbook.language import Phrase
from rollbook.projections.markup import Markup
from rollbook.projections.reader import Reader
from rollbook.projections.transcript import entry_line

_TITLE = Phrase(
    "Dispute #{seq}, on #{entry}: {status}", "Litige n° {seq}, sur le n° {entry} : {status}"
)
_AUDIT = {
    "verified": Phrase("Audit: verified", "Audit : entrée vérifiée"),
    "partial": Phrase("Audit: partly sealed", "Audit : entrée en partie scellée"),
    "failed": Phrase("Audit: FAILED", "Audit : ÉCHEC"),
}
_SUMS = {"terms": Phrase("Total", "Total"), "against_terms": Phrase("Against", "Contre")}
_SET_BY = Phrase("{term} (set in #{seq})", "{term} (valeur fixée au n° {seq})")
_LOOK_AT = Phrase("Worth a look", "À examiner")
_STATEMENTS = Phrase("Statements", "Déclarations")
_RULING = Phrase("Ruling", "Décision")
_AFFECTED = Phrase("#{seq} {reason}", "L’entrée n° {seq} {reason}")


def dispute_text(reader: Reader, file: Json, markup: Markup) -> str:
    voice, audit, ruling = reader.voice, file["audit"], file["ruling"]

    def lines(*views: Json) -> list[str]:
        return [entry_line(reader, reader.entry(view["seq"]), markup) for view in views]

    affected = [voice.say(_AFFECTED, **each) for each in (ruling or {}).get("affected", ())]
    sections = (
        (_AUDIT[audit["verdict"]], list(map(markup.text, _findings(reader, audit)))),
        (_LOOK_AT, [markup.text(pointer["text"]) for pointer in file["pointers"]]),
        (_STATEMENTS, lines(file["contest"], *file["statements"])),
        (_RULING, lines(ruling) + list(map(markup.text, affected)) if ruling else []),
    )
    title = voice.say(
        _TITLE, seq=file["seq"], entry=file["entry"], status=voice.word(file["status"])
    )
    text = markup.heading(markup.text(title)) + markup.item(lines(audit)[0])
    for heading, items in sections:
        if items:
            text += markup.heading(voice.say(heading), 2) + "".join(map(markup.item, items))
    return text


def _findings(reader: Reader, audit: Json) -> Iterator[str]:
    voice = reader.voice
    for name, label in _SUMS.items():
        if terms := audit.get("roll", {}).get(name):
            yield voice.colon(voice.say(label), " + ".join(_term(reader, t, audit) for t in terms))
    if audit.get("likelihood"):
        yield audit["likelihood"]["text"]
    yield from (check["detail"] for check in audit["checks"] if check["status"] == "failed")
    yield from audit["proved"]
    yield from audit["not_proved"]


def _term(reader: Reader, term: Json, audit: Json) -> str:
    text = f"{term['label']} {term['value']}"
    is_earlier = term["set_by"] not in (None, audit["seq"])
    return reader.voice.say(_SET_BY, term=text, seq=term["set_by"]) if is_earlier else text
