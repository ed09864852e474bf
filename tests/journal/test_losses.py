"""A loss is told with the call's result, and `ways undo` brings it back."""

import os
import time

import pytest

from tests.journal.desk import text
from ways.journal import copies

MINE = text("a.txt") + text("mine", 3)
NOTES = text("notes")


@pytest.fixture
def dirty(desk):
    desk.box.write("a.txt", MINE)
    desk.box.write("drafts/notes.md", NOTES)
    desk.box.write(".env", "HOST=localhost\nPORT=80\nKEY=sesame\n")
    desk.prompt()
    return desk


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("git reset --hard", "a.txt"),
        ("git checkout -- . && echo more >> a.txt", "a.txt"),
        ("git stash && git stash drop", "a.txt"),
        ("git clean -fd", "drafts/notes.md"),
        ("python3 -c \"import shutil; shutil.rmtree('drafts')\"", "drafts/notes.md"),
        ("printf 'HOST=localhost\\nPORT=80\\nKEY=\\n' > .env", ".env"),
        ("mv b.txt drafts/notes.md", "drafts/notes.md"),
        ("git add -A && git commit -m x && git reset --hard HEAD~", "drafts/notes.md"),
    ],
)
def test_the_persons_work_is_told_of_and_restored(dirty, command, name):
    before = dirty.read(name)
    answer = dirty.run(command)
    assert name in answer.context and "`ways undo 1`" in answer.context and "\n" not in answer.context
    assert answer.notice == f"ways: {answer.context}"
    assert name in dirty.undo().stdout
    assert "line0" not in dirty.undo(1).stdout
    assert dirty.read(name) == before


@pytest.mark.parametrize(
    "command",
    [
        "echo more >> a.txt",
        "sed -i s/mine/ours/g a.txt",
        "tr -s ' ' '\\t' < a.txt > t && mv t a.txt",
        "mv drafts docs",
        "mv drafts/notes.md ~/notes.md",
        "cp drafts/notes.md n.md && rm -r drafts",
        "git stash -u",
        "git stash && git stash pop",
        "git add -A && git commit -m x",
        "git switch -c topic && git add -A && git commit -m x && git switch main",
        "git commit -am x && git commit --amend -m y && git reset HEAD~",
        "rm b.txt",
        "git diff > ~/a.patch && git checkout .",
        "python3 -m zipfile -c a.zip drafts && rm -r drafts",
        "python3 -m tarfile -c a.tar.bz2 drafts && rm -r drafts",
        "python3 -m tarfile -c a.tar.xz drafts && rm -r drafts",
        "tar czf ~/a.tgz drafts && rm -r drafts",
    ],
)
def test_these_lose_nothing(dirty, command):
    assert dirty.run(command).raw == {}
    assert dirty.box.json("undo") == []


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        ("seq 99 > n && gzip n", "gunzip n.gz"),
        ("mkdir dist && date | tee run.log > dist/a.log", "find . -name '*.log' -delete"),
        ("mkdir old && for n in $(seq 12); do seq $n 99 > old/$n; done", "mv old new && sed -i 1d new/*"),
        ("date > n && git add n && git commit -m n", "git mv n m && git commit --amend --no-edit"),
    ],
)
def test_nor_do_these(desk, setup, command):
    desk.sh(setup)
    desk.prompt()
    assert desk.run(command).raw == {}


@pytest.mark.parametrize(
    ("setup", "calls"),
    [
        ("date > n && git stash -u", ["git stash pop"]),
        ("date > n && git stash -u", ["git stash apply", "git stash drop"]),
        (
            "git switch -c t && date > n && git add n && git commit -m n && git switch -",
            ["git switch t", "git reset @~"],
        ),
        ("date > n", ["cp n m", "git stash push -u n", "rm m", "git stash pop"]),
        ("seq 9 > m && date > n", ["mv m n"]),
    ],
)
def test_work_stays_the_persons_when_the_agent_puts_it_in_a_file(desk, setup, calls):
    desk.sh(setup)
    desk.prompt()
    for call in calls:
        desk.run(call)
    assert "the user's work that is nowhere else: n;" in desk.run("git clean -f").context


def test_the_agents_own_work_is_kept_without_a_word(desk):
    desk.prompt()
    desk.run("python3 -c \"open('scratch.py', 'w').write('print(1)')\"")
    desk.write("b.txt", "changed by the agent\n")
    assert desk.run("git clean -f && git checkout .").raw == {}
    desk.undo(1)
    assert (desk.read("scratch.py"), desk.read("b.txt")) == ("print(1)", "changed by the agent\n")


def test_a_file_that_both_have_changed_is_the_persons_too(dirty):
    dirty.write("a.txt", MINE + "and the agent's\n", tool="Edit")
    assert "the user's work" in dirty.run("git checkout a.txt").context


def test_what_the_person_saves_or_deletes_while_the_model_thinks_is_theirs(dirty):
    dirty.run("touch x")
    dirty.box.write("late.md", NOTES.upper())
    (dirty.project / "drafts/notes.md").unlink()
    said = dirty.run("rm late.md").context
    assert "late.md" in said and "notes.md" not in said


def test_a_call_that_was_refused_does_not_own_the_persons_later_edits(desk):
    desk.prompt()
    desk.begin("make")
    desk.box.write("late.md", NOTES)
    desk.prompt()
    assert "the user's" in desk.run("git clean -f").context


@pytest.mark.parametrize("other", [{"agent_id": "sub"}, {"session_id": "second"}])
def test_another_agents_work_is_not_ones_own(desk, other):
    desk.prompt()
    desk.write("theirs.md", NOTES, **other)
    assert "another agent's work" in desk.run("git clean -f").context


def test_of_two_calls_side_by_side_the_one_that_names_the_file_is_told(dirty):
    end_innocent = dirty.begin("make", agent_id="one")
    end_guilty = dirty.begin("rm drafts/notes.md", agent_id="two")
    dirty.sh("rm drafts/notes.md")
    assert end_innocent().raw == {}
    assert "notes.md" in end_guilty().context
    assert len(dirty.box.json("undo")) == 1


def test_a_write_over_uncommitted_work_is_a_loss(dirty):
    assert "drafts/notes.md" in dirty.write("drafts/notes.md", "Something else entirely.\n").context


def test_what_was_only_staged_comes_back(desk):
    desk.sh("echo precious staged words > new.txt && git add new.txt && rm new.txt")
    desk.prompt()
    assert "new.txt" in desk.run("git reset --hard").context
    desk.undo(1)
    assert desk.read("new.txt") == "precious staged words\n"


def test_a_small_edit_on_top_of_much_staged_work_is_a_loss(desk):
    desk.box.write("a.txt", MINE)
    desk.sh("git add a.txt && echo afterthought >> a.txt")
    desk.prompt()
    assert "a.txt" in desk.run("git checkout .").context


class TestCommits:
    @pytest.fixture
    def topic(self, desk):
        desk.box.write("topic.txt", NOTES)
        desk.sh("git switch -c topic && git add . && git commit -m Topic && git switch main")
        desk.prompt()
        return desk.sh("git rev-parse topic")

    def test_a_deleted_branch_comes_back(self, desk, topic):
        assert "1 commit of topic" in desk.run("git branch -D topic").context
        desk.undo(1)
        assert desk.sh("git rev-parse topic") == topic

    def test_a_branch_that_was_reset_is_not_moved_again(self, desk, topic):
        assert desk.run("git switch topic").raw == {}
        assert "topic" in desk.run("git reset --hard main").context
        branch = desk.undo(1).stdout.split()[-1]
        assert desk.sh(f"git rev-parse {branch} topic") == topic + desk.sh("git rev-parse main")

    @pytest.mark.parametrize("command", ["git merge --squash topic && git commit -m x", "git tag v1 topic"])
    def test_none_is_lost_if_the_work_is_elsewhere(self, desk, topic, command):
        desk.run(command)
        assert desk.run("git branch -D topic").raw == {}

    def test_a_forced_push_over_a_colleagues_commit(self, desk, topic):
        desk.sh("git init --bare ../r && git remote add origin ../r && git push origin topic:main")
        desk.sh("git branch -D topic")
        assert "origin/main" in desk.run("git push -f origin main").context

    def test_a_dropped_stash_comes_back(self, dirty):
        dirty.run("git stash -u")
        assert "the stash" in dirty.run("git stash clear").context
        dirty.sh(dirty.undo(1).stdout.split("`")[1])
        assert (dirty.read("a.txt"), dirty.read("drafts/notes.md")) == (MINE, NOTES)

    def test_the_agents_own_branch_goes_without_a_word(self, desk):
        desk.prompt()
        desk.run(
            "git switch -c try && echo some attempt > t && git add t && git commit -m t && git switch main"
        )
        assert desk.run("git branch -D try").raw == {}

    def test_a_commit_stays_its_authors_when_it_is_rewritten(self, desk, topic):
        desk.run("git switch -c try && date > t && git add t && git commit -m t")
        time.sleep(1)  # git's dates are in seconds
        desk.run("git commit --amend -m better")
        assert desk.run("git reset --hard main").raw == {}
        desk.run("git switch topic && git commit --amend -m better")
        assert "the user's" in desk.run("git reset --hard main").context

    def test_even_if_one_call_made_and_pushed_it(self, desk):
        desk.sh("git init --bare ../r && git remote add origin ../r")
        desk.prompt()
        desk.run("git switch -c try && date > t && git add t && git commit -m t && git push origin try")
        assert desk.run("git switch main && git branch -D try && git push origin :try").raw == {}


class TestElsewhere:
    def test_a_hook_of_git(self, desk):
        desk.box.write(".git/hooks/pre-commit", NOTES)
        desk.prompt()
        assert "hooks/pre-commit" in desk.run("echo true > .git/hooks/pre-commit").context

    def test_outside_the_project(self, desk):
        path = desk.box.write(desk.box.home / ".config/nvim/init.lua", NOTES)
        desk.prompt()
        assert "~/.config/nvim/init.lua" in desk.run("rm -rf ~/.config/nvim").context
        desk.undo(1)
        assert path.read_text() == NOTES

    def test_with_no_repository(self, desk):
        desk.sh("rm -rf .git")
        desk.prompt()
        assert "src/c.py" in desk.run("find src -name '*.py' -delete").context

    def test_the_repository_itself(self, desk):
        desk.prompt()
        head = desk.sh("git rev-parse HEAD")
        assert ".git/" in desk.run("rm -rf .git").context
        desk.undo(1)
        assert desk.sh("git rev-parse HEAD") == head

    @pytest.mark.parametrize(
        ("setup", "folder"),
        [
            ("git worktree add ../wt", "../wt"),
            ("git worktree add data/wt", "data/wt"),
            ("git clone . ../s && git -c protocol.file.allow=always submodule add ../s lib", "lib"),
        ],
    )
    def test_in_another_checkout(self, desk, setup, folder):
        desk.sh(setup)
        desk.box.write(f"{folder}/a.txt", MINE)
        desk.prompt()
        assert "a.txt" in desk.run(f"git -C {folder} reset --hard").context
        desk.undo(1)
        assert desk.read(f"{folder}/a.txt") == MINE

    def test_a_worktree_that_is_removed(self, desk):
        desk.sh("git worktree add ../wt && echo KEY=sesame > ../wt/.env")
        desk.prompt()
        assert "wt/.env" in desk.run("git worktree remove ../wt").context


class TestTheStore:
    def stored(self, desk):
        return [path for path in (desk.box.state / "journal").rglob("*") if path.is_file()]

    def test_is_private_unreadable_and_outside_the_repository(self, dirty):
        before = dirty.sh("find .git -type f | sort | xargs sha1sum")
        dirty.run("rm .env")
        assert not any(b"sesame" in path.read_bytes() for path in self.stored(dirty))
        assert {path.stat().st_mode & 0o077 for path in self.stored(dirty)} == {0}
        assert dirty.sh("find .git -type f | sort | xargs sha1sum") == before

    def test_has_no_dependencies_or_build_output(self, desk):
        desk.prompt()
        made = "node_modules/x/i.js lib/node_modules/i.js dist/app.js env/pyvenv.cfg env/lib/x.py run.log"
        desk.run(f"for f in {made}; do mkdir -p $(dirname $f); echo $f > $f; done")
        desk.prompt()
        assert desk.run("git clean -fdx").raw == {}
        assert not list((desk.box.state / "journal").glob("copies/*"))

    def test_says_what_was_too_large(self, desk):
        desk.sh(f"mkdir data && truncate -s {copies.MAX_FILE + 1} data/big.csv")
        desk.prompt()
        assert desk.run("mv data/big.csv data/large.csv").raw == {}
        assert "data/large.csv; no copy was kept" in desk.run("rm -r data").context
        assert "too large" in desk.undo(1, check=False).stderr

    def test_that_cannot_be_written_still_tells_the_loss(self, desk):
        desk.box.write(desk.box.state / "journal/copies", "")
        desk.box.write("notes.md", NOTES)
        desk.prompt()
        assert "notes.md; no copy was kept" in desk.run("git clean -f").context

    def test_outlasts_the_daemon(self, dirty):
        end = dirty.begin("git clean -fd")
        if pid := dirty.box.daemon_pid():
            os.kill(pid, 9)
        dirty.sh("git clean -fd")
        assert "notes.md" in end().context

    def test_can_be_turned_off_but_not_by_an_untrusted_project(self, dirty):
        dirty.box.write(".claude/ways.yaml", "journal: false")
        assert dirty.run("rm .env").context
        dirty.box.config("journal: false")
        assert dirty.run("git reset --hard").raw == {}

    @pytest.mark.parametrize("words", [("undo", "--forget"), ("uninstall",)])
    def test_can_be_removed(self, dirty, words):
        dirty.run("rm .env")
        dirty.box.ways("daemon", "stop")
        dirty.box.ways(*words)
        assert not self.stored(dirty)


class TestARestore:
    def test_brings_back_modes_and_links(self, desk):
        desk.sh("mkdir -m 700 bin && echo run it > bin/run && chmod 750 bin/run && ln -s bin/run link")
        desk.prompt()
        desk.run("git clean -fd")
        desk.undo(1)
        assert desk.sh("stat -c %a bin bin/run; readlink link") == "700\n750\nbin/run\n"

    def test_keeps_what_it_overwrites_and_can_be_narrowed(self, dirty):
        dirty.run("git reset --hard && git clean -fd")
        dirty.box.write("a.txt", "newer\n")
        dirty.undo(1, "a.txt")
        assert dirty.read("a.txt") == MINE and not (dirty.project / "drafts").exists()
        dirty.undo(1)
        assert dirty.read("a.txt") == "newer\n"

    def test_by_the_agent_is_no_loss_and_leaves_the_work_the_persons(self, dirty):
        dirty.run("git reset --hard")
        assert dirty.run("ways undo 1").raw == {} and dirty.read("a.txt") == MINE
        assert "the user's" in dirty.run("git reset --hard").context

    def test_follows_no_link(self, dirty):
        dirty.run("rm -r drafts && ln -s ~ drafts")
        assert "link" in dirty.undo(1, check=False).stderr
        assert not (dirty.box.home / "notes.md").exists()


class TestFileTriggers:
    SCRIPT = "python3 -c \"open('src/c.py', 'a').write('eval(x)')\""

    def test_see_an_edit_by_a_script(self, desk):
        desk.box.way("py", "globs: '*.py'\nmacro: append", macro='echo "${FILE##*/}"')
        desk.box.way("new", "content: eval")
        desk.box.way("old", "content: line0")
        desk.prompt()
        said = desk.run(self.SCRIPT).context + desk.box.bash("ls", env=desk.env).context
        assert "Body of py.\n\nc.py" in said and "[way: new]" in said and "[way: old]" not in said

    def test_name_a_way_that_is_over_the_budget(self, desk):
        desk.box.config("budget: 1000\n")
        desk.box.way("py", "globs: '*.py'", "word " * 300)
        desk.prompt()
        answers = [desk.run(self.SCRIPT), desk.box.bash("ls", env=desk.env)]
        assert "(`ways show way ID`): py." in "".join(answer.context for answer in answers)
        assert "budget of 1,000" in "".join(answer.notice for answer in answers)

    @pytest.mark.parametrize("setup", ["", "echo more >> src/c.py"])
    @pytest.mark.parametrize("code", ["os.remove('src/c.py')", "shutil.rmtree('src')"])
    def test_see_a_deletion_by_a_script_once(self, desk, setup, code):
        desk.box.way("tests", "globs: '*.py'\nat: stop")
        desk.sh(setup)
        desk.prompt()
        desk.run(f'python3 -c "import os, shutil; {code}"')
        assert desk.box.send("Stop", env=desk.env).ids == ["tests"]
        desk.prompt()
        desk.run("mkdir -p src && touch src/other && git add -A")
        assert desk.box.send("Stop", env=desk.env).raw == {}

    def test_not_the_persons_deletion_or_a_passing_file(self, desk):
        desk.box.way("tests", "globs: '*.py'\nat: stop")
        desk.prompt()
        desk.sh("rm src/c.py")
        desk.run("""python3 -c "import os; open('t.py', 'w'); os.remove('t.py')" """)
        assert desk.box.send("Stop", env=desk.env).raw == {}

    def test_at_the_end_of_the_turn_too(self, desk):
        desk.box.way("tests", "globs: '*.py'\nat: stop")
        desk.prompt()
        desk.run(self.SCRIPT)
        assert desk.box.send("Stop", env=desk.env).ids == ["tests"]

    @pytest.mark.parametrize(("call", "expected"), [("{} && env", []), ("env && {}", ["tests"])])
    def test_a_command_excuses_a_scripts_edit_only_after_it(self, desk, call, expected):
        desk.box.way("tests", "globs: '*.py'\nat: stop\nunless:\n  commands: ^env")
        desk.prompt()
        desk.run(call.format(self.SCRIPT))
        assert desk.box.send("Stop", env=desk.env).ids == expected

    def test_not_the_persons_edits_or_a_change_of_branch(self, desk):
        desk.box.way("py", "files: py$")
        desk.sh("git switch -c old && git rm -q src/c.py && git commit -m x")
        desk.prompt()
        desk.box.write("x.py", "")
        assert desk.run("git switch main").raw == desk.box.bash("ls", env=desk.env).raw == {}
