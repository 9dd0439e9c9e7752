"""A rule system joined to the core commands, and the shelf of installed systems."""

from collections.abc import Iterable, Iterator
from typing import get_args

from rollbook.campaign.command import Command, RollCommand
from rollbook.campaign.commands import CORE_COMMANDS, KEEPER_COMMANDS
from rollbook.campaign.entry import Json
from rollbook.campaign.fields import validated
from rollbook.campaign.reasons import INVALID, unknown
from rollbook.campaign.roll import Roll
from rollbook.campaign.system import RuleSystem
from rollbook.campaign.words import WORDS
from rollbook.language import Phrase
from rollbook.refusal import Reason

SYSTEM_MISSING = Reason(
    409,
    "system_missing",
    "the rule system “{name}”{version} is not installed here",
    "le système de règles « {name} »{version} n’est pas installé ici",
)
_DEEPEST_COMMAND = 2  # a correction of a call


def type_of(command: type[Command]) -> str:
    return str(get_args(command.model_fields["type"].annotation)[0])


class Rules:
    def __init__(self, system: RuleSystem, shelf: "Shelf") -> None:
        self.system = system
        self.shelf = shelf
        self.commands = {type_of(each): each for each in (*CORE_COMMANDS, *system.commands)}
        self.kinds = self.commands | {type_of(each): each for each in KEEPER_COMMANDS}
        self.words = {**WORDS, **system.words}

    def kind_of(self, command: object, within: str = "") -> type[Command]:
        """The class of a command that a member sent."""
        name = command.get("type") if isinstance(command, dict) else None
        if not isinstance(name, str):
            problem = Phrase("must name a command", "doit nommer une commande")
            raise INVALID(field=f"{within}.type".lstrip("."), problem=problem)
        if name not in self.commands:
            raise unknown("command", name, self.commands)
        return self.commands[name]

    def parse(self, command: Json, depth: int = 0) -> Command:
        """Check a command that a member sent, and any that it holds."""
        within = ".".join(["command"] * depth)
        parsed = validated(self.kind_of(command, within), command, within)
        if (inner := command.get("command")) is not None:
            if depth == _DEEPEST_COMMAND:
                raise INVALID(field=within, problem=Phrase("is too deep", "est trop imbriquée"))
            self.parse(inner, depth + 1)
        return parsed

    def parse_stored(self, command: Json) -> Command:
        """The same for an entry's command, which may be one that only the server writes."""
        return validated(self.kinds.get(command["type"]) or self.kind_of(command), command)

    def roll_kind(self, roll: Roll) -> type[RollCommand]:
        kind = self.kinds[roll.kind]
        assert issubclass(kind, RollCommand)
        return kind

    def word(self, key: str) -> Phrase:
        plain = key.replace("_", " ")
        return self.words.get(key) or Phrase(plain, plain)


class Shelf:
    """Rule systems by name and version. Play uses the latest, and an audit the entry's own."""

    def __init__(self, systems: Iterable[RuleSystem]) -> None:
        ordered = sorted(systems, key=lambda system: (system.name, system.version))
        self._all = {(system.name, system.version): Rules(system, self) for system in ordered}
        self._latest = {name: rules for (name, _), rules in self._all.items()}

    def __iter__(self) -> Iterator[Rules]:
        return iter(self._latest.values())

    def choose(self, name: str) -> Rules:
        """The system that a new campaign asks for."""
        if name not in self._latest:
            raise unknown("system", name, self._latest)
        return self._latest[name]

    def get(self, name: str, version: int | None = None) -> Rules:
        rules = self._latest.get(name) if version is None else self._all.get((name, version))
        if rules is None:
            raise SYSTEM_MISSING(name=name, version=f" (version {version})" if version else "")
        return rules
