"""decide(state, command, dice): the one way from a command to its events."""

from rollbook.campaign.command import Command, DiceCommand
from rollbook.campaign.reasons import GM_ONLY, READS_ONLY
from rollbook.campaign.state import Member
from rollbook.campaign.table import Table
from rollbook.refusal import Reason

NO_PHYSICAL_DICE = Reason(
    403,
    "physical_dice_not_allowed",
    "you may not enter physical dice: the option physical_dice is “{option}”",
    "vous ne pouvez pas saisir de dés physiques : l’option physical_dice vaut « {option} »",
)
STALE_SEAL = Reason(
    409,
    "stale_seal",
    "that seal is not your pending one: read it again from /me",
    "ce sceau n’est plus le vôtre : relisez-le sur /me",
)


def check_may_write(author: Member) -> None:
    if author.role not in ("gm", "player"):
        raise READS_ONLY()


def check_role(author: Member, kind: type[Command], name: str) -> None:
    if kind.who == "anyone":
        return
    check_may_write(author)
    if kind.who == "gm" and author.role != "gm":
        raise GM_ONLY(what=name)


def decide(table: Table, command: Command) -> None:
    """Leave the command's events on the table, or raise a refusal."""
    check_role(table.author, type(command), command.type)
    if isinstance(command, DiceCommand):
        _check_dice(table, command)
    table.play(command)
    table.command = command
    table.close()


def opens_secret(table: Table, command: Command) -> bool:
    """Whether the entry uses up its author's dice secret.

    A hidden command does so even when it draws nothing: the header, which everyone reads,
    must not tell a hit from a miss.
    """
    if not isinstance(command, DiceCommand):
        return False
    drew = bool(table.dice.drawn) and command.physical_faces is None
    return drew or not table.audience.is_public


def _check_dice(table: Table, command: DiceCommand) -> None:
    option = table.options["physical_dice"]
    allowed = option == "everyone" or (option == "gm" and table.is_gm)
    if command.physical_faces is not None and not allowed:
        raise NO_PHYSICAL_DICE(option=option)
    if command.seal is not None and command.seal != table.campaign.seals[table.author.id].hash:
        raise STALE_SEAL()
