"""Entries as lines to paste into a thread. Retracted and corrected ones stay, struck through."""

from collections.abc import Iterator

from rollbook.campaign.entry import Entry, Json
from rollbook.language import Phrase
from rollbook.projections.entries import show_entries
from rollbook.projections.markup import Markup
from rollbook.projections.reader import Reader
from rollbook.projections.replay import session, session_pages
from rollbook.projections.voice import Voice

_SESSION = Phrase("{campaign}, session {number}", "{campaign}, séance {number}")
_STATUS = {
    "contested": Phrase("contested in #{by}", "contestée au n° {by}"),
    "retracted": Phrase("retracted by #{by}", "annulée par le n° {by}"),
    "corrected": Phrase("corrected by #{by}", "corrigée par le n° {by}"),
}
_PHYSICAL = Phrase("physical dice", "dés physiques")
_MOST_DICE_SHOWN = 30


def session_transcript(reader: Reader, number: int, markup: Markup) -> Iterator[str]:
    """Refuses at once if there is no such session, then streams."""
    voice, title = reader.voice, session(reader, number)["title"]
    heading = voice.say(_SESSION, campaign=reader.campaign.name, number=number)

    def pages() -> Iterator[str]:
        yield markup.heading(markup.text(voice.colon(heading, title) if title else heading))
        for page in session_pages(reader, number):
            yield "".join(markup.item(line(entry, view, voice, markup)) for entry, view in page)

    return pages()


def entry_line(reader: Reader, entry: Entry, markup: Markup) -> str:
    return line(entry, show_entries(reader, [entry])[0], reader.voice, markup)


def line(entry: Entry, view: Json, voice: Voice, markup: Markup) -> str:
    text = markup.text(view.get("text") or voice.entry(entry))
    status, dropped = view.get("status", "standing"), view.get("dropped", ())
    if status in ("retracted", "corrected"):
        text = markup.struck(text)
    remarks = [markup.text(voice.member(entry.author))]
    if dice := view.get("dice"):
        faces = [f"d{die['sides']} {die['face']}" for die in dice[:_MOST_DICE_SHOWN]]
        shown = [markup.struck(face) if at in dropped else face for at, face in enumerate(faces)]
        remarks.append(", ".join(shown) + ("…" if len(dice) > _MOST_DICE_SHOWN else ""))
    if view.get("dice_source") == "physical":
        remarks.append(voice.say(_PHYSICAL))
    if view.get("visibility", "public") != "public":
        remarks.append(voice.word(view["visibility"]))
    if status in _STATUS:
        remarks.append(markup.strong(voice.say(_STATUS[status], by=view["status_by"])))
    return f"{markup.strong(f'#{entry.seq}')} {text} ({' · '.join(remarks)})"
