"""What we say that a command would delete, beside what zsh deletes."""

import os
import shutil
import subprocess

import pytest

from ways.checks import targets
from ways.shell import action_of

FILES = ["drafts/a", "x/drafts/b", "x/y/drafts/c", "x/y/d.txt", "x/e.txt/f", ".h/drafts/g", "top.txt", "my/h"]


@pytest.fixture
def tree(tmp_path):
    top = tmp_path.resolve() / "tree"
    for name in (*FILES, "my notes/i", "../outside/drafts/j"):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("work")
    (top / "x/link").symlink_to("../../outside")
    return top


@pytest.mark.parametrize("shell", ["bash", "zsh"])
@pytest.mark.parametrize(
    "source",
    [
        "rm -rf **/drafts",
        "rm -rf ./**/drafts/",
        "rm -rf x/**/*.txt",
        "rm -rf $PWD/**/y/**/c",
        "rm -rf **/*",
        "rm -rf x/y/**",
        "rm -rf **.txt",
        "rm -rf ***/drafts",
        "rm -rf '**'/drafts my",
        "d='my notes'; rm -rf $d",
        "bash -c 'rm -rf **/drafts'",
        "zsh -fc 'rm -rf **/drafts'",
    ],
)
def test_a_glob_is_read_as_the_agents_shell_reads_it(tree, shell, source):
    assert_agrees(tree, shell, source)


@pytest.mark.parametrize(
    "source",
    [
        "rm -rf **/drafts(N)",
        "rm -rf **/drafts(D)",
        "rm -rf **/*.txt(.)",
        "rm -rf **/*.txt(N/)",
        "rm -rf x/(y|drafts)/*",
        "rm -rf (x|my)/*",
        "noglob rm -rf * my",
        "noglob cd x; nocorrect rm -rf y",
        "repeat 2 rm -rf my",
        "repeat 2 { rm -rf my }",
        "repeat 2; do rm -rf my; done",
        "{ true } always { rm -rf my }",
        "if [[ -d my ]] { rm -rf my } else { true }",
        'for f in ${(f)"$(ls)"}; do echo $f; done; rm -rf my',
        "for f in *.txt(N); do echo $f; done && rm -rf my",
        "for f in a b; echo $f; cd x; rm -rf y",
        "echo ${a:#x} ${(M)a:#*.c}; rm -rf my",
        "echo ${${a#x}%y} 'a; rm -rf x' # ; rm -rf x\nrm -rf my",
    ],
)
def test_zshs_own_syntax_hides_nothing(tree, source):
    assert_agrees(tree, "zsh", source)


def assert_agrees(tree, shell, source):
    if not shutil.which("zsh"):
        pytest.skip("needs zsh")
    commands = action_of(source, str(tree), session={"SHELL": f"/bin/{shell}"}).commands
    aimed = [target.path for command in commands for target in targets.of(command, False).found]
    before = {path for path in tree.parent.rglob("*") if path.is_file()}
    environment = {"PATH": os.environ["PATH"], "HOME": str(tree)}
    subprocess.run([shell, "-c", source], cwd=tree, env=environment, capture_output=True)
    gone = {path for path in before if not path.exists()}
    assert gone
    assert {path for path in before if any(map(path.is_relative_to, aimed))} == gone
