"""Reading dice notation. Any text gives a formula, or a refusal that points at its column.

sum      = product {("+" | "-") product} ["+"]
product  = factor {("*" | "/") factor}
factor   = {"+" | "-"} operand {"[" label "]"}
operand  = number | [number] "d" sides {modifier} | "@" name | "(" sum ")"
"""

import re
from dataclasses import replace
from functools import lru_cache

from rollbook.dice import mistakes
from rollbook.dice.cursor import Cursor
from rollbook.dice.formula import Formula, caption
from rollbook.dice.modifiers import MODIFIER, WORD_ENDS, read_modifiers, refuse_comparison
from rollbook.dice.parts import (
    MAX_CHARACTERS,
    MAX_DICE,
    MAX_LEVELS,
    MAX_NUMBER,
    Group,
    Handful,
    Negative,
    Number,
    Operand,
    Part,
    Product,
    Stat,
    Sum,
    leaves,
)
from rollbook.names import stat_key

_LETTER = r"(?:[^\W\d]|[\u0300-\u036f])"
_SHAPE = rf"[0-9]+|%|f{WORD_ENDS}"
_DICE = re.compile(rf"([0-9]*) *[dw] *({_SHAPE})")
_DICE_WITHOUT_SIDES = re.compile(rf"[0-9]* *[dw](?!['’/]?{_LETTER}|/ | +{_LETTER})")
# A hyphen is a minus, except before a word: `@sang-froid`, but `@str-1` and `@str-d4`.
_STAT = re.compile(rf"(?:{_LETTER}|[0-9]|(?:-(?![dw] *(?:{_SHAPE}))|['’])(?={_LETTER}))+")
_WORD = re.compile(rf"{_LETTER}+")
_LONG_WORD = re.compile(rf"{_LETTER}{{3,}}+(?![0-9])")
_TIMES_X = re.compile(r"x *[0-9(@]|x *d[0-9]")
_LABEL = re.compile(r"\[([^\[\]]*)\]")
_DANGLING_PLUS = re.compile(r"(?:\+ *)+(?=(?:\[ *[+-] *\] *)*(?:#|$))")
_LAST_MARK = re.compile(r"\[ *([+-]) *\] *$")


@lru_cache(maxsize=2048)
def parse(text: str) -> Formula:
    """The formula that a text spells. Raises a `Refusal` with a `column` if there is none."""
    return _Reader(text).formula()


class _Reader:
    def __init__(self, text: str) -> None:
        self.cursor = Cursor(text)
        self.levels = 0
        self.dice = 0
        self.last_dice: Handful | None = None
        self.dice_end = -1
        self.marks: set[str] = set()

    def formula(self) -> Formula:
        terms = self.sum()
        if self.cursor.take(_DANGLING_PLUS):
            self.labels()
        typed, early_marks = self.cursor.typed[: self.cursor.at].strip(), set(self.marks)
        comment = self.comment()
        marks = "".join(f"[{mark}]" for mark in sorted(self.marks))
        text = f"{terms} {marks}".rstrip()
        if len(text) > MAX_CHARACTERS:  # Tidying adds characters: `d6k` is `1d6kh1`.
            text = typed + "".join(f"[{m}]" for m in sorted(self.marks - early_marks))
        return Formula(
            text=text,
            sum=terms,
            stats=tuple(dict.fromkeys(s.key for s in leaves(terms) if isinstance(s, Stat))),
            dice=self.dice,
            advantage="+" in self.marks,
            disadvantage="-" in self.marks,
            comment=comment,
            captions=tuple(caption(term) for _, term in terms.terms),
        )

    def sum(self) -> Sum:
        terms: list[tuple[int, Part]] = []
        operator = "+"
        while operator:
            sign, term = 1 if operator == "+" else -1, self.product()
            terms.append((-sign, term.inner) if isinstance(term, Negative) else (sign, term))
            operator = "" if self.cursor.sees(_DANGLING_PLUS) else self.cursor.take_sign("+-")
        return Sum(tuple(terms))

    def product(self) -> Part:
        first, rest = self.factor(), []
        while operator := self.cursor.take_sign("*/"):
            rest.append((operator, self.factor()))
        return Product(first, tuple(rest), column=first.column) if rest else first

    def factor(self) -> Part:
        labels = self.labels()
        column, negative = self.cursor.column, False
        while sign := self.cursor.take_sign("+-"):
            negative ^= sign == "-"
        operand = self.operand()
        if labels := labels + self.labels():
            operand = replace(operand, labels=labels)
        return Negative(operand, column=column) if negative else operand

    def operand(self) -> Operand:
        cursor, column = self.cursor, self.cursor.column
        if dice := cursor.take(_DICE):
            return self.handful(dice)
        if cursor.take(_DICE_WITHOUT_SIDES):
            raise cursor.unexpected(mistakes.SIDES)
        if (number := cursor.take_number()) is not None:
            return Number(number, column=column)
        if cursor.take_sign("@"):
            return self.stat(column)
        if cursor.take_sign("("):
            return self.group(column)
        if cursor.next.isalpha() and (word := cursor.sees(_WORD)):
            raise mistakes.BARE_WORD(column=column, word=cursor.typed[word.start() : word.end()])
        raise cursor.unexpected(mistakes.OPERAND)

    def handful(self, dice: re.Match[str]) -> Handful:
        column, count, shape = dice.start() + 1, int(dice[1] or 1), dice[2].upper()
        self.dice += count
        if self.dice > MAX_DICE:
            raise mistakes.TOO_MANY_DICE(column=column, limit=MAX_DICE, dice=str(self.dice))
        if shape == "F":
            sides, lowest = 3, -1
        elif shape == "%":
            sides, lowest = 100, 1
        else:
            sides, lowest, shape = int(shape), 1, str(int(shape))
        if sides == 0:
            raise mistakes.NO_SIDES(column=dice.start(2) + 1)
        if sides > MAX_NUMBER:
            raise mistakes.TOO_MANY_SIDES(column=dice.start(2) + 1, limit=MAX_NUMBER)
        bare = Handful(count, shape, sides, lowest, column=column)
        self.last_dice = read_modifiers(self.cursor, bare)
        self.dice_end = self.cursor.at
        return self.last_dice

    def stat(self, column: int) -> Stat:
        found = self.cursor.sees(_STAT)
        name = self.cursor.typed[found.start() : found.end()] if found else ""
        if not (key := stat_key(name)):
            raise self.cursor.unexpected(mistakes.STAT_NAME)
        self.cursor.take(_STAT)
        return Stat(name, key, column=column)

    def group(self, column: int) -> Group:
        self.levels += 1
        if self.levels > MAX_LEVELS:
            raise mistakes.TOO_DEEP(column=column, limit=MAX_LEVELS)
        inner = self.sum()
        if not self.cursor.take_sign(")"):
            if not self.cursor.next or self.cursor.sees(_DANGLING_PLUS):
                raise mistakes.UNCLOSED(column=column, opening="(")
            self.refuse_near_misses()
            raise self.cursor.unexpected(mistakes.OPERATOR)
        self.levels -= 1
        return Group(inner, column=column)

    def labels(self) -> str:
        """The labels that stand here, tidied. `[+]` and `[-]` are noted for the whole formula."""
        labels = ""
        while found := self.cursor.take(_LABEL):
            label = " ".join(self.cursor.typed[found.start(1) : found.end(1)].split())
            if (mark := found[1].strip()) in ("+", "-"):
                self.marks.add(mark)
            elif label:
                labels += f"[{label}]"
        if self.cursor.next == "[":
            raise mistakes.UNCLOSED(column=self.cursor.column, opening="[")
        return labels

    def comment(self) -> str:
        cursor = self.cursor
        if not cursor.next or cursor.take_sign("#"):
            return cursor.typed[cursor.at :].strip()
        self.refuse_near_misses()
        # Letters stuck to dice are more likely a mistyped modifier than a comment.
        stuck = not cursor.after_space and (
            cursor.at == self.dice_end or not cursor.sees(_LONG_WORD)
        )
        if not cursor.next.isalpha() or stuck:
            raise cursor.unexpected(mistakes.OPERATOR)
        end = len(cursor.plain)
        while mark := _LAST_MARK.search(cursor.plain, cursor.at, end):
            self.marks.add(mark[1])
            end = mark.start()
        return cursor.typed[cursor.at : end].strip()

    def refuse_near_misses(self) -> None:
        """Notation in the wrong place must not pass for a comment and change the total."""
        cursor = self.cursor
        if self.last_dice:
            refuse_comparison(cursor, self.last_dice)
        if modifier := cursor.sees(MODIFIER):
            raise mistakes.STRAY_MODIFIER(column=cursor.column, modifier=modifier[0])
        if cursor.sees(_TIMES_X):
            raise mistakes.LETTER_X(column=cursor.column)
        if cursor.sees(_DICE):
            raise cursor.unexpected(mistakes.OPERATOR)
