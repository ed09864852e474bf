"""A check that meets a limit keeps what it found, says why it stopped, and leaves nothing behind."""

import os
import re
import shutil

import pytest

from tests.bundled.findings import finding, marked
from tests.bundled.workbench import HANG, ROOT, TOKEN

COMMIT = "git add -A && git commit -m x"


def sparse(path, size=1 << 30):
    with path.open("ab") as file:
        file.truncate(size)


def test_a_huge_file_hides_no_secret_and_is_not_read(bench):
    bench.commit(files={"tracked.bin": "1"})
    bench.write({".env": "A=1", "z.py": TOKEN})
    sparse(bench.project / "tracked.bin")
    sparse(bench.project / "a new.bin")
    said = finding(bench, "commits", COMMIT)
    assert "`.env`" in said and "`z.py`" in said
    assert marked(bench, "commits", COMMIT, "partial: ") == {
        "files over 50 MB were not read: `a new.bin`, `tracked.bin`"
    }


def test_a_huge_file_that_is_already_staged_is_a_finding_by_itself(bench):
    bench.commit()
    sparse(bench.project / "dump.sql", 51 << 20)
    bench.git("add", "-A")
    assert re.search("could not be checked.*`dump.sql`", finding(bench, "commits", "git commit -m x"))


def test_too_many_files_are_a_finding_by_themselves(bench):
    bench.commit()
    bench.write({f"a/{number}": "" for number in range(10_001)})
    assert re.search("could not be checked.*over 10000 files", finding(bench, "commits", COMMIT))


def test_with_no_room_for_a_scratch_index_the_names_are_still_checked(bench):
    bench.commit()
    bench.write({".env": "A=1"})
    refusing = f'case "$*" in *update-index*) exit 128;; esac; exec {shutil.which("git")} "$@"'
    bench.stand_in("git", refusing)
    said = finding(bench, "commits", COMMIT)
    assert "`.env`" in said and "could not be written" in said


@pytest.mark.parametrize(
    ("name", "command"), [("commits", COMMIT), ("destructive", "mktemp; git reset --hard")]
)
@pytest.mark.parametrize("fault", ["no view", "no time"])
def test_a_check_that_cannot_look_holds_and_says_why(bench, name, command, fault):
    bench.commit(files={"a": "1"})
    bench.write({"a": "2"})
    if fault == "no view":
        (bench.home / ".local").write_text("not a folder")
    else:
        bench.stand_in("awk", HANG)
    why = "could not read" if fault == "no view" else "ran out of time"
    assert re.search(f"partial: .*{why}", finding(bench, name, command))


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("commits", f"git add {'a.py ' * 1000} .env && git commit -m x"),
        ("commits", f"git add .env; {'echo some more words; ' * 500} git commit -m x"),
        ("itops/database", "psql -f long.sql"),
        ("itops/database", f"psql -c '{'select 1; ' * 4000} drop table a'"),
    ],
    ids=["many words", "many commands", "a long file", "a long statement"],
)
def test_a_call_too_long_to_read_holds(bench, name, command):
    bench.commit()
    bench.write({".env": "A=1", "a.py": "", "long.sql": "select 1;\n" * 11_000 + "drop table a;"})
    assert "checked" in finding(bench, name, command)
    assert marked(bench, name, command, "partial: ")


def test_a_rehearsed_commit_leaves_no_scratch_folder(bench):
    bench.commit()
    bench.write({"a.py": TOKEN})
    assert finding(bench, "commits", COMMIT)
    assert len(os.listdir(bench.home / ".local/state/ways/git-views")) == 1


def test_no_script_needs_the_temp_folder():
    writes = re.compile(r"<<(?!<<<)(?<!<<<)|\bmktemp -|TMPDIR[^}]*}/|> */tmp")
    found = {str(path): hit[0] for path in ROOT.rglob("*.sh") if (hit := writes.search(path.read_text()))}
    assert found == {}


def test_through_the_hook_with_a_huge_file_and_no_temp_folder(box):
    box.use_bundled()
    box.git("init", "-q")
    box.write(".env", "A=1")
    sparse(box.project / "a.bin")
    answer = box.bash(COMMIT, env={"TMPDIR": "/dev/full"})
    assert "`.env`" in answer.refusal
    assert "were not read: `a.bin`" in answer.text
