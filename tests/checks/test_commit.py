"""A commit is held for what would really be in it."""

import os

import pytest

from tests.bundled.workbench import TOKEN
from tests.checks.repositories import assert_finds, bench, finding, findings, stakes
from ways.checks.call import CutShort

__all__ = ["bench"]
COMMIT = "git add -A && git commit -m x"


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("git commit -m x", ""),
        ("git add ok.py && git commit -m x", ""),
        ("git add -A", ""),
        ("git add $(pick) && git commit", "may include"),
        ('cd "$(pick)" && git commit', ""),
        ("git stash -u && git add -A && git commit -m x", ""),
        ("date > local.key && git add ok.py local.key && git commit -m x", ""),
        ("git add -A && git commit -m x", "`.env`"),
        ("git add . && git commit -m x", "`src/a b.py`"),
        ("git add -u && git commit -m x", "`src/a b.py`"),
        ("git add -n . && git commit -m x", ""),
        ("git add -f local.key; git commit -m x", "`local.key`"),
        ("git commit -am x", "`src/a b.py`"),
        ("source ./setup.sh && git commit -am x", "`src/a b.py`"),
        ("git commit -m -a", ""),
        ("git commit -m x src", "`src/a b.py`"),
        ("cd src && git add '*.py' && git commit -m x", "`src/a b.py`"),
        ("git add -A && git commit -m x -- ok.py", ""),
        ("git add -A && git reset -q .env src && git commit -m x", ""),
        ("git add -A && git reset && git commit -m x", ""),
        ("git add -A && git reset && git commit -am x", "`src/a b.py`"),
        ("git add -A && git commit --amend --only -m x", ""),
        ("git add ok.py && cd src && git commit -m x", ""),
        ("git add -A && git restore --staged .env src && git commit -m x", ""),
        ("git add .env && git rm --cached .env && git commit -m x", ""),
        ("echo A=1 > prod.env && git add prod.env && git commit -m x", "`prod.env`"),
        ("git add -A && git commit --dry-run", ""),
        ("git add -A && git commit --help", ""),
    ],
)
def test_only_what_the_call_commits_is_judged(bench, command, said):
    bench.commit(files={"src/a b.py": "1\n", ".gitignore": "local.key\n"})
    bench.write({"src/a b.py": f"key = '{TOKEN}'\n", ".env": "A=1", "ok.py": "1", "local.key": "x"})
    before = {path: path.read_bytes() for path in (bench.project / ".git").rglob("*") if path.is_file()}
    assert_finds(bench, "commit", command, said)
    assert {
        path: path.read_bytes() for path in (bench.project / ".git").rglob("*") if path.is_file()
    } == before


def test_the_index_counts_and_the_secret_is_never_shown(bench):
    bench.commit(files={"a.py": "1\n"})
    bench.write({"a.py": TOKEN})
    bench.git("add", "a.py")
    bench.write({"a.py": "2\n"})
    assert (
        finding(bench, "commit", "git commit")
        == "This commit would add what looks like a secret, in: `a.py`\n"
    )
    assert finding(bench, "commit", "git commit -a") == ""


def test_what_the_history_has_is_raised_only_by_amending_it(bench):
    bench.commit(files={"a.py": f"{TOKEN}\n", "old.key": "x"})
    bench.write({"a.py": f"{TOKEN}\nmore\n"})
    bench.git("rm", "-q", "old.key")
    assert finding(bench, "commit", "git commit -am x") == ""
    assert "`a.py`" in finding(bench, "commit", "git commit --amend --no-edit")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_secret_is_found_behind_many_files_however_it_was_saved(bench, encoding):
    bench.commit(files={".gitattributes": "*.ps1 -diff\n"})
    bench.write({f"a/{number}.txt": "x" for number in range(450)})
    (bench.project / "z.ps1").write_bytes(f"{TOKEN}\r\n".encode(encoding))
    assert_finds(bench, "commit", "git add -A && git commit -m x", "`z.ps1`")


def test_of_too_many_files_the_names_are_still_checked(bench):
    bench.commit()
    bench.write({f"a/{number}": "" for number in range(10_001)} | {"z/.env": "A=1"})
    said = finding(bench, "commit", "git add -A && git commit -m x")
    assert "`z/.env`" in said and "partial" in said


def test_a_conflict_marker_is_found_and_an_underline_or_a_sample_is_not(bench):
    bench.commit()
    bench.write({"a.py": "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> x\n", "a.rst": "Heading\n=======\n"})
    bench.write({".env.example": "KEY=AKIAIOSFODNN7EXAMPLE", "ca.pem": "-----BEGIN CERTIFICATE-----"})
    said = finding(bench, "commit", "git add . && git commit -m x")
    assert said == "This commit would add a conflict marker, in: `a.py`\n"


def test_a_repository_that_the_call_starts_is_checked(bench):
    bench.write({".env": "A=1", "id_rsa": "x", ".gitignore": "id_rsa"})
    assert finding(bench, "commit", "git init && git add . && git commit -m x").endswith(": `.env`\n")


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("add", ["add .", "add '*.env'", "add -f local.key"])
def test_a_new_repository_is_read_like_any_other(bench, is_nested, add):
    if is_nested:
        bench.commit()
    bench.write({"app/prod.env": "A=1", "app/local.key": "x", "app/.gitignore": "local.key"})
    said = finding(bench, "commit", f"cd app && git init && git {add} && git commit -m x")
    assert said.endswith(": `app/local.key`\n" if "-f" in add else ": `app/prod.env`\n")


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a folder away")
def test_another_users_repository_is_read(bench):
    bench.commit(files={"a.py": "1"})
    bench.write({"a.py": TOKEN})
    os.chown(bench.project, 12345, 12345)
    assert_finds(bench, "commit", "git commit -am x", "`a.py`")
    assert_finds(bench, "discard", "git reset --hard", "`a.py`")


@pytest.mark.parametrize(
    ("log", "command", "said"),
    [
        (["fix: a"] * 6, "git commit -m 'Add paging'", "Conventional Commits"),
        (["fix: a"] * 6, "git commit -F - <<E\nAdd paging\nE", "Conventional Commits"),
        (["fix: a"] * 6, "git commit -m \"$(cat <<'E'\nfeat(x): y\n\nBody\nE\n)\"", ""),
        (["fix: a"] * 6, "git commit -m 'deps: y' -m Body", ""),
        (["fix: a"] * 6, "git commit -m 'Merge main'", ""),
        (["fix: a"] * 6, 'git commit -m "$(date)"', ""),
        (["fix: a"] * 3, "git commit -m 'Add paging'", ""),
        (["fix: a", "Add b"] * 3, "git commit -m 'Add paging'", ""),
        (["Add b"] * 6, "git commit -m 'feat: paging'", "plain capitalised"),
        (["Add b"] * 6, "git commit -m 'add paging'", ""),
        (["PAY-1 Add b"] * 6, "git commit --message=Paging", "ticket key"),
    ],
)
def test_a_message_is_held_only_against_a_consistent_log(bench, log, command, said):
    for subject in log:
        bench.commit(subject)
    assert_finds(bench, "commit", command, said)


def test_a_commit_stakes_each_suspect_file(bench):
    bench.commit()
    bench.write({".env": "A=1", "src/a.py": TOKEN, "src/ok.py": "1"})
    found = stakes(bench, "commit", "git add -A && cd src && git commit -m x")
    assert found == {f"{bench.project}/.env", f"{bench.project}/src/a.py"}


def sparse(path, size=1 << 30):
    with path.open("ab") as file:
        file.truncate(size)


def test_a_huge_file_hides_no_secret_and_is_not_read(bench):
    bench.commit(files={"tracked.bin": "1"})
    bench.write({".env": "A=1", "z.py": TOKEN})
    sparse(bench.project / "tracked.bin")
    sparse(bench.project / "a new.bin")
    (found,) = findings(bench, "commit", COMMIT)
    assert "`.env`" in found.text and "`z.py`" in found.text
    assert found.is_partial and "over 50 MB: `a new.bin`, `tracked.bin`" in found.text


def test_a_huge_file_that_is_already_staged_cuts_the_check_short(bench):
    bench.commit()
    sparse(bench.project / "dump.sql", 51 << 20)
    bench.git("add", "-A")
    with pytest.raises(CutShort, match=r"`dump\.sql`"):
        finding(bench, "commit", "git commit -m x")


def test_a_moved_file_adds_no_secret(bench):
    bench.commit(files={"a.py": f"{TOKEN}\n"})
    (bench.project / "a.py").rename(bench.project / "b.py")
    assert finding(bench, "commit", COMMIT) == ""


@pytest.mark.parametrize(("name", "command"), [("commit", COMMIT), ("discard", "git reset --hard")])
def test_a_check_with_no_time_says_so(bench, name, command):
    bench.commit()
    with pytest.raises(CutShort, match="ran out of time"):
        findings(bench, name, command, seconds=0)


def test_a_long_call_is_read_to_its_end(bench):
    bench.commit()
    bench.write({".env": "A=1"})
    assert_finds(bench, "commit", f"git add .env; {'echo some more words; ' * 500} git commit -m x", "`.env`")
