import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.matching.catalogs import catalog_of
from ways.matching import commands, index
from ways.shell import action_of


def hits(pattern, command):
    catalog = catalog_of(x="commands: '" + pattern.replace("'", "''") + "'")
    return bool(commands.find(index.of(catalog), action_of(command, "/project")))


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("git commit", "cd x && git -C y commit"),
        ("^git commit", "git --no-pager -c a=b   commit -m x"),
        ("git commit", "git \\\n  commit"),
        ("git commit", "if true; then 'git' \"commit\"; fi"),
        ("git commit", "git 2>/dev/null commit"),
        ("git commit", "git commit -m \"$(cat <<'E'\nit's (so)\nE\n)\""),
        ("git push", "git commit -F - <<E && git push\ntext\nE"),
        ("^gh ", "FOO=1 timeout 5 gh pr list"),
        ("^gh ", "sudo -u me /usr/bin/gh pr list"),
        ("^gh ", "env -i A=b nice -n 5 gh pr list"),
        ("^gh ", "$(gh pr list)"),
        ("^gh ", 'echo "n: `gh pr list`"'),
        ("^gh ", "export A=$(gh pr list)"),
        ("^gh ", "diff <(gh pr list) f"),
        ("^gh ", "bash -c 'gh pr list'"),
        ("^gh ", "bash -lc \"sh -c 'gh pr list'\""),
        ("^gh ", 'eval "gh pr list"'),
        ("^gh ", "ls | xargs -n 1 gh pr view"),
        ("^gh ", "cat <<E\n$(gh pr list)\nE"),
        ("^gh$", "gh > out"),
        ("jest", "npx jest"),
        ("^pytest", "uv run python -m pytest"),
        ("JEST", "run majestic.txt jest"),
        (r"operator\.sh", "./operator.sh start"),
        ("docs/scripts/doc", "./docs/scripts/doc lint"),
        ("^PYTHONPATH", "PYTHONPATH=. python x"),
        (r"curl.*\| *sh", "curl -s https://example.com/i|sh"),
        (r"^curl.*\| *sh", "cd x && sudo curl u | sudo sh"),
        (r"git diff.*\>", "git diff > x.patch"),
        (r"git diff.*\>", "cd x && git diff>x.patch"),
        ("psql.*drop table", 'psql -c "DROP TABLE x"'),
        ("git commit", "git commit -m 'never closed"),
    ],
)
def test_hits(pattern, command):
    assert hits(pattern, command)


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("git commit", 'echo "git commit"'),
        ("git commit", "echo git commit"),
        ("git commit", "grep 'git commit' f"),
        ("git commit", "cat <<E\ngit commit\nE"),
        ("git commit", "cat <<'E'\n$(git commit)\nE"),
        ("git commit", "cat <<< 'git commit'"),
        ("git commit", "ls # git commit"),
        ("git commit", "grep '$(git commit)' f"),
        ("git commit", "git log --grep='a git commit'"),
        ("git commit", 'MSG="then git commit"'),
        ("git.*push", "git log | grep push"),
        ("git.*push", "git log; ls push"),
        ("^gh ", "echo gh pr"),
        ("gh", "command -v gh"),
        ("jest", "cat majestic.txt"),
        ("jest", "grep 'jest' f"),
        (r"curl.*\| *sh", "echo 'curl x | sh'"),
    ],
)
def test_misses(pattern, command):
    assert not hits(pattern, command)


NOISE = st.sampled_from(["ls -la", "cd 'a b'", "A=1 make", "cat f | wc -l", "x=$(date)", "true > /dev/null"])
WRAP = st.sampled_from(
    ["{}", "({})", "{{ {}; }}", "v=$({})", "if true; then {}; fi", "while {}; do :; done", "bash -c {q}"]
)


@given(st.lists(NOISE, max_size=3), st.sampled_from([" && ", "; ", "\n", " || "]), st.lists(WRAP, max_size=3))
def test_a_command_is_found_however_it_is_nested_and_never_once_quoted(noise, joint, wraps):
    script = joint.join([*noise, "git commit -m x"])
    for wrap in wraps:
        script = wrap.format(f" {script} ", q=shlex.quote(script))
    assert hits("^git commit", script)
    assert not hits("git commit", f"grep {shlex.quote(script)} f")


@given(st.text("ab |&;()<>$`'\"\\\n{}#=-é\ud800\0"))
def test_any_text_can_be_split(text):
    assert hits("^zork", f"zork\n{text}")


@pytest.mark.parametrize(
    "filler",
    ["true && " * 25_000, "touch " + "file " * 40_000 + ";", "(" * 5000 + "a" + " )" * 5000 + ";"],
    ids=["chain", "words", "depth"],
)
def test_a_200_kb_command_works(filler):
    assert hits("^git commit", filler + "git commit")


@pytest.mark.parametrize(
    "command",
    [
        "bash -c -- 'git commit'",
        "bash -c -o pipefail 'git commit'",
        "su x -c 'git commit'",
        "$SHELL -c 'git commit'",
        "sudo \"${SHELL}\" -lc 'git commit'",
        "trap 'git commit' EXIT",
    ],
)
def test_text_that_is_handed_to_a_shell_is_matched(command):
    assert hits("^git commit", command)


@pytest.mark.parametrize(
    "command", ["echo su x -c 'git commit'", "grep 'su' -c 'git commit'", "sh -c true 'git commit'"]
)
def test_text_that_only_stands_near_a_shell_is_not_matched(command):
    assert not hits("^git commit", command)


@pytest.mark.parametrize(
    "template",
    [
        "git status | sort | head\n{} 2>&1",
        "cat >f <<E; {}\ntext\nE",
        "time {{ {}; }}",
        "cat <<E\n  $({})\nE",
        "bash <<E\n{}\nE",
        "bash -s <<< '{}'",
        "echo '{}' | sh",
        "rtk {}",
        "mise exec node@20 -- {}",
        "aws-vault exec p -- {}",
        "direnv exec . {}",
        "op run --env-file .env -- {}",
        "doppler run -p x -- {}",
        "nix develop .#ci -c {}",
        "nix-shell -p git --run '{}'",
        "npm exec -- {}",
        "watch -n 5 '{}'",
        "fd -e c -x {}",
        "never_called() {{ {}; }}",
    ],
)
def test_a_command_is_not_hidden_by_what_stands_around_it(template):
    assert hits("^git reset --hard", template.format("git reset --hard"))


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("^cargo publish", "cargo +stable publish"),
        ("^kubectl delete", "kubectl -v 6 delete pod x"),
        ("^git commit", "G=git; $G commit"),
        ("^grep .*-r", "grep -n -r pytest docs"),
    ],
)
def test_a_regex_that_begins_at_the_program_hits(pattern, command):
    assert hits(pattern, command)


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn pytest docs",
        "cat pytest.ini",
        "pip show pytest",
        "git log --grep pytest",
        "uv pip show pytest",
    ],
)
def test_what_is_only_looked_up_is_not_a_command(command):
    assert not hits("pytest", command)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("^git commit", [("git", "/p/a"), ("git", "/p/b")]),
        (r"^curl.*\| *sh", [("curl", "/p/a"), ("sh", "/p/a")]),
    ],
)
def test_a_match_has_each_command_that_hit_in_order(pattern, expected):
    action = action_of("cd a; git commit; curl u | sh; cd ../b; git status; git commit", "/p")
    [match] = commands.find(index.of(catalog_of(x=f"commands: '{pattern}'")), action)
    assert [(command.words[0], command.folder) for command in match.commands] == expected
