"""Called rolls: the GM fixes the terms, then a player throws, once."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import to_builtins
from pydantic import Field

from rollbook.campaign.audience import Audience
from rollbook.campaign.command import Command, DiceCommand
from rollbook.campaign.fields import MemberId, Seq, kind
from rollbook.campaign.reasons import INVALID, TOO_MANY
from rollbook.campaign.state import Call
from rollbook.campaign.table import Table
from rollbook.dice.sources import OtherDiceNeeded, RecordedDice
from rollbook.language import Phrase
from rollbook.refusal import Reason, Refusal

MOST_OPEN_CALLS = 200

InnerCommand = Annotated[dict[str, Any], kind("command")]

CALL_NOT_OPEN = Reason(
    409,
    "call_not_open",
    "entry {seq} is not a call that waits: a call is thrown once",
    "l’entrée {seq} n’est pas un jet demandé en attente : il ne se lance qu’une fois",
)
NOT_THE_THROWER = Reason(
    403,
    "not_the_thrower",
    "call {seq} is not yours to throw",
    "ce n’est pas à vous de lancer le jet demandé {seq}",
)
NOT_YOUR_CHOICE = Reason(
    403,
    "not_your_choice",
    "{field} is for the character's owner or the GM to choose",
    "le choix de {field} revient au joueur du personnage ou au MJ",
)
_NOT_A_ROLL = Phrase(
    "must be a command that draws dice", "doit être une commande qui lance des dés"
)
_THE_THROWERS = Phrase("is for the thrower to give", "revient à qui lance les dés")
_FIXED = Phrase("is not left to the thrower", "n’est pas laissé au choix de qui lance")
_NOT_A_PLAYER = Phrase("must be a player or a GM", "doit être un joueur ou un MJ")


class CallRoll(Command):
    """Fix a roll's terms before any die. By default the character's owner throws it."""

    label = Phrase("Call for a roll", "Demander un jet")
    says = Phrase("{author} calls for a roll: {command}", "{author} demande un jet : {command}")
    example = {"command": {"type": "roll", "expression": "1d20", "character": "ana", "against": 12}}
    who = "gm"

    type: Literal["call"]
    command: InnerCommand
    thrower: MemberId | None = None

    def decide(self, table: Table) -> None:
        called = self._called(table)
        trial = _try(table, called.model_copy(update={"visibility": None}))
        character = getattr(called, "character", None) or next(iter(trial.named), None)
        thrower = self._thrower(table, character)
        if len(table.campaign.calls) >= MOST_OPEN_CALLS:
            raise TOO_MANY(most=MOST_OPEN_CALLS, what=Phrase("open calls", "jets en attente"))
        if not trial.audience.is_public and called.visibility != "public":
            is_player = thrower and table.campaign.members[thrower].role == "player"
            table.fix_audience(Audience("secret", thrower if is_player else None))
        table.named |= trial.named
        call = Call(self.command, character, thrower, *table.audience)
        table.tell("called", entry=table.seq, after=to_builtins(call))

    def _called(self, table: Table) -> DiceCommand:
        called = table.rules.parse(self.command)
        if not (isinstance(called, DiceCommand) and called.is_play) or isinstance(called, Throw):
            raise INVALID(field="command", problem=_NOT_A_ROLL)
        for field in ("faces", "nonce", "seal"):
            if getattr(called, field) is not None:
                raise INVALID(field=f"command.{field}", problem=_THE_THROWERS)
        return called

    def _thrower(self, table: Table, character: str | None) -> str | None:
        if self.thrower is None:
            sheet = table.character(character).sheet if character else None
            return sheet.owner if sheet and not sheet.hidden else None
        member = table.campaign.member(self.thrower)
        if member.role not in ("gm", "player"):
            raise INVALID(field="thrower", problem=_NOT_A_PLAYER)
        return member.id


def _try(table: Table, command: Command) -> Table:
    """Play a command up to its first die. What the state refuses now, it may allow by then."""
    trial = Table(table.campaign, table.rules, table.author, RecordedDice(), table.memory)
    trial.peeked = table.peeked
    try:
        with suppress(OtherDiceNeeded):
            trial.play(command)
    except Refusal as refusal:
        if refusal.status != 409:
            raise
    return trial


class Throw(DiceCommand):
    """Throw a called roll. `with` holds the roller's own choices, such as `die` and `spend`."""

    label = Phrase("Throw", "Lancer")
    says = Phrase("{command} (called in #{call})", "{command} (demandé au n° {call})")
    example = {"call": 12}
    who = "member"

    type: Literal["throw"]
    call: Seq
    chosen: dict[str, Any] | None = Field(None, alias="with")

    def decide(self, table: Table) -> None:
        call = self._call(table)
        command = call.command | self._choices(table, call)
        called = table.rules.parse(command)
        table.record({"type": "call_thrown", "entry": self.call}, _audience(call))
        table.is_gm = True
        table.play(called)
        table.tell("thrown", entry=self.call, command=command)

    def _call(self, table: Table) -> Call:
        call = table.campaign.calls.get(self.call)
        if call is None or not call.audience.is_public:
            entry, _ = table.read(self.call)
            is_read = call and (table.is_gm or table.author.viewer.reads(call.audience))
            if entry.audience.is_public and not is_read:
                call = None  # corrected into hiding: to this player, it was cancelled
        if call is None:
            raise CALL_NOT_OPEN(seq=self.call)
        if not table.is_gm and call.thrower != table.author.id:
            raise NOT_THE_THROWER(seq=self.call)
        return call

    def _choices(self, table: Table, call: Call) -> dict[str, Any]:
        kind = table.rules.kinds[call.command["type"]]
        assert issubclass(kind, DiceCommand)
        # A player who could pick the visibility could open a roll that the GM meant to hide.
        usual = call.command.get("visibility") or call.visibility
        if self.visibility not in (None, usual) and not table.is_gm:
            raise INVALID(field="visibility", problem=_FIXED)
        for field in sorted(self.chosen or ()):
            if field not in kind.choices or call.command.get(field) is not None:
                raise INVALID(field=f"with.{field[:100]}", problem=_FIXED)
            if field == "spend" and not table.is_gm:  # the points are not the thrower's
                sheet = table.character(call.character).sheet
                if sheet.hidden or sheet.owner != table.author.id:
                    raise NOT_YOUR_CHOICE(field=field)
        return self.chosen or {}


def _audience(call: Call) -> Audience | None:
    return call.audience if call.audience.is_public else None
