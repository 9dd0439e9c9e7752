"""Any formula, and what ends a roll: resolving it, revealing it."""

from collections import defaultdict
from fractions import Fraction
from typing import Any, Literal

from rollbook.campaign import rolling
from rollbook.campaign.audience import Audience
from rollbook.campaign.character import Character
from rollbook.campaign.command import Chances, Command, DiceCommand, RollCommand
from rollbook.campaign.fields import CharacterId, Expression, Number, Seq
from rollbook.campaign.reasons import GM_ONLY, INVALID
from rollbook.campaign.roll import Outcome, Roll, Term, given
from rollbook.campaign.table import Table
from rollbook.dice import rolling as notation
from rollbook.dice.formula import Formula
from rollbook.dice.notation import parse
from rollbook.dice.sources import Dice
from rollbook.dice.spread import spread
from rollbook.language import Phrase
from rollbook.refusal import Reason

ALREADY_RESOLVED = Reason(
    409, "already_resolved", "roll {seq} is already resolved", "le jet {seq} est déjà résolu"
)
NOT_A_HIT = Reason(
    409,
    "not_a_hit",
    "roll {seq} is not an attack that hit, so there is nothing to resolve",
    "le jet {seq} n’est pas une attaque qui a touché : il n’y a rien à résoudre",
)
ROLL_AWAITS = Reason(409, "roll_awaits", "roll {seq} awaits {what}", "le jet {seq} attend {what}")
NOT_HIDDEN = Reason(
    409, "not_hidden", "entry {seq} is already public", "l’entrée {seq} est déjà publique"
)
HOLDS_A_SHEET = Reason(
    409,
    "holds_a_sheet",
    "entry {seq} holds a hidden sheet: show the character with update_character",
    "l’entrée {seq} contient une fiche cachée : montrez le personnage avec update_character",
)
_NEEDS_CHARACTER = Phrase("@{stat} needs a character", "@{stat} suppose un personnage")


class PlainRoll(RollCommand):
    """Roll a formula. It succeeds at or above `against`, or with `under` at or below it."""

    label = Phrase("Roll dice", "Lancer des dés")
    says = Phrase("{character} rolls {expression}", "{character} lance {expression}")
    example = {"expression": "2d6+3", "against": 9}
    who = "member"
    stays_open = False

    type: Literal["roll"]
    expression: Expression
    character: CharacterId | None = None
    against: Number | None = None
    under: bool = False
    advantage: bool = False
    disadvantage: bool = False

    def decide(self, table: Table) -> None:
        who = table.actor(self.character) if self.character else None
        formula = parse(self.expression)
        facts: dict[str, Any] = {"formula": formula.text}
        if formula.stats:
            facts["stats"] = self._stats(who, formula)
            if who and (skills := [name for name in formula.stats if name not in who.sheet.stats]):
                facts["skills"] = skills
        if edge := edge_of(formula, self.advantage, self.disadvantage):
            facts["edge"] = edge
        if self.under:
            facts["under"] = True
        against = None if self.against is None else [given("against", self.against)]
        table.roll(who, against=against, **facts)

    def _stats(self, who: Character | None, formula: Formula) -> dict[str, int]:
        if who is None:
            raise INVALID(field="expression", problem=_NEEDS_CHARACTER.fill(stat=formula.stats[0]))
        who.formula(self.expression)
        return {name: who.score(name)["value"] for name in formula.stats}

    @classmethod
    def throw(cls, roll: Roll, dice: Dice) -> Roll:
        rolled = notation.roll(_formula(roll), dice, "roll", _keep(roll))
        terms = [_term(roll, *term) for term in rolled.terms]
        dropped = list(rolled.dropped)
        return roll.but(total=rolled.total, terms=terms, dropped=dropped, capped=rolled.capped)

    @classmethod
    def grade(cls, roll: Roll) -> Roll:
        return roll.but(outcome=_outcome(roll, roll.total))

    @classmethod
    def chances(cls, roll: Roll) -> Chances:
        totals = spread(_formula(roll), _keep(roll))
        results: dict[tuple[int, str | None], Fraction] = defaultdict(Fraction)
        for total, chance in totals.chances.items():
            results[total, _outcome(roll, total)] = chance
        return Chances(results, totals.exact)


def edge_of(formula: Formula, advantage: bool, disadvantage: bool) -> int:
    return rolling.edge(advantage or formula.advantage, disadvantage or formula.disadvantage)


def _formula(roll: Roll) -> Formula:
    formula = parse(roll.facts["formula"])
    return formula.bind(roll.facts["stats"]) if formula.stats else formula


def _term(roll: Roll, kind: str, name: str, value: int) -> Term:
    if kind != "stat":
        return given(name, value, kind)
    section = "skills" if name in roll.facts.get("skills", ()) else "stats"
    return {"kind": section, "name": name, "value": value, "character": roll.character or ""}


def _keep(roll: Roll) -> notation.Keep | None:
    edge = roll.facts.get("edge", 0)
    return rolling.keep_for(-edge if roll.facts.get("under") else edge)


def _outcome(roll: Roll, total: int) -> Outcome | None:
    if (against := roll.against) is None:
        return None
    succeeds = total <= against if roll.facts.get("under") else total >= against
    return "success" if succeeds else "failure"


class Resolve(DiceCommand):
    """Roll a hit's damage and apply it, once. On a hidden roll, also apply what it held."""

    label = Phrase("Resolve", "Résoudre")
    says = Phrase("{character} resolves roll #{roll}", "{character} résout le jet n° {roll}")
    example = {"roll": 12}

    type: Literal["resolve"]
    roll: Seq

    def decide(self, table: Table) -> None:
        roll = table.cited_roll(self.roll)
        is_public, is_hit = roll.audience.is_public, roll.is_unresolved_hit
        # Damage lands at once, so only a GM may let hidden dice decide it.
        if not table.is_gm and not (is_public and table.audience.is_public and roll.character):
            raise GM_ONLY(what=Phrase("resolving out of sight", "résoudre à couvert"))
        if roll.resolved:
            raise ALREADY_RESOLVED(seq=roll.seq)
        if is_public and not is_hit:
            raise NOT_A_HIT(seq=roll.seq)
        if roll.awaits:
            raise ROLL_AWAITS(seq=roll.seq, what=table.rules.word(f"awaits.{roll.awaits}"))
        roll = rolling.release(table, "resolved", roll.but(resolved=True))
        if is_hit:
            table.mention(table.character(roll.target))
            table.rules.roll_kind(roll).resolve(table, roll)


class Reveal(Command):
    """Open a hidden entry to everyone, with its spends, and apply what it held."""

    label = Phrase("Reveal", "Révéler")
    says = Phrase("{author} reveals entry #{entry}", "{author} révèle l’entrée n° {entry}")
    example = {"entry": 12}
    who = "gm"
    is_play = False

    type: Literal["reveal"]
    entry: Seq

    def decide(self, table: Table) -> None:
        entry, audience = table.read(self.entry)
        if audience.is_public:
            raise NOT_HIDDEN(seq=self.entry)
        if entry.type in ("create_character", "update_character"):
            raise HOLDS_A_SHEET(seq=self.entry)
        for seq in self._with_its_sequels(table, audience):
            table.announce("revealed", entry=seq)
        if roll := table.campaign.rolls.get(self.entry) or table.memory.roll(self.entry):
            for id in filter(None, (roll.character, roll.target)):
                table.mention(table.character(id))
            is_open = table.campaign.open.get(roll.character or "") == roll.seq
            public = roll.but(visibility="public", reader=None)
            rolling.release(table, "roll_changed", public, open=is_open)

    def _with_its_sequels(self, table: Table, audience: Audience) -> list[int]:
        """Its spends, and their amendments and its own. Not one that merely reopened the roll."""
        seqs = [self.entry]
        for later in table.memory.about(self.entry):
            cited = (event["entry"] for event in later.find("regraded", "amended"))
            if later.audience == audience and any(seq in seqs for seq in cited):
                seqs.append(later.seq)
        return seqs
