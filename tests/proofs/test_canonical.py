"""Our quick canonical JSON is RFC 8785's."""

import rfc8785
from hypothesis import example, given
from hypothesis import strategies as st

from rollbook.proofs.canonical import canonical

texts = st.text() | st.text('a"\\/\x00\x08\x1f\x7fé\u2028\ue000\uffff\U0001f3b2', max_size=3)
values = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | texts,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=6),
    max_leaves=12,
)


@given(values)
@example([{"\uffff": 1, "\U0001f3b2": {"\ue000": 1, "\U00010000": 2}}])
@example("".join(map(chr, range(0x100))))
def test_canonical_json_is_that_of_the_reference_library(value):
    assert canonical(value) == rfc8785.dumps(value)
