"""The game clock, and rest."""

from typing import Annotated, Literal

from pydantic import Field

from rollbook.campaign.character import Character
from rollbook.campaign.command import Command, DiceCommand
from rollbook.campaign.commands.rolls import edge_of
from rollbook.campaign.fields import Amount, CharacterId, Expression, Key
from rollbook.campaign.reasons import INVALID, unknown
from rollbook.campaign.rolling import land_rolled
from rollbook.campaign.sheet import Pool
from rollbook.campaign.table import Table
from rollbook.dice.formula import Formula
from rollbook.language import Phrase

MOST_REST_DICE = 1_000

Party = Annotated[list[CharacterId], Field(min_length=1, max_length=100)]

_TOO_MANY_DICE = Phrase(
    "would roll {dice} dice, and the limit is {most}", "demanderait {dice} dés, pour {most} au plus"
)


def check_distinct(characters: list[str]) -> None:
    if twice := next((id for id in characters if characters.count(id) > 1), None):
        problem = Phrase("lists “{id}” twice", "cite « {id} » deux fois").fill(id=twice)
        raise INVALID(field="characters", problem=problem)


def move_clock(table: Table, minutes: int) -> None:
    if minutes:
        now = table.campaign.minute
        table.announce("time_passed", before=now, after=now + minutes)
        for who in table.everyone():
            table.system.time_passes(who, minutes)


class PassTime(Command):
    """Move the game clock."""

    label = Phrase("Pass time", "Avancer l’horloge")
    says = Phrase("Time passes: {minutes} min", "Le temps passe : {minutes} min")
    example = {"minutes": 90}
    who = "gm"

    type: Literal["pass_time"]
    minutes: Amount

    def decide(self, table: Table) -> None:
        move_clock(table, self.minutes)


class Rest(DiceCommand):
    """Move the clock, then give each character the system's recovery, its pools', and `heal`."""

    label = Phrase("Rest", "Repos")
    says = Phrase("A rest of {hours} h for {characters}", "Repos de {hours} h pour {characters}")
    example = {"characters": ["ana"], "hours": 8, "heal": "1d10"}
    who = "gm"

    type: Literal["rest"]
    characters: Party
    hours: Amount
    kind: Key | None = None
    heal: Amount | Expression | None = None
    clock: bool = True

    def decide(self, table: Table) -> None:
        check_distinct(self.characters)
        party = [table.actor(id) for id in self.characters]
        self._check_kind(table, party)
        recoveries = [self._recovery(who) for who in party]
        dice = sum(by.dice for lines in recoveries for _, by, _ in lines if isinstance(by, Formula))
        if dice > MOST_REST_DICE:
            raise INVALID(
                field="characters", problem=_TOO_MANY_DICE.fill(dice=dice, most=MOST_REST_DICE)
            )
        if self.clock:
            move_clock(table, self.hours * 60)
        for who, lines in zip(party, recoveries, strict=True):
            if not who.has("dead"):
                table.system.rest(who, self.hours)
                for pool, by, role in lines:
                    _recover(who, pool, by, role)

    def _check_kind(self, table: Table, party: list[Character]) -> None:
        """A kind of rest that no sheet knows is a typo, and would silently give nothing back."""
        if self.kind is None:
            return
        sheets = [who.sheet for who in table.everyone() if not who.sheet.hidden]
        sheets += [who.sheet for who in party]
        known = {kind for sheet in sheets for pool in sheet.pools.values() for kind in pool.recover}
        if known and self.kind not in (*known, "short", "long"):
            raise unknown("rest", self.kind, known)

    def _recovery(self, who: Character) -> list[tuple[str, int | Formula, str]]:
        lines = [
            (name, _amount(who, pool, pool.recover[self.kind]), "recover")
            for name, pool in sorted(who.sheet.pools.items())
            if self.kind in pool.recover
        ]
        if self.heal is not None:
            lines.append(("health", _amount(who, who.pool("health"), self.heal), "heal"))
        return lines


def _amount(who: Character, pool: Pool, amount: int | str) -> int | Formula:
    if amount == "all":
        return pool.max or 0
    if amount == "half":
        return max(1, (pool.max or 0) // 2)
    return amount if isinstance(amount, int) else who.formula(amount)


def _recover(who: Character, pool: str, by: int | Formula, role: str) -> None:
    if isinstance(by, int):
        who.heal(pool, by, "rested")
    else:
        amount = who.table.roll_amount(who, by, role, edge_of(by, False, False))
        land_rolled(who.table, who, pool, amount, "rested")
