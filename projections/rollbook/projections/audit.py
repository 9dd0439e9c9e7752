"""The audit of one entry, for someone who was not at the table."""

from collections.abc import Callable
from itertools import islice

from rollbook.campaign.entry import Entry, Json
from rollbook.campaign.fold import fold
from rollbook.campaign.state import Campaign
from rollbook.campaign.table import A_HIDDEN_SHEET
from rollbook.language import Phrase
from rollbook.projections import checks
from rollbook.projections.assurances import DICE, assurances
from rollbook.projections.entries import show_entries
from rollbook.projections.reader import Reader
from rollbook.projections.sheets import sheets_of
from rollbook.projections.worked_sum import worked_sum
from rollbook.proofs.hashes import NO_HASH
from rollbook.refusal import Refusal

MOST_LATER_ENTRIES = 100

Finding = tuple[str, Phrase]

_CHAINED = Phrase(
    "It is chained to its neighbours, and each part that you can read matches its hash.",
    "Elle est chaînée à ses voisines, et chaque partie que vous pouvez lire correspond à "
    "son empreinte.",
)
_NEXT_LINK = Phrase("its hash in the next entry", "son empreinte dans l’entrée suivante")
_SEAL_OPENED = Phrase(
    "The secret that it opens is the one that was sealed beforehand.",
    "Le secret qu’elle ouvre est bien celui qui avait été scellé à l’avance.",
)
_SEALS_KEPT = Phrase("It changes no seal in secret.", "Elle ne change aucun sceau en cachette.")
_RULES_HOLD = Phrase(
    "Decided again from the state before it and its recorded dice, it gives what was stored.",
    "Rejouée à partir de l’état antérieur et de ses dés, elle donne bien ce qui est inscrit.",
)
_SEALED = Phrase(
    "This depends on something that is sealed from you.",
    "Cela dépend d’un élément qui vous est caché.",
)
_UNREADABLE = Phrase("What is stored is malformed.", "Ce qui est inscrit est mal formé.")


def audit(reader: Reader, seq: int) -> Json:
    entry, book, voice = reader.entry(seq), reader.whole_book, reader.voice
    neighbours = {each.seq: each for each in book.entries(max(0, seq - 2), seq + 1)}
    before = book.state_at(seq - 1)
    findings = {
        "chain": _run(lambda: _chain(entry, before, neighbours)),
        "seals": _run(lambda: _seals(entry, before)),
        "dice": _run(lambda: _dice(entry)),
        "rules": _run(lambda: _rules(reader, entry, before)),
    }
    statuses = {name: status for name, (status, _) in findings.items()}
    found = statuses.values()
    verdict = "failed" if "failed" in found else "partial" if "sealed" in found else "verified"
    report: Json = {
        "seq": seq,
        "verdict": verdict,
        "checks": [
            {"name": name, "status": status, "detail": voice.say(detail)}
            for name, (status, detail) in findings.items()
        ],
        **assurances(entry, statuses, voice),
    }
    try:
        return report | _story(reader, entry, before, neighbours[seq])
    except (Refusal, *checks.MALFORMED):
        if verdict != "failed":
            raise
        return report  # an entry that was tampered with may make no sense at all


def _story(reader: Reader, entry: Entry, before: Campaign, whole: Entry) -> Json:
    after = before.fork()
    fold(after, whole)
    later = islice(reader.about(entry.seq), MOST_LATER_ENTRIES)
    view, *later_views = show_entries(reader, [entry, *later])
    sheets = {
        name: sheets_of(set(entry.cast), state.as_seen_by(reader.viewer), reader.voice)
        for name, state in (("before", before), ("after", after))
    }
    return {"entry": view, **worked_sum(reader, entry), "later": later_views, "sheets": sheets}


def _run(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except checks.Flaw as flaw:
        return "failed", flaw.detail
    except Refusal as missing_system:
        return "sealed", missing_system.detail
    except checks.MALFORMED:
        return "failed", _UNREADABLE


def _chain(entry: Entry, before: Campaign, neighbours: dict[int, Entry]) -> Finding:
    previous, following = neighbours.get(before.seq), neighbours.get(before.seq + 2)
    checks.check_chain(entry, before.id, before.seq + 1, previous.hash if previous else NO_HASH)
    if following and following.header["prev"] != entry.hash:
        raise checks.Flaw("chain", _NEXT_LINK, following.header["prev"], entry.hash)
    return "passed", _CHAINED


def _seals(entry: Entry, before: Campaign) -> Finding:
    if not checks.check_seals(entry, before):
        return "sealed", _SEALED
    return "passed", _SEAL_OPENED if "opened" in (entry.body or {}) else _SEALS_KEPT


def _dice(entry: Entry) -> Finding:
    found = checks.check_dice(entry)
    return ("sealed", _SEALED) if found == "sealed" else ("passed", DICE[found])


def _rules(reader: Reader, entry: Entry, before: Campaign) -> Finding:
    checks.check_author(entry, before)
    checks.check_tokens(entry)
    if entry.body is None:
        return "sealed", _SEALED
    again = checks.decide_again(entry, before, reader.rules.shelf, reader.whole_book)
    if reader.partial and any(
        seq == A_HIDDEN_SHEET or reader.entry(seq).body is None for seq in sorted(again.peeked)
    ):
        return "sealed", _SEALED
    if again.flaw:
        raise again.flaw
    return "passed", _RULES_HOLD
