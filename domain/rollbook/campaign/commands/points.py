"""Points spent and gained, wounds and healing."""

from typing import Literal

from rollbook.campaign.character import Character
from rollbook.campaign.command import Command, DiceCommand
from rollbook.campaign.commands.rolls import edge_of
from rollbook.campaign.fields import Amount, CharacterId, Expression, PoolName
from rollbook.campaign.reasons import DEAD, GM_ONLY, NOT_ENOUGH
from rollbook.campaign.rolling import land_rolled
from rollbook.campaign.table import Table
from rollbook.language import Phrase

# Pools that count harm: their owner may not spend them away.
HARM_POOLS = ("health", "wounds", "stress", "non_lethal", "psyche")


class Spend(Command):
    """Take points from a pool. More than is left is refused."""

    label = Phrase("Spend", "Dépenser")
    says = Phrase("{character} spends {amount} {pool}", "{character} dépense {amount} en {pool}")
    example = {"character": "ana", "pool": "chance", "amount": 2}

    type: Literal["spend"]
    character: CharacterId
    pool: PoolName
    amount: Amount

    def decide(self, table: Table) -> None:
        who = table.actor(self.character)
        if self.pool in HARM_POOLS and not table.is_gm:
            raise GM_ONLY(what=Phrase("spending {pool}", "dépenser {pool}").fill(pool=self.pool))
        if self.pool not in ("health", "wounds"):
            who.spend(self.pool, self.amount)
        elif self.amount > (left := who.pool(self.pool).value):
            raise NOT_ENOUGH(needs=self.amount, pool=self.pool, has=left)
        else:
            table.system.wound(who, self.pool, self.amount)


class Gain(Command):
    """Add points to a pool, up to its maximum."""

    label = Phrase("Gain", "Gagner")
    says = Phrase("{character} gains {amount} {pool}", "{character} gagne {amount} en {pool}")
    example = {"character": "ana", "pool": "stress", "amount": 1}
    who = "gm"

    type: Literal["gain"]
    character: CharacterId
    pool: PoolName
    amount: Amount

    def decide(self, table: Table) -> None:
        who = table.actor(self.character)
        who.pool(self.pool)
        table.system.check_restorable(self.pool)
        if self.pool in HARM_POOLS and self.pool != "stress" and who.has("dead"):
            raise DEAD(name=who.name)
        who.gain(self.pool, self.amount)


class _ByAmount(DiceCommand):
    character: CharacterId
    amount: Amount | Expression
    pool: PoolName = "health"
    advantage: bool = False
    disadvantage: bool = False

    def patient(self, table: Table) -> Character:
        who = table.actor(self.character)
        who.pool(self.pool)
        table.system.check_woundable(self.pool)
        return who

    def rolled(self, who: Character, expression: str, role: str) -> int:
        formula = who.formula(expression)
        edge = edge_of(formula, self.advantage, self.disadvantage)
        return who.table.roll_amount(who, formula, role, edge)


class Wound(_ByAmount):
    """Wound by a number or a formula. No armour applies."""

    label = Phrase("Wound", "Blesser")
    says = Phrase("{character} takes {amount} damage", "{character} subit {amount} de dégâts")
    example = {"character": "ana", "amount": "2d10"}

    type: Literal["wound"]

    def decide(self, table: Table) -> None:
        who = self.patient(table)
        if isinstance(self.amount, int):
            table.system.wound(who, self.pool, self.amount)
        else:
            land_rolled(table, who, self.pool, self.rolled(who, self.amount, "damage"), "wounded")


class Heal(_ByAmount):
    """Heal by a number or a formula, up to the maximum."""

    label = Phrase("Heal", "Soigner")
    says = Phrase("{character} is healed for {amount}", "{character} reçoit {amount} de soins")
    example = {"character": "ana", "amount": "1d6+2"}
    who = "gm"

    type: Literal["heal"]

    def decide(self, table: Table) -> None:
        who = self.patient(table)
        table.system.check_restorable(self.pool)
        if who.has("dead"):
            raise DEAD(name=who.name)
        if isinstance(self.amount, int):
            who.heal(self.pool, self.amount)
        else:
            land_rolled(table, who, self.pool, self.rolled(who, self.amount, "heal"), "healed")
