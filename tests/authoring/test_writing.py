from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ways.authoring import writing
from ways.base import frontmatter
from ways.catalog import fields

PIECES = [*"ab1 '\"\\#:-*[]{}|>,&!%@`~?é\t", "null", "true", "---", "\\b", " # ", ": "]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


@settings(max_examples=300)
@given(texts, texts)
def test_both_readers_get_back_what_was_written(one, other):
    values = {"one": one, "many": [one, other]}
    block, _, body = frontmatter.split(writing.way_text(values, "---\nText"))
    written, problems = fields.read(block, Path())
    assert {key: field.value for key, field in written.items()} == values == yaml.safe_load(block)
    assert (problems, body) == ([], "---\nText\n")
