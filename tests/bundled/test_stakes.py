"""Each finding says what is at stake, so that a hold for one danger never excuses another."""

import pytest

from tests.bundled.findings import marked
from tests.bundled.workbench import TOKEN


@pytest.mark.parametrize("command", ["git reset --hard", "cd src && git checkout -- .", "rm -rf src"])
def test_every_changed_file_is_at_stake_and_not_only_those_listed(bench, command):
    names = [f"src/a {number}.py" for number in range(12)]
    bench.commit(files=dict.fromkeys(names, "1"))
    bench.write(dict.fromkeys(names, "2"))
    assert marked(bench, "destructive", command) == {f"{bench.project}/{name}" for name in names}


@pytest.mark.parametrize("in_git", [True, False])
def test_new_files_are_at_stake_in_a_repository_or_outside(bench, in_git):
    if in_git:
        bench.commit()
    bench.write({"notes/deep/a.md": "1"})
    assert f"{bench.project}/notes/deep/a.md" in marked(bench, "destructive", "rm -rf notes")


def test_lost_commits_and_stashes_are_known_by_their_hashes(bench):
    bench.commit(files={"a": "1"})
    bench.push()
    bench.commit("Mine", {"a": "2"})
    commit = bench.git("rev-parse", "--short", "HEAD")
    bench.write({"a": "3"})
    bench.git("stash")
    stash = bench.git("rev-parse", "--short", "stash")
    for command, lost in (("git reset --hard HEAD~", commit), ("git stash drop", stash)):
        (stake,) = marked(bench, "destructive", command)
        assert lost in stake and str(bench.project) in stake


def test_a_forced_push_stakes_each_commit_that_it_drops(bench):
    bench.commit()
    bench.git("switch", "-qc", "topic")
    for number in range(7):
        bench.commit(f"Theirs {number}", {"a": str(number)}, by="them")
    bench.push("topic")
    dropped = set(bench.git("log", "--format=%h", "main..topic").split())
    bench.git("reset", "--hard", "main")
    assert {stake.split()[1] for stake in marked(bench, "force-push", "git push -f")} == dropped


def test_a_commit_stakes_each_suspect_file(bench):
    bench.commit()
    bench.write({".env": "A=1", "src/a.py": TOKEN, "src/ok.py": "1"})
    stakes = marked(bench, "commits", "git add -A && cd src && git commit -m x")
    assert stakes == {f"{bench.project}/.env", f"{bench.project}/src/a.py"}


@pytest.mark.parametrize(
    ("name", "command", "by_folder"),
    [
        ("kubernetes/apply", "kubectl --context a -n b scale deploy/c --replicas=1", False),
        ("aws/change", "aws --profile a --region b ec2 stop-instances", False),
        ("registry", "docker push example.com/a:1", False),
        ("itops/database", "psql -h db.example.com -c 'drop table a'", False),
        ("itops/deploy", "fly deploy -a a", False),
        ("publish", "npm publish a.tgz --registry https://example.com", False),
        ("itops/deploy", "fly deploy", True),
        ("itops/deploy", "cap production deploy", True),
        ("terraform/apply", "terraform apply", True),
        ("stacks", "pulumi up -s a", True),
        ("itops/database", "sqlite3 a.db 'drop table a'", True),
        ("volumes", "docker compose down -v", True),
    ],
)
def test_a_target_includes_the_folder_only_if_that_is_what_names_it(bench, name, command, by_folder):
    bench.write({"one/a.db": "x", "two/a.db": "x"})
    one, two = (marked(bench, name, f"cd {folder} && {command}") for folder in ("one", "two"))
    assert len(one) == 1
    assert (one != two) == by_folder
