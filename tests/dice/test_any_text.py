from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.dice.notation import parse
from rollbook.dice.rolling import roll
from rollbook.refusal import Refusal
from tests.dice.formulas import ChosenDice, formulas, one_of

scraps = one_of(
    "d|D|w|F|%|0|1|6|20|999999|+|-|−|*|/|(|)|[|]|[+]|@|@a|#|!|k|kh|dl|r|ro|rr|min|max|cs|<|>=|=|x"
    "|é|İ|½|٣|{|}|'| |\u00a0|\u200b|\ud800|1d6|2d20"
)
texts = (
    st.text(st.characters(exclude_categories=()))
    | st.lists(scraps, max_size=10).map("".join)
    | st.tuples(formulas, st.lists(scraps, max_size=2).map("".join)).map("".join)
    | formulas
)


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(texts, st.sampled_from([0, 3, -1_000_000]), st.sampled_from([None, "higher", "lower"]))
def test_any_text_is_refused_at_a_column_or_reads_back_and_rolls(text, stat, keep):
    try:
        formula = parse(text)
        bound = formula.bind(dict.fromkeys(formula.stats, stat))
    except Refusal as refusal:
        column = refusal.values["column"]
        assert refusal.status == 422
        assert 1 <= column <= len(text) + 1
        details = refusal.detail.en, refusal.detail.fr
        assert all(str(column).encode() in detail.encode() for detail in details)
        return

    again = parse(formula.text)
    assert (again.sum, again.text, again.comment) == (formula.sum, formula.text, "")
    assert (again.advantage, again.disadvantage) == (formula.advantage, formula.disadvantage)

    for choose in (min, max, Random(1).randint):
        dice = ChosenDice(choose)
        result = roll(bound, dice, "roll", keep)
        assert abs(result.total) < 2**53
        assert sum(value for _, _, value in result.terms) == result.total
        assert len(dice.drawn) <= (2000 if keep else 1000)
        assert result.dropped == sorted(set(result.dropped) & set(range(len(dice.drawn))))
