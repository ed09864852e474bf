import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ways.catalog.regex import Text, compile_regex
from ways.matching.literals import required


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("ECONNREFUSED", {"econnrefused"}),
        (r"\bPermission denied \(publickey", {"permission denied (publickey"}),
        (r"(?m)^(jest|vitest): (command )?not found|\<ERESOLVE\>", {"not found", "eresolve"}),
        ("连接被拒绝", {"连接被拒绝"}),
        (r"failed|\d+", None),
        ("(warning)?", None),
        ("[[:alpha:]]abc", None),
        (r"\pL+ing", None),
        ("ошибка", None),
    ],
)
def test_the_words_of_a_regex(source, words):
    assert required(compile_regex(source).pattern) == words


PIECES = st.sampled_from(["abc", "ABD", "bcd", "a", ".", r"\b", r"\w", "[ab]", "[^c]", r"\.", " ", "^", "$"])
REGEXES = st.recursive(
    PIECES,
    lambda inner: st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner).map(lambda pair: "({}|{})".format(*pair)),
        st.tuples(inner, st.sampled_from(["?", "*", "+", "{2}", "{0,2}"])).map(lambda p: "({}){}".format(*p)),
    ),
    max_leaves=6,
)
TEXTS = st.lists(st.sampled_from(["abc", "Abd", "BCD", "a", "b", ".", " ", "\n"]), max_size=8).map("".join)


@settings(max_examples=500)
@given(REGEXES, TEXTS)
def test_no_text_that_a_regex_matches_is_ruled_out(source, text):
    regex = compile_regex(source)
    words = required(regex.pattern)
    if words is not None and regex.find(Text.of(text)) is not None:
        assert any(word in text.lower() for word in words)
