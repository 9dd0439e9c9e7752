"""The order of turns. What a turn allows is each system's to say."""

from typing import Literal

from msgspec import to_builtins
from msgspec.structs import replace

from rollbook.campaign.character import Character
from rollbook.campaign.command import Command, DiceCommand
from rollbook.campaign.commands.clock import Party, check_distinct
from rollbook.campaign.fields import CharacterId
from rollbook.campaign.reasons import INVALID, TOO_MANY
from rollbook.campaign.state import Combat
from rollbook.campaign.table import Table
from rollbook.language import Phrase
from rollbook.refusal import Reason

MOST_FIGHTERS = 200

COMBAT_RUNNING = Reason(
    409, "combat_running", "a combat is already running", "un combat est déjà en cours"
)
NO_COMBAT = Reason(409, "no_combat", "no combat is running", "aucun combat n’est en cours")
IN_COMBAT = Reason(
    409, "in_combat", "{name} is already in the combat", "{name} participe déjà au combat"
)
NOT_IN_COMBAT = Reason(
    409, "not_in_combat", "{name} is not in the combat", "{name} ne participe pas au combat"
)
NOT_YOURS_TO_END = Reason(
    403,
    "not_your_turn_to_end",
    "only the GM, or the player whose turn it is, may end the turn",
    "seuls le MJ et le joueur dont c’est le tour peuvent y mettre fin",
)
_IS_PUBLIC = Phrase(
    "must be public, since everyone sees the order of turns",
    "doit valoir public, car tout le monde voit l’ordre des tours",
)


class _Entering(DiceCommand):
    who = "gm"

    def check_public(self) -> None:
        if self.visibility not in (None, "public"):
            raise INVALID(field="visibility", problem=_IS_PUBLIC)


class StartCombat(_Entering):
    """Start a combat, in the listed order unless the system rolls initiative."""

    label = Phrase("Start a combat", "Engager un combat")
    says = Phrase("A combat begins", "Le combat s’engage")
    example = {"characters": ["ana", "drone"]}

    type: Literal["start_combat"]
    characters: Party

    def decide(self, table: Table) -> None:
        self.check_public()
        check_distinct(self.characters)
        fighters = [table.target(id) for id in self.characters]
        if table.campaign.combat:
            raise COMBAT_RUNNING()
        ranks = {who.id: rank for who in fighters if (rank := table.system.initiative(who))}
        order = sorted(self.characters, key=lambda id: ranks.get(id, []), reverse=True)
        able = (id for id in order if _takes_turns(table, id))
        _record(table, "combat_started", Combat(order, next(able, order[0]), 1, ranks))


class JoinCombat(_Entering):
    """Add a character to the running combat. The others keep their places."""

    label = Phrase("Join the combat", "Rejoindre le combat")
    says = Phrase("{character} joins the combat", "{character} rejoint le combat")
    example = {"character": "drone"}

    type: Literal["join_combat"]
    character: CharacterId

    def decide(self, table: Table) -> None:
        self.check_public()
        who, combat = table.target(self.character), _running(table)
        if who.id in combat.order:
            raise IN_COMBAT(name=who.name)
        if len(combat.order) >= MOST_FIGHTERS:
            raise TOO_MANY(most=MOST_FIGHTERS, what=Phrase("fighters", "combattants"))
        rank = table.system.initiative(who)
        ranks = combat.ranks | {who.id: rank} if rank else combat.ranks
        order = sorted([*combat.order, who.id], key=lambda id: ranks.get(id, []), reverse=True)
        _record(table, "combat_changed", replace(combat, order=order, ranks=ranks))


class LeaveCombat(Command):
    """Take a character out of the combat. If it was their turn, the next one begins."""

    label = Phrase("Leave the combat", "Quitter le combat")
    says = Phrase("{character} leaves the combat", "{character} quitte le combat")
    example = {"character": "drone"}
    who = "gm"

    type: Literal["leave_combat"]
    character: CharacterId

    def decide(self, table: Table) -> None:
        who, combat = table.character(self.character), _running(table)
        if who.id not in combat.order:
            raise NOT_IN_COMBAT(name=who.name)
        table.mention(who)
        if combat.order == [who.id]:
            _end(table)
            return
        if combat.turn == who.id:
            combat = _pass_turn(table, combat, leaving=who)
        order = [id for id in combat.order if id != who.id]
        ranks = {id: rank for id, rank in combat.ranks.items() if id != who.id}
        _record(table, "combat_changed", replace(combat, order=order, ranks=ranks))


class NextTurn(Command):
    """End the turn. Characters who are out of action or archived are passed over."""

    label = Phrase("Next turn", "Tour suivant")
    says = Phrase("Next turn", "Tour suivant")

    type: Literal["next_turn"]

    def decide(self, table: Table) -> None:
        combat = _running(table)
        if not table.is_gm:
            sheet = table.character(combat.turn).sheet
            if sheet.hidden or sheet.owner != table.author.id:
                raise NOT_YOURS_TO_END()
        _pass_turn(table, combat)


class EndCombat(Command):
    """End the combat."""

    label = Phrase("End the combat", "Terminer le combat")
    says = Phrase("The combat ends", "Le combat prend fin")
    who = "gm"

    type: Literal["end_combat"]

    def decide(self, table: Table) -> None:
        _running(table)
        _end(table)


def _running(table: Table) -> Combat:
    if table.campaign.combat is None:
        raise NO_COMBAT()
    return table.campaign.combat


def _takes_turns(table: Table, id: str) -> bool:
    sheet = table.character(id).sheet
    return not (sheet.out_of_action or sheet.archived)


def _pass_turn(table: Table, combat: Combat, leaving: Character | None = None) -> Combat:
    size, now = len(combat.order), combat.order.index(combat.turn)
    places = range(now + 1, now + size + (leaving is None))
    able = (at for at in places if _takes_turns(table, combat.order[at % size]))
    place = next(able, places[0])
    after = replace(combat, turn=combat.order[place % size], round=combat.round + place // size)
    table.mention(table.character(after.turn))
    _record(table, "turn_passed", after)
    table.system.turn_passed(table)
    return after


def _end(table: Table) -> None:
    _record(table, "combat_ended", None)
    table.system.combat_ended(table)


def _record(table: Table, type: str, after: Combat | None) -> None:
    table.announce(type, before=to_builtins(table.campaign.combat), after=to_builtins(after))
