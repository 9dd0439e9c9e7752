"""A whole rule system: 2d6 + a stat must reach 8. Failing earns grit, and grit pushes a roll."""

from typing import Any, Literal

from rollbook.rules import (
    CheckCommand,
    Command,
    Dice,
    Number,
    Options,
    Phrase,
    Pool,
    Reason,
    Roll,
    RuleSystem,
    Seq,
    Settings,
    Sheet,
    StatName,
    Table,
    given,
    total_of,
)

PUSH = 2

NOT_A_FAILURE = Reason(
    409, "not_a_failure", "roll {seq} did not fail", "le jet {seq} n’est pas un échec"
)
NO_GRIT = Reason(
    409,
    "no_grit",
    "there is no grit left from earlier rolls",
    "il ne reste pas de cran gagné sur un jet précédent",
)


class Check(CheckCommand):
    """2d6 + a stat, at or above the campaign's mark."""

    label = Phrase("Check", "Test")
    says = Phrase("{character} rolls {stat}", "{character} teste {stat}")
    example = {"character": "mira", "stat": "wits"}

    type: Literal["two_dice.check"]
    stat: StatName

    def decide(self, table: Table) -> None:
        who = table.actor(self.character)
        stat = who.stat(self.stat)
        who.must_be_able()
        table.roll(who, terms=[stat], against=[given("mark", table.options["mark"])])

    @classmethod
    def throw(cls, roll: Roll, dice: Dice) -> Roll:
        return roll.but(faces=[dice.draw("check", 6), dice.draw("check", 6)])

    @classmethod
    def grade(cls, roll: Roll) -> Roll:
        total = sum(roll.faces) + total_of(roll.terms)
        margin = total - total_of(roll.against_terms)
        return roll.but(total=total, margin=margin, outcome="success" if margin >= 0 else "failure")

    @classmethod
    def consequences(cls, table: Table, roll: Roll) -> None:
        if not roll.succeeded:
            table.character(roll.character).gain("grit", 1)

    @classmethod
    def offers(cls, roll: Roll) -> list[dict[str, Any]]:
        return [{"type": "two_dice.push", "roll": roll.seq}]


class Push(Command):
    """Spend one grit to add 2 to a failed roll that is still open."""

    label = Phrase("Push", "Forcer")
    says = Phrase("{character} pushes roll #{roll}", "{character} force le jet n° {roll}")
    example = {"roll": 12}

    type: Literal["two_dice.push"]
    roll: Seq

    def decide(self, table: Table) -> None:
        roll = table.open_roll(self.roll)
        who = table.character(roll.character)
        if roll.succeeded:
            raise NOT_A_FAILURE(seq=roll.seq)
        if who.pool("grit").value <= table.gave(roll, "grit"):
            raise NO_GRIT()
        who.spend("grit", 1)
        table.regrade(roll.but(terms=[*roll.terms, given("grit", PUSH, "spend")]))


class TwoDiceOptions(Options):
    mark: Number = 8


class TwoDice(RuleSystem):
    name = "two_dice"
    title = Phrase("Two dice", "Deux dés")
    summary = Phrase("2d6 plus a stat, with grit", "2d6 plus une caractéristique, avec du cran")
    commands = (Check, Push)
    options = TwoDiceOptions
    required_stats = ("brawn", "wits")
    words = {
        "brawn": Phrase("Brawn", "Muscles"),
        "wits": Phrase("Wits", "Astuce"),
        "grit": Phrase("Grit", "Cran"),
        "mark": Phrase("mark to reach", "score à atteindre"),
    }

    def default_pools(self, sheet: Sheet, options: Settings) -> dict[str, Pool]:
        return {"grit": Pool(1, 3)}
