"""Reading what follows dice: `kh3`, `!`, `ro1`, `min2`, `cs>=7`."""

import re
from dataclasses import replace

from rollbook.dice import mistakes
from rollbook.dice.cursor import Cursor
from rollbook.dice.parts import (
    Clamp,
    CountSuccesses,
    Explode,
    Handful,
    Modifier,
    Reroll,
    Select,
    Target,
)

# A name is a modifier only if the rest of its word is modifiers too, so `kill` is not `k`.
WORD_ENDS = r"(?=(?:k[hl]?|d[hl])*(?:r[or]?|cs|min|max)?(?![^\W\d_]))"
MODIFIER = re.compile(
    rf"!|(?:k[hl]?|d[hl]){WORD_ENDS}|(?:r[or]|cs)(?![^\W\d_])|(?:min|max)(?= *-? *[0-9])"
)
_COMPARISON = re.compile("[<>]=?|[=≤≥]")
_BARE_REROLL = re.compile(r"r *((?:[<>]=?|[=≤≥])? *-?[0-9]+)|r *$")
_BARE_DROP = re.compile("d([0-9]+)")
_BARE_COMPARISON = re.compile("([<>]=?|[=≤≥]) *(-?[0-9]{1,7})")
_SPELLED = {"≤": "<=", "≥": ">="}
_SELECTIONS = {
    "k": Select("kh", 1),
    "kh": Select("kh", 1),
    "kl": Select("kl", 1),
    "dh": Select("dh", 1),
    "dl": Select("dl", 1),
}


def read_modifiers(cursor: Cursor, handful: Handful) -> Handful:
    """These dice with the modifiers that follow them."""
    modifiers: list[Modifier] = []
    while name := cursor.take(MODIFIER):
        column = name.start() + 1
        modifier = _read(cursor, name[0])
        if modifiers and isinstance(modifiers[-1], CountSuccesses):
            raise mistakes.AFTER_COUNT(column=column, modifier=str(modifier))
        if isinstance(modifier, Explode) and modifier in modifiers:
            raise mistakes.AMBIGUOUS_EXPLOSION(column=column)
        if _is_endless(modifier, handful):
            raise mistakes.ENDLESS(column=column, shape=handful.shape, modifier=str(modifier))
        modifiers.append(modifier)
    handful = replace(handful, modifiers=tuple(modifiers))
    _refuse_ambiguous(cursor, handful)
    return handful


def _read(cursor: Cursor, name: str) -> Modifier:
    if name == "!":
        return Explode()
    if name in _SELECTIONS:
        count = cursor.take_number()
        return _SELECTIONS[name] if count is None else replace(_SELECTIONS[name], count=count)
    if name in ("min", "max"):
        return Clamp("min" if name == "min" else "max", _signed_number(cursor))
    comparison = found[0] if (found := cursor.take(_COMPARISON)) else "="
    target = Target.of(_SPELLED.get(comparison, comparison), _signed_number(cursor))
    return CountSuccesses(target) if name == "cs" else Reroll(name == "ro", target)


def _signed_number(cursor: Cursor) -> int:
    sign = -1 if cursor.take_sign("-") else 1
    if (number := cursor.take_number()) is None:
        raise cursor.unexpected(mistakes.NUMBER)
    return sign * number


def _is_endless(modifier: Modifier, handful: Handful) -> bool:
    if isinstance(modifier, Reroll) and not modifier.once:
        return handful.lowest in modifier.target and handful.highest in modifier.target
    return isinstance(modifier, Explode) and handful.sides == 1


def _refuse_ambiguous(cursor: Cursor, handful: Handful) -> None:
    if found := cursor.sees(_BARE_REROLL):
        target = (found[1] or "1").replace(" ", "")
        raise mistakes.AMBIGUOUS_REROLL(column=cursor.column, dice=str(handful), target=target)
    if found := cursor.sees(_BARE_DROP):
        raise mistakes.AMBIGUOUS_DROP(column=cursor.column, dice=str(handful), number=found[1])


def refuse_comparison(cursor: Cursor, last_dice: Handful) -> None:
    """Refuses `3d6>4`, and says how to write each of its readings."""
    if not (found := cursor.sees(_BARE_COMPARISON)):
        return
    target = Target.of(_SPELLED.get(found[1], found[1]), int(found[2]))
    if target.spelling.startswith("<"):
        fields = f'"against": {target.high}, "under": true'
    else:
        fields = f'"against": {target.low}'
    uncounted = tuple(m for m in last_dice.modifiers if not isinstance(m, CountSuccesses))
    dice = str(replace(last_dice, modifiers=uncounted))
    raise mistakes.AMBIGUOUS_COMPARISON(
        column=cursor.column, dice=dice, target=target.spelling, fields=fields
    )
