"""Nothing that we ship starts git or gh, except through ways/base/git.py and the views that it makes."""

import ast
import re
from pathlib import Path

import pytest
import tree_sitter
import tree_sitter_bash
import yaml

ROOT = Path(__file__).parents[2]
PROGRAM = re.compile(r"(.*/)?(git|gh)")
STARTS_PROCESSES = re.compile(r"\b(subprocess|process\.run|os\.(system|popen|exec|spawn|posix_spawn))")
THE_DOOR = "ways/base/git.py"
NAMES_IT_AS_DATA = {"in_view", "installed", "case", "echo", "printf", "safe_git"}
PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def python_doors(source):
    """Texts that could be git's command line, in a module that can start a process."""
    if not STARTS_PROCESSES.search(source):
        return []
    nodes = ast.walk(ast.parse(source))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return [text for text in texts if PROGRAM.fullmatch(text.partition(" ")[0])]


def commands_in(node):
    if node.type == "command":
        words = (node.child_by_field_name("name"), *node.children_by_field_name("argument"))
        yield [word.text.decode().strip("\"'\\") for word in words]
    for child in node.children:
        yield from commands_in(child)


def shell_doors(source):
    """With the library, a plain `git` is its function, which `bounded` can call too.

    A file that names its shell in place of a #! line is sourced after the library.
    """
    has_library = re.search(r"_lib\.sh|shell-library|^# shellcheck shell=", source, re.MULTILINE)
    doors = []
    for words in commands_in(PARSER.parse(source.encode()).root_node):
        if words[0] == "bounded":
            words = words[2:] or words
        if words[0] in NAMES_IT_AS_DATA or (words[0] == "git" and has_library):
            continue
        runs_text = words[0] in ("sh", "bash", "eval") and re.search(r"\b(git|gh) ", " ".join(words))
        if runs_text or any(map(PROGRAM.fullmatch, words)):
            doors.append(" ".join(words))
    return doors


def step_doors(value):
    if isinstance(value, list):
        return [door for item in value for door in step_doors(item)]
    if not isinstance(value, dict):
        return []
    command = value.get("command", "")
    return shell_doors(command if isinstance(command, str) else " ".join(command)) + step_doors(
        list(value.values())
    )


def sources(pattern):
    found = {str(path.relative_to(ROOT)): path.read_text() for path in ROOT.glob(pattern)}
    assert found
    return found.items()


def test_no_module_starts_git():
    assert [name for name, text in sources("ways/**/*.py") if python_doors(text)] == [THE_DOOR]


def test_only_packs_reach_the_network():
    users = {name for name, text in sources("ways/**/*.py") if re.search(r"run_with_network|git\._", text)}
    assert users == {THE_DOOR, "ways/authoring/packs/git.py"}


def test_no_bundled_script_starts_git():
    assert {name: doors for name, text in sources("hooks/**/*.sh") if (doors := shell_doors(text))} == {}


def test_no_bundled_step_macro_starts_git():
    macros = sources("hooks/**/*.yaml")
    assert {name: doors for name, text in macros if (doors := step_doors(yaml.safe_load(text)))} == {}


@pytest.mark.parametrize(
    "line",
    ["command git log", "x=$(/usr/bin/git log)", "ls | xargs git add", "bounded 2 gh api", "sh -c 'git log'"],
)
def test_a_second_door_in_a_script_would_be_noticed(line):
    assert shell_doors(f". _lib.sh\n{line}")


def test_a_second_door_elsewhere_would_be_noticed():
    assert python_doors('process.run(["git", "status"])')
    assert python_doors('os.system(f"gh api {path}")')
    assert step_doors({"steps": [{"params": {"command": "git status"}}]})
