"""Why a formula is refused. Each refusal points at a column of the text as typed."""

from rollbook.language import Phrase
from rollbook.refusal import Reason


def _french(text: str) -> str:
    for loose in (" :", " ;", " »", "« "):
        text = text.replace(loose, loose.replace(" ", "\N{NO-BREAK SPACE}"))
    return text


def _at_column(code: str, en: str, fr: str) -> Reason:
    return Reason(422, code, "column {column}: " + en, _french("colonne {column} : " + fr))


OPERAND = Phrase("a number, dice or an @stat", "un nombre, des dés ou une @caractéristique")
OPERATOR = Phrase("one of + - * /", "un signe + - * ou /")
NUMBER = Phrase("a whole number", "un nombre entier")
SIDES = Phrase("the number of sides, % or F", "le nombre de faces, % ou F")
STAT_NAME = Phrase("the name of a stat", "le nom d’une caractéristique")
THE_END = Phrase("the end of the formula", "la fin de la formule")
QUOTED = Phrase('"{text}"', _french("« {text} »"))

UNEXPECTED = _at_column(
    "bad_formula",
    "expected {expected}, found {found}",
    "il faut {expected}, et non {found}",
)
UNREADABLE = _at_column(
    "bad_formula",
    "a formula cannot hold the character {character}",
    "une formule ne peut pas contenir le caractère {character}",
)
UNCLOSED = _at_column(
    "bad_formula",
    'this "{opening}" is never closed',
    "ce signe « {opening} » n’est jamais refermé",
)
BARE_WORD = _at_column(
    "bad_formula",
    'expected a number, dice or an @stat, found "{word}"; if it is a stat, write @{word}',
    "il faut un nombre, des dés ou une @caractéristique, et non « {word} » ; "
    "si c’est une caractéristique, écrivez @{word}",
)
LETTER_X = _at_column(
    "bad_formula",
    "to multiply, write * or ×, not x",
    "pour multiplier, écrivez * ou ×, et non x",
)
STRAY_MODIFIER = _at_column(
    "bad_formula",
    '"{modifier}" goes straight after its dice, as in 4d6kh3+1; a comment can start with #',
    "« {modifier} » se place juste après ses dés, comme dans 4d6kh3+1 ; "
    "un commentaire peut commencer par #",
)
AFTER_COUNT = _at_column(
    "bad_formula",
    'cs turns the dice into a count, so write "{modifier}" before it',
    "cs change les dés en un décompte : écrivez « {modifier} » avant",
)
NO_SIDES = _at_column("bad_formula", "a die has at least 1 side", "un dé a au moins 1 face")

AMBIGUOUS_REROLL = _at_column(
    "ambiguous_formula",
    "r rerolls once in some tools, and until the face differs in others: "
    "write {dice}ro{target} to reroll once, or {dice}rr{target} to keep rerolling",
    "selon les outils, r relance une seule fois ou jusqu’à obtenir une autre face : écrivez "
    "{dice}ro{target} pour relancer une fois, ou {dice}rr{target} pour relancer autant qu’il faut",
)
AMBIGUOUS_COMPARISON = _at_column(
    "ambiguous_formula",
    "{target} counts successes in some tools, and compares the total in others: "
    "write {dice}cs{target} to count the dice, or leave it out and send {fields} to compare "
    "the total",
    "selon les outils, {target} compte les réussites ou compare le total : "
    "écrivez {dice}cs{target} pour compter les dés, ou retirez-le et envoyez {fields} pour "
    "comparer le total",
)
AMBIGUOUS_DROP = _at_column(
    "ambiguous_formula",
    "a second d drops dice in some tools, and rolls more in others: "
    "write {dice}dl{number} to drop the lowest, or {dice}+d{number} to add a die",
    "selon les outils, un second d écarte des dés ou en lance d’autres : écrivez "
    "{dice}dl{number} pour écarter les plus bas, ou {dice}+d{number} pour ajouter un dé",
)
AMBIGUOUS_EXPLOSION = _at_column(
    "ambiguous_formula",
    "a second ! merges the added dice in some tools, and explodes them twice in others: "
    "write a single !, which already explodes the dice that it adds",
    "selon les outils, un second « ! » fusionne les dés ajoutés ou les fait exploser deux fois : "
    "écrivez un seul « ! », qui fait déjà exploser les dés qu’il ajoute",
)

ENDLESS = _at_column(
    "endless_formula",
    'every face of a d{shape} sets off "{modifier}", so the roll could not end',
    "chaque face d’un d{shape} déclenche « {modifier} » : le jet ne finirait jamais",
)
DIVISION_BY_DICE = _at_column(
    "division_by_dice",
    "a formula cannot divide by dice",
    "une formule ne peut pas diviser par des dés",
)
DIVISION_BY_ZERO = _at_column(
    "division_by_zero",
    "this divides by {divisor}, and the divisor cannot be 0",
    "la formule divise par {divisor}, or un diviseur ne peut pas valoir 0",
)

TOO_LONG = _at_column(
    "formula_too_long",
    "a formula has at most {limit} characters, this one has {length}",
    "une formule compte au plus {limit} caractères, celle-ci en a {length}",
)
TOO_DEEP = _at_column(
    "formula_too_deep",
    "a formula has at most {limit} levels of parentheses",
    "une formule compte au plus {limit} niveaux de parenthèses",
)
TOO_MANY_DICE = _at_column(
    "too_many_dice",
    "a formula rolls at most {limit} dice, this makes {dice}",
    "une formule lance au plus {limit} dés, en voici {dice}",
)
TOO_MANY_SIDES = _at_column(
    "too_many_sides",
    "a die has at most {limit} sides",
    "un dé a au plus {limit} faces",
)
NUMBER_TOO_LARGE = _at_column(
    "number_too_large",
    "a number is at most {limit}",
    "un nombre vaut au plus {limit}",
)
TOTAL_TOO_LARGE = _at_column(
    "total_too_large",
    "the total could go beyond ±{limit} here",
    "le total pourrait ici dépasser ±{limit}",
)
