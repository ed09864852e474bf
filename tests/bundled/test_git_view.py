"""The view through which bundled scripts and step macros let git read a repository."""

import os
import subprocess

import pytest

from tests.box import WAYS
from tests.bundled.workbench import ROOT


def run(bench, *argv, cwd=None):
    scratch = bench.outside / "tmp"
    scratch.mkdir(exist_ok=True)
    env = {"HOME": str(bench.home), "PATH": f"{bench.stand_ins}:{os.environ['PATH']}", "TMPDIR": str(scratch)}
    done = subprocess.run(argv, cwd=cwd or bench.project, env=env, capture_output=True, text=True)
    assert list(scratch.iterdir()) == []
    return done.stdout


def script(bench, text, cwd=None):
    return run(bench, "bash", "-c", f'. "$0"; {text}', ROOT / "_lib.sh", cwd=cwd)


@pytest.fixture
def trap(bench):
    ran = bench.outside / "ran"
    yield str(bench.stand_in("trap", f'echo "$*" >> "{ran}"; exit 1'))
    assert not ran.exists()


def test_git_sees_only_the_allowed_settings_from_any_file(bench):
    bench.commit()
    (bench.outside / "more").write_text('[future]\nprogram = x\n[user]\nname = "A \\"b\\" \\\\ ; c"\n')
    bench.git("config", "include.path", str(bench.outside / "more"))
    bench.git("config", "extensions.worktreeConfig", "true")
    bench.git("config", "--worktree", "future.other", "x")
    bench.git("config", "--global", "filter.future.clean", "x")
    bench.git("config", "core.eol", 'lf"\n[future]\nthird = "x')
    bench.git("config", 'branch.a"][future]b=1#.remote', "x")
    bench.git("remote", "add", "origin", "https://me:hunter2@example.com/a.git")
    seen = script(bench, "git config --list")
    assert 'user.name=A "b" \\ ; c\n' in seen and "url=https://example.com/a.git\n" in seen
    assert "future" not in seen and "include" not in seen


@pytest.mark.parametrize(
    "option", ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"]
)
@pytest.mark.parametrize("place", ["checkout", "worktree"])
def test_every_kind_of_repository_reads_as_it_does_to_git(bench, option, place):
    if not bench.git("init", "-b", "main", option, check=False):
        pytest.skip(f"this git has no {option}")
    bench.commit(files={"src/a": "1\n"})
    bench.git("tag", "v1.0")
    bench.git("remote", "add", "origin", "../elsewhere")
    bench.git("update-ref", "refs/remotes/origin/main", "HEAD")
    bench.git("pack-refs", "--all")
    bench.write({".git/info/exclude": "ignored\n"})
    if place == "worktree":
        bench.git("worktree", "add", "-b", "topic", "../other")
        bench.project = bench.outside / "other"
    bench.git("branch", "--set-upstream-to=origin/main")
    bench.commit("Next", {"b": "1\n"})
    bench.write({"src/a": "2\n", "src/new": "", "ignored": ""})
    reads = "git status -sb; git log --format=%H; git describe --tags; git diff; git ls-files; git reflog"
    plain = run(bench, "bash", "-c", reads, cwd=bench.project / "src")
    assert "[ahead 1]" in plain and "+2" in plain
    assert script(bench, reads, cwd=bench.project / "src") == plain


def test_a_bare_repository_has_a_log_and_no_work_tree(bench):
    bench.commit()
    bench.push()
    reads = "git log --format=%s main; enter_repo || echo none"
    assert script(bench, reads, cwd=bench.outside / "origin.git") == "Start\nnone\n"


def test_a_submodules_config_runs_nothing_from_outside_or_inside(bench, trap):
    top = bench.project
    bench.commit()
    bench.project = top / "sub"
    bench.project.mkdir()
    bench.commit(files={".gitattributes": "* filter=x diff=x\n", "a": "1\n"})
    bench.project = top
    bench.commit(files={".gitmodules": '[submodule "sub"]\npath = sub\nurl = ./sub\nignore = none\n'})
    bench.git("submodule", "absorbgitdirs")
    bench.git("-C", "sub", "commit", "--allow-empty", "-m", "Move on")
    bench.write({"sub/a": "2\n"})
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv"):
        bench.git("-C", "sub", "config", key, trap)
    script(bench, "git status; git diff --submodule=diff")
    assert "+Subproject commit" in run(bench, WAYS, "macro", "run", "git_diff", "HEAD")
    assert script(bench, "cd sub; changes") == " M a\n"


def test_sorting_tags_checks_no_signature(bench, trap):
    bench.commit()
    signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
    signed = bench.outside / "signed"
    signed.write_text(bench.git("cat-file", "commit", "HEAD").replace("\n\n", signature, 1) + "\n")
    bench.git("update-ref", "HEAD", bench.git("hash-object", "-wt", "commit", str(signed)))
    bench.git("tag", "v1")
    bench.git("tag", "v2")
    bench.git("config", "gpg.program", trap)
    bench.git("config", "tag.sort", "signature:grade")
    assert "**Tags on HEAD**: `v1`, `v2`" in bench.macro("publish")


@pytest.mark.parametrize("words", [["git_diff", "HEAD"], ["generate-commit-message"]])
def test_the_step_macros_run_nothing_that_a_repository_names(bench, trap, words):
    bench.stand_in("claude", "cat")
    bench.commit(files={".gitattributes": "* filter=x diff=x\n", "a": "1\n", "b": "1\n"})
    bench.write({"a": "2\n"})
    os.utime(bench.project / "b", (0, 0))  # git diff then writes the index, which has a hook
    (bench.project / ".git/hooks/post-index-change").symlink_to(trap)
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.x.command", "diff.external"):
        bench.git("config", key, trap)
    assert "+2" in run(bench, WAYS, "macro", "run", *words)


def test_gh_gets_the_view_and_starts_outside_the_project(bench):
    bench.commit()
    bench.push()
    bench.git("config", "future.program", "x")
    bench.stand_in("gh", '{ pwd; git config --list; git remote; } > "$HOME/$2"; exit 1')
    bench.macro("github")
    seen = (bench.home / "user").read_text()
    assert seen.startswith("/\n") and seen.endswith("\norigin\n") and "future" not in seen


def test_kubectl_starts_outside_the_project_and_still_finds_its_config(bench):
    bench.stand_in("kubectl", 'echo "$PWD $KUBECONFIG" > "$HOME/seen"; echo dev')
    bench.write({"mine": "", "../other": ""})
    bench.macro("kubernetes", KUBECONFIG=f"mine:{bench.outside}/other")
    assert (bench.home / "seen").read_text() == f"/ {bench.project}/mine:{bench.outside}/other\n"


def test_the_hook_hands_a_script_its_view_so_that_it_starts_no_python(box):
    box.git("init", "-q", "-b", "topic", "other")
    text = f'. {ROOT}/_lib.sh; cd "$WAYS_COMMAND_DIR"; PATH=/nowhere; safe_git symbolic-ref HEAD'
    box.way("t/mine", "commands: ^date\nmacro: append", macro=text)
    assert "refs/heads/topic" in box.bash("cd other && date").text
