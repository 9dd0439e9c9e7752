"""Where faces come from. The rules never know which source they draw from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict

from rollbook.refusal import Reason, Refusal

TOO_FEW_FACES = Reason(
    422,
    "wrong_face_count",
    "{given} faces given, but at least one more is needed: a d{sides} ({role})",
    "{given} face(s) donnée(s), mais il en faut au moins une de plus : un d{sides} ({role})",
)
TOO_MANY_FACES = Reason(
    422,
    "wrong_face_count",
    "{given} faces given, but this draws {drawn} dice",
    "{given} face(s) donnée(s), mais ce jet demande {drawn} dé(s)",
)
IMPOSSIBLE_FACE = Reason(
    422,
    "impossible_face",
    "face {position} is {face}, but this d{sides} shows {lowest} to {highest}",
    "la face n° {position} vaut {face}, mais ce d{sides} va de {lowest} à {highest}",
)


def is_about_faces(refusal: Refusal) -> bool:
    return refusal.code in (TOO_FEW_FACES.code, IMPOSSIBLE_FACE.code)


class Die(TypedDict):
    """A die as the ledger records it. `lowest` is left out when the faces start at 1."""

    role: str
    sides: int
    face: int
    lowest: NotRequired[int]


class OtherDiceNeeded(Exception):
    """The rules asked for a die that this source does not have."""


class Dice(ABC):
    """A source of faces, which remembers what it gave."""

    def __init__(self) -> None:
        self.drawn: list[Die] = []

    def draw(self, role: str, sides: int, *, lowest: int = 1, zero_is_ten: bool = False) -> int:
        """One face from `lowest` to `lowest + sides - 1`. The role says what the die is for."""
        die: Die = {"role": role, "sides": sides, "face": 0}
        if lowest != 1:
            die["lowest"] = lowest
        die["face"] = face = self.face(die, zero_is_ten)
        self.drawn.append(die)
        return face

    @abstractmethod
    def face(self, die: Die, zero_is_ten: bool) -> int:
        """What the next die shows."""

    def finish(self) -> None:  # noqa: B027 - most sources have nothing to check
        """Called once the command is decided."""


class PhysicalDice(Dice):
    """Faces that someone rolled at the table and typed in, in draw order."""

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__()
        self._faces = faces

    def face(self, die: Die, zero_is_ten: bool) -> int:
        position, sides, lowest = len(self.drawn), die["sides"], die.get("lowest", 1)
        if position == len(self._faces):
            raise TOO_FEW_FACES(given=position, sides=sides, role=die["role"])
        face = self._faces[position]
        if zero_is_ten and sides == 10 and face == 0:
            return 10
        highest = lowest + sides - 1
        if not lowest <= face <= highest:
            raise IMPOSSIBLE_FACE(
                position=position + 1, face=face, sides=sides, lowest=lowest, highest=highest
            )
        return face

    def finish(self) -> None:
        if len(self.drawn) != len(self._faces):
            raise TOO_MANY_FACES(given=len(self._faces), drawn=len(self.drawn))


def _kind(die: Die) -> tuple[str, int, int]:
    return die["role"], die["sides"], die.get("lowest", 1)


class RecordedDice(Dice):
    """The dice of a stored entry: exactly those, in that order. With none, it stops a dry run."""

    def __init__(self, recorded: Sequence[Die] = ()) -> None:
        super().__init__()
        self._recorded = recorded

    def face(self, die: Die, zero_is_ten: bool) -> int:
        position = len(self.drawn)
        if position == len(self._recorded) or _kind(self._recorded[position]) != _kind(die):
            raise OtherDiceNeeded
        return self._recorded[position]["face"]

    def finish(self) -> None:
        if len(self.drawn) != len(self._recorded):
            raise OtherDiceNeeded


class KeptDice(Dice):
    """For a correction: a die keeps its face where role and sides match, the rest are fresh."""

    def __init__(self, kept: Iterable[Die], fresh: Dice) -> None:
        super().__init__()
        self._kept = list(kept)
        self._fresh = fresh

    def face(self, die: Die, zero_is_ten: bool) -> int:
        role, sides, lowest = kind = _kind(die)
        for position, old in enumerate(self._kept):
            if _kind(old) == kind:
                return self._kept.pop(position)["face"]
        return self._fresh.draw(role, sides, lowest=lowest, zero_is_ten=zero_is_ten)
