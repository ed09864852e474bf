"""Whatever the parsers are given, they answer or refuse; they never crash."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ways.base.errors import WaysError
from ways.base.project import Project
from ways.steps import call, prompt, quoting, readers, template
from ways.steps.library import Library
from ways.steps.model import Macro

NAMES = {"": {"a": "x", "n": 2, "l": [1, "b"]}, "result": {"r": {"k": None}}}
TOKENS = """a n l l[0] l.9 result.r.k 1 -2.5 'q' " ( ) , | ?? == < not and or
    join count truncate default json }} {{"""
MANY = settings(max_examples=300)


def soup(pieces, gap=""):
    return st.lists(st.sampled_from(pieces), max_size=12).map(gap.join)


@MANY
@given(soup(TOKENS.split(), " "))
def test_placeholders(inside):
    with suppress(WaysError):
        json.dumps(template.render(f"{{{{{inside}}}}}", NAMES), allow_nan=False)


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("n == 2 or n == 3 and false", True),
        ("not n == 3", True),
        ("'10' > '9'", True),
        ("'1.0' == '1'", False),
        ("result.gone ?? result.r.k ?? l[-1] | upper", "B"),
        ("a | replace('x', '}}') | split('') | count", 1),
    ],
)
def test_operators_bind_as_documented(source, value):
    assert template.render(f"{{{{ {source} }}}}", NAMES) == value


@given(st.text(), st.text("{}a"))
def test_a_value_is_inserted_as_it_is(text, braces):
    assert template.render("<{{a}}{{b}}>", {"": {"a": text, "b": braces}}) == f"<{text}{braces}>"


@MANY
@given(
    soup(
        [
            *"'\"`$\\ \n;()[]{}#é",
            "{{a}}",
            "{{a}}",
            "<<E\n",
            "<<'E'\n",
            "\nE\n",
            "sh -c ",
            "eval ",
            "printf -v",
            "$((",
        ]
    )
)
def test_scripts_never_hold_a_value(script):
    with suppress(WaysError):
        built = quoting.build(f"true; {script}", {"": {"a": "VALUE"}})
        assert "VALUE" not in built.argv[2].replace("WAYS_VALUE", "")


@given(soup([*"'\" \n=a", "--", "--param", "--yes", "k=v"]))
def test_typed_arguments(text):
    words, pairs, _ = prompt.arguments(text, Macro("m", Path("m")))
    assert sum(word.count("a") for word in words + pairs) >= text.replace("--param", "").count("a")


SAMPLE = {
    "params": {"a": {"type": "int", "default": 1, "enum": [1], "min": 0}, "b": {"default": "x"}},
    "env": ["A"],
    "preconditions": [{"always": "a > 0"}, {"file_size_gt": ["/etc/passwd", 1], "message": "m"}],
    "steps": [
        {"id": "w", "action": "write_file", "params": {"path": "f", "content": "{}"}, "retry": {"delay": 1}},
        {"action": "json_set", "params": {"input_file": "f", "path": "a", "value": "{{a}}"}, "timeout": 9},
        {"branch": {"on": "{{a}}", "cases": {"1": [{"emit": {"topic": "t", "event": "e"}}]}, "default": []}},
        {"loop": {"over": [1], "as": "x", "until": "x", "steps": [{"sequence": [{"emit": "{{x}}"}]}]}},
        {"parallel": {"max_concurrent": 2, "steps": [{"use": "git_diff", "with": {"range": "a"}}]}},
        {"try": [".file f -- a"], "catch": [{"error": "*", "do": [".info"], "then": "fail"}], "finally": []},
        {
            "action": "recovery.retry",
            "params": {"step": {"action": "run_command", "params": {"command": ["ls"], "env": {}}}},
        },
        {"end": {"status": "success", "output": "{{result.w}}"}},
    ],
    "outputs": [{"name": "o", "value": "{{b}}"}],
    "agent_hints": {"danger_level": "safe"},
}
ODD = [None, True, -1, 1.5, "", "text", "{{a}}", "${a}", ".x", "\0", [], [[]], [None], {}, {"k": []}]


def damaged(value):
    """The value with one part at a time replaced by something that does not belong there."""
    yield from ODD
    if isinstance(value, dict):
        yield from (value | {key: each} for key in value for each in damaged(value[key]))
    elif isinstance(value, list):
        yield from (
            [*value[:at], each, *value[at + 1 :]] for at in range(len(value)) for each in damaged(value[at])
        )


@pytest.mark.parametrize("key", ["params", "parameters"])
def test_a_damaged_macro_gets_a_message(macros, box, key):
    sample = {key if name == "params" else name: value for name, value in SAMPLE.items()}
    library, request = Library(Project(box.project)), call.Invocation("shell", dry=True)
    outcomes = []
    for document in [sample, *list(damaged(sample))[:: 3 if key == "parameters" else 2]]:
        [macro] = readers.read(json.dumps(document), Path("m.yaml"))
        outcomes.append(call.call(library, macro, request).envelope["error"])
    assert outcomes[0] == "" and sum(map(bool, outcomes)) > len(outcomes) / 3
