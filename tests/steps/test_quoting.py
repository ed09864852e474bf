"""A value reaches its program unchanged, and never as shell syntax, wherever its placeholder stands."""

import os
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ways.base.errors import WaysError
from ways.steps import quoting

# Each command, and what it prints with @ for the value.
PLACES = [
    ("printf %s {{v}}", "@"),
    ("printf %s a{{v}}b{{v}}", "a@b@"),
    ('printf %s "a {{v}} b"', "a @ b"),
    ("printf %s 'a {{v}} $b'", "a @ $b"),
    ("printf %s $'a\\t{{v}}\\t'", "a\t@\t"),
    ("printf %s \"it's {{v}}\" '\"{{v}}'", "it's @\"@"),
    ('printf %s "$(printf %s. {{v}})"', "@."),
    ("printf %s \"$(printf %s. '{{v}}')\"", "@."),
    ('printf %s "`printf %s. {{v}}`"', "@."),
    ('x={{v}}; printf %s "$x"', "@"),
    ('export x={{v}}; printf %s "$x"', "@"),
    ('a=({{v}} z); printf %s "${a[0]}"', "@"),
    ('printf %s "${none:-{{v}}}"', "@"),
    ("printf %s ${none:-{{v}}}", "@"),
    ("printf %s é ${{v}}", "é$@"),
    ('printf %s "${{v}}" "\\{{v}}" "\\${{v}}" "\\\\{{v}}"', "$@\\@$@\\@"),
    ("printf %s '\\{{v}}' '${{v}}'", "\\@$@"),
    ("printf ok # {{v}}", "ok"),
    ("[[ {{v}} == {{v}} ]] && [ {{v}} = {{v}} ] && printf same", "same"),
    ("case {{v}} in {{v}}) printf same;; esac", "same"),
    ('for x in {{v}}; do printf %s "$x"; done', "@"),
    ("f() { printf %s {{v}}; }; (f)", "@"),
    ("cat <<< {{v}}", "@\n"),
    ("cat <(printf %s {{v}})", "@"),
    ("cat <<EOF\n'{{v}}' \"{{v}}\" $((1+1))\nEOF", "'@' \"@\" 2\n"),
    ("cat <<EOF | cat\n{{v}}\nEOF\nprintf %s {{v}}", "@\n@"),
    ("cat <<EOF\n$(printf %s. {{v}})\nEOF", "@.\n"),
    ("cat <<'EOF'\n$HOME `x` \\ ${{v}}\n{{v}}\nEOF\n", "$HOME `x` \\ $@\n@\n"),
    ("cat <<-'EOF'\n\ta {{v}}\n\tEOF\n", "a @\n"),
    ("sh -c 'printf %s {{v}}'", "@"),
    ("sh -c 'printf %s \"a {{v}}\"'", "a @"),
    ('bash -c "printf %s {{v}}"', "@"),
    ("env bash -ec \"printf %s 'a {{v}}'\"", "a @"),
    ("sh -c \"sh -c 'printf %s {{v}}'\"", "@"),
    ("sh -c 'printf %s \"$1\"' sh {{v}}", "@"),
    ("echo x | xargs -I{} sh -c 'printf %s {} {{v}}'", "x@"),
    ("eval printf %s {{v}}", "@"),
    ('eval "printf %s {{v}}"', "@"),
    ("trap 'printf %s {{v}}' EXIT", "@"),
    (["printf", "%s", "{{v}}", "a {{v}}"], "@a @"),
    (["sh", "-c", "printf %s {{v}} '{{v}}' \"{{v}}\""], "@@@"),
    (["timeout", "5", "bash", "-o", "pipefail", "-c", "printf %s {{v}}"], "@"),
    (["bash", "-c", "-o", "pipefail", "printf %s {{v}}"], "@"),
    (["{{shell}}", "-c", "printf %s {{v}}"], "@"),
    ("{{shell}} -c 'printf %s {{v}}'", "@"),
    ("$BASH -c 'printf %s {{v}}'", "@"),
]
PIECES = [
    *"'\"`$\\;&|<>(){}*?~#! \t\né-",
    "$(touch x)",
    "`touch x`",
    "; touch x",
    "{{v}}",
    "${v}",
    "EOF",
    "a",
]
hostile = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def printed(command, value, cwd):
    built = quoting.build(command, {"": {"v": value, "shell": "sh"}})
    env = {"PATH": os.defpath, "LC_ALL": "C.UTF-8", **built.variables}
    done = subprocess.run(built.argv, env=env, cwd=cwd, capture_output=True, stdin=subprocess.DEVNULL)
    assert not os.listdir(cwd)
    return done.stdout.decode()


@pytest.mark.parametrize(("command", "expected"), PLACES, ids=range(len(PLACES)))
@settings(max_examples=8)
@given(value=hostile)
@example(value="'; touch x #")
@example(value='"; touch x; "  $(touch x) * \\')
@example(value="a\nEOF\nWAYS_END_OF_TEXT\ntouch x")
def test_a_value_arrives_unchanged(tmp_path, command, expected, value):
    assert printed(command, value, tmp_path) == expected.replace("@", value)


@pytest.mark.parametrize(
    "command",
    [
        "echo $(( {{v}} + 1 ))",
        "echo $[ {{v}} + 1 ]",
        'echo "$(( {{v}} + 1 ))"',
        "(( x = {{v}} + 1 )); echo $x",
        "[[ {{v}} -eq 2 ]] && echo 3",
        '[[ 1 -lt "{{v}}" ]] && echo 3',
        "let x={{v}}+1; echo $x",
        "declare -i x={{v}}; echo $((x + 1))",
        "a=(1 2 3); echo ${a[{{v}}]}",
        "a[{{v}}]=3; echo ${a[2]}",
        "s=123; echo ${s:{{v}}}",
        "for ((i = {{v}}; i < 3; i++)); do echo 3; done",
        "bash -c 'echo $(( {{v}} + 1 ))'",
        "cat <<EOF\n$(( {{v}} + 1 ))\nEOF",
        "cat <<EOF\n$[ {{v}} + 1 ]\nEOF",
        "echo $(( $(echo {{v}}) + 1 ))",
        "n={{v}}; echo $((n + 1))",
    ],
)
def test_where_bash_does_arithmetic_only_a_whole_number_passes(tmp_path, command):
    assert printed(command, "2", tmp_path) == "3\n"
    with pytest.raises(WaysError, match="not a whole number"):
        printed(command, "a[$(touch x)]", tmp_path)


@pytest.mark.parametrize("command", ["sh <<EOF\necho {{v}}\nEOF", "bash -e <<< 'echo {{v}}'", "echo '{{v}}"])
def test_a_place_that_cannot_be_made_safe_is_refused(command):
    with pytest.raises(WaysError, match=r"would be code|not valid bash"):
        list(quoting.warnings(command))


def test_a_list_is_one_argument_for_each_item(tmp_path):
    for command in ("printf '<%s>' {{v}}", ["printf", "<%s>", "{{v}}"]):
        assert printed(command, ["a b", "*"], tmp_path) == "<a b><*>"


def test_a_lone_placeholder_and_the_raw_filter_are_code_and_say_so(tmp_path):
    for command in ("{{v}}", "{{v}}\n", "true; {{v | raw}}", ["sh", "-c", "{{v}}"], "sh -c {{v}}"):
        assert printed(command, "echo a && echo b", tmp_path) == "a\nb\n"
        assert list(quoting.warnings(command))
    assert not list(quoting.warnings("echo {{v}}"))


@pytest.mark.parametrize("value", ["a\0b", "x" * 200_000], ids=["NUL", "long"])
def test_a_value_that_no_argument_can_hold_is_refused(tmp_path, value):
    with pytest.raises(WaysError, match="stdin"):
        printed("echo {{v}}", value, tmp_path)
