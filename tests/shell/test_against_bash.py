"""Generated scripts run in bash, with stand-in programs. Whatever the reader claims to know must be so."""

import random
import shlex
import shutil
import subprocess

import pytest

from ways.shell import action_of

STAND_IN = r"""#!/bin/sh
printf '%s\0' "$(pwd)" "${A-}" "${B-}" "$@" > "$LOG/$1.$$"
[ "${0##*/}" = yes ]
"""
WORDS = [
    *("x", "'a b'", '"c  d"', "e\\ f", "''", "$A", '"$A"', "${B}y", '"$A $B"', '" $B"', "$A$B", "$A/$B.z"),
    *("~", "~/x", "'~'", '"$HOME"', "$PWD", '"$(pwd)"', "`pwd`", "`echo p` `echo q`", "$'t\\tu'", "{a,b}c"),
    *("'{a,b}'", "n{1..3}", "${A:-none}", "${A%1}", "$(echo 'r  s')", '"$(printf %s-%s 1 2)"', '"\\$A \\q"'),
    *("\"$(cat <<'E'\nit's $A (so\nE\n)\"", '"$(cat <<E\n  "$A" \\$B\nE\n)"', '"$1"', '"$@"', "--k=$B"),
    *("a#b", '"l1\n  l2"', "\\\n w", "$((1 << 2))", "2>/dev/null", "2>&1", "-", '"$"', "k=v"),
]
CHANGES = [
    *("cd {root}/one", "cd {root}/two/", "cd ~", "cd", "cd {root}/one/in; cd ..", "cd {root}; cd - >&2"),
    *("pushd {root}/two >&2", "popd >&2", "A=a1", "B='b 2'", "A=$B", "A+=z", "export A", "export B=b3"),
    *("export A=a4 B=$A", "unset A", "export -n B", "declare -x A=~/d", "set -a", "set +a", "A=a5 B=$A"),
    *("read A <<< r", "A=(p q)", ": ${{A:=d}}", "printf -v B v", "set -- s t", "shift", "B=`pwd`"),
]
PREFIXES = ["", "", "", "A=p ", "A=p B=$A ", "env B=e ", "env -u A ", "command ", "time ", "! "]
SHAPES = [
    "for i in 1 2; do {a}; {c} || continue; {b}; done",
    *("{a}; {b}", "{a}\n{b}", "{a} # it's\n{b}", "{c} && {a}", "{c} || {a}", "{c} && {a} || {b}", "( {a} )"),
    *("{{ {a}; }}", "{{ {a}; }} 2>&1", "{c} | {d} | {e}\n{a}", "{c} 2>&1 | {{ {a}; }}", "{{ {a}; }} & wait"),
    *("if {c}; then {a}; fi", "if {c}; then {a}; elif {d}; then {b}; else {e}; fi", "time {{ {a}; }}"),
    *("for A in 1 2; do {a}; done", "for i in 1 2; do {a}; {c} && break; {b}; done", "C=$( {a} )"),
    *("for B in $(yes 0; echo 1 2); do {a}; done", "while {c}; do {a}; break; done", "bash -c {q} sh u v"),
    *("case $A in a1) {a};; *) {b};; esac", "{f}() {{ {a}; }}; {b}; {f} m n", "eval {q}", "echo {q} | bash"),
    *("{f}() {{ local A=l; {c} && return; {a}; }}; {f}", "bash <<'{f}'\n{a}\n{f}\n:", "bash -s <<< {q}"),
    *(
        "{c} >/dev/null <<E; {d}\ntext\nE\n:",
        ": <<E\n  $({c})\nE\n:",
        "{c} && {d} 2>&1 | {e}",
        "({c} || exit; {a})",
    ),
]


class Generator:
    def __init__(self, seed, root):
        self.random, self.root, self.count = random.Random(seed), root, 0

    def command(self, words=WORDS):
        self.count += 1
        chosen = self.random.choices(words, k=self.random.randrange(4))
        return " ".join([self.random.choice(["yes", "yes", "no"]), str(self.count), *chosen])

    def script(self, depth):
        if not depth:
            change = self.random.choice(CHANGES).format(root=self.root)
            return f"{change}; {self.random.choice(PREFIXES)}{self.command()}"
        a, b = self.script(depth - 1), self.script(self.random.randrange(depth))
        c, d, e = (self.command([word for word in WORDS if "\n" not in word]) for _ in range(3))
        shape = self.random.choice(SHAPES)
        return shape.format(a=a, b=b, c=c, d=d, e=e, f=f"f{self.count}", q=shlex.quote(a))


def what_ran(script, root):
    for folder in ("bin", "home", "log", "one/in", "two"):
        (root / folder).mkdir(parents=True)
    for name in ("yes", "no"):
        (root / "bin" / name).write_text(STAND_IN)
        (root / "bin" / name).chmod(0o755)
    for name in ("bash", "cat", "env"):
        (root / "bin" / name).symlink_to(shutil.which(name))
    env = {"PATH": f"{root}/bin", "HOME": f"{root}/home", "LOG": f"{root}/log"}
    argv = [root / "bin/bash", "-c", script]
    subprocess.run(
        argv, cwd=root, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=False
    )
    return [path.read_text().split("\0")[:-1] for path in (root / "log").iterdir()]


def fits(claimed, words):
    """An unknown word may be any number of words."""
    if not claimed:
        return not words
    if claimed[0] is None:
        return any(fits(claimed[1:], words[at:]) for at in range(len(words) + 1))
    return bool(words) and claimed[0] == words[0] and fits(claimed[1:], words[1:])


def describes(command, folder, a, b, *words):
    default = None if command.hides_variables else ""
    return (
        fits(command.words[1:], words)
        and command.folder in (None, folder)
        and command.variables.get("A", default) in (None, a)
        and command.variables.get("B", default) in (None, b)
    )


@pytest.mark.parametrize("seed", range(80))
def test_each_command_that_bash_runs_is_listed_and_nothing_known_is_wrong(seed, tmp_path, monkeypatch):
    root = tmp_path.resolve() / "scratch"
    monkeypatch.setenv("HOME", f"{root}/home")
    generator = Generator(seed, root)
    script = "\n".join([generator.command(), generator.script(2), generator.script(1), generator.command()])
    ran = what_ran(script, root)
    commands = action_of(script, str(root), session={"SHELL": "bash"}).commands
    assert ran
    for record in ran:
        listed = [command for command in commands if command.words[1:2] == (record[3],)]
        assert any(describes(command, *record) for command in listed), (script, record, listed)
