"""How likely a roll's results are, from its terms alone."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

import msgspec

from rollbook.campaign.command import Chances, RollCommand
from rollbook.campaign.entry import Json
from rollbook.campaign.roll import OUTCOMES, Roll
from rollbook.campaign.rules import Rules
from rollbook.language import Phrase
from rollbook.projections.voice import Voice
from rollbook.refusal import Refusal

_OF_OUTCOME = Phrase(
    "Before the dice, {outcome} had a chance of {percent}%.",
    "Avant les dés, ce résultat ({outcome}) avait {percent} % de chances.",
)
_OF_TOTAL = Phrase(
    "Before the dice, {total} or more had a chance of {percent}%.",
    "Avant les dés, faire {total} ou plus avait {percent} % de chances.",
)


def chances(rules: Rules, roll: Roll) -> Chances:
    terms = Roll(0, roll.kind, terms=roll.terms, against_terms=roll.against_terms, facts=roll.facts)
    return _chances(rules.roll_kind(roll), msgspec.json.encode(terms, order="sorted"))


@lru_cache(maxsize=512)
def _chances(kind: type[RollCommand], terms: bytes) -> Chances:
    return kind.chances(msgspec.json.decode(terms, type=Roll))


def by_outcome(found: Chances) -> dict[str, Fraction]:
    summed: dict[str | None, Fraction] = defaultdict(Fraction)
    for (_, outcome), chance in found.results.items():
        summed[outcome] += chance
    return {} if None in summed else {outcome: summed[outcome] for outcome in OUTCOMES}


def likelihood(voice: Voice, roll: Roll) -> Json | None:
    """How likely the result was. None when that costs too much to work out."""
    try:
        found = chances(voice.rules, roll)
    except Refusal:
        return None
    outcomes = by_outcome(found)
    if roll.outcome:
        chance, phrase = outcomes[roll.outcome], _OF_OUTCOME
    else:
        at_least = (each for (total, _), each in found.results.items() if total >= roll.total)
        chance, phrase = sum(at_least, Fraction()), _OF_TOTAL
    percent = f"{float(chance) * 100:.3g}".replace(".", "," if voice.language == "fr" else ".")
    text = voice.say(
        phrase, outcome=voice.word(roll.outcome or ""), total=roll.total, percent=percent
    )
    return {
        "chance": float(chance),
        "outcomes": {outcome: float(each) for outcome, each in outcomes.items()},
        "exact": found.exact,
        "text": text,
    }
