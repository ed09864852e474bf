"""What is sure to have happened by the time that a command runs."""

import pytest

from ways.shell import action_of


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("a && b && z", "ab"),
        ("a; b && z", "b"),
        ("a || b && z", ""),
        ("a && b || z", ""),
        ("a | b && z", ""),
        ("! a && z", ""),
        ("a & z", ""),
        ("a || exit 1; z", "a"),
        ("if a; then z; fi", "a"),
        ("if a; then b; fi; z", ""),
        ("a && for x in $y; do z; done", "a"),
    ],
)
def test_which_commands_have_succeeded(text, sure):
    *earlier, last = action_of(text, "/p").commands
    assert "".join(earlier[place].words[0] for place in sorted(last.after_success_of)) == sure


@pytest.mark.parametrize(
    ("text", "sure"), [("a && b && z", {0, 1}), ("a && b; z", set()), ("a || b && z", set())]
)
def test_in_powershell_too(text, sure):
    assert action_of(text, "/p", dialect="powershell").commands[-1].after_success_of == sure


def test_a_redirect_empties_a_file_unless_it_appends():
    (command,) = action_of("x >a 2>b >>c &>d &>>e <f 2>&1 >/dev/null >|g", "/p").commands
    assert command.emptied == ("/p/a", "/p/b", "/p/d", "/p/g")
