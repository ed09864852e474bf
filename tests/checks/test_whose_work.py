"""Through the hook: the agent's own work is not held, and a finding says whose it is."""

import pytest

from tests.journal.desk import KINDS, desk_of_kind, text


@pytest.fixture(params=KINDS)
def desk(box, request):
    box.use_bundled()
    desk = desk_of_kind(box, request.param)
    desk.prompt()
    return desk


def refusal(desk, command):
    desk.box.model_turn(1000)
    return desk.box.bash(command, env=desk.env).refusal


def test_scrapping_this_turns_work_is_not_held(desk):
    desk.run("git switch -qc try && date > try.txt && git add try.txt && git commit -qm Try")
    desk.write("a.txt", "changed")
    desk.write("scratch/new.py", "new")
    for command in ("git checkout -- .", "git clean -fd", "git switch -q main && git branch -D try"):
        desk.run(command)
    assert desk.sh("git status --porcelain; git branch --list try") == ""


def test_earlier_work_may_be_named_but_not_swept(desk):
    for name in ("one.py", "scratch/two.py", "src/three.py"):
        desk.write(name, name)
    desk.prompt()
    desk.run("rm -r one.py scratch")
    assert "your own earlier work that git cannot restore: `src/three.py`" in refusal(desk, "rm -r src")


def test_the_users_work_is_held_even_by_name(desk):
    desk.box.write("notes.md", text("notes"))
    desk.prompt()
    assert "the user's work that git cannot restore: `notes.md`" in refusal(desk, "rm notes.md")


def test_a_write_is_held_if_it_drops_the_users_work(desk):
    desk.box.write("a.txt", desk.read("a.txt") + text("unsaved"))
    desk.prompt()
    desk.write("b.txt", "git has this one")
    assert not desk.before.refusal
    desk.write("a.txt", f"A heading\n{desk.read('a.txt')}")
    assert not desk.before.refusal
    desk.write("a.txt", text("a.txt"))
    assert "Write would overwrite the user's work" in desk.before.refusal


@pytest.mark.parametrize(
    "calls",
    [
        ["sed -i.bak s/line/row/ a.txt", "rm a.txt.bak"],
        ["cp a.txt a.orig", "echo 'print(here)' >> a.txt", "mv a.orig a.txt"],
        ["cp a.txt a.orig && sed -i s/line/row/ a.txt", "mv a.orig a.txt"],
    ],
)
def test_the_agent_may_use_its_own_backup_of_the_users_file(desk, calls):
    desk.box.write("a.txt", text("unsaved"))
    desk.prompt()
    for call in calls:
        assert "undo" not in desk.run(call).context
    assert "the user's work" in refusal(desk, "git checkout a.txt")


def test_but_not_over_what_the_user_has_saved_since(desk):
    desk.box.write("a.txt", text("unsaved"))
    desk.prompt()
    desk.run("cp a.txt a.orig && echo 'print(here)' >> a.txt")
    desk.sh("date >> a.txt")
    assert "the user's work" in refusal(desk, "mv a.orig a.txt")


def test_the_agents_own_file_outside_git_may_be_rewritten(desk):
    desk.write("../home/plan.md", "one way")
    desk.write("../home/plan.md", "something else")
    assert not desk.before.refusal


def test_a_commit_that_sweeps_up_the_users_files_is_held(desk):
    desk.box.write("notes.md", text("notes"))
    desk.prompt()
    desk.write("a.txt", "changed")
    assert not refusal(desk, "git commit -am Change")
    assert not refusal(desk, "git add a.txt notes.md && git commit -m Change")
    assert "the user's unstaged work in: `notes.md`" in refusal(desk, "git add -A && git commit -m Change")


def test_committing_only_the_users_changes_is_not_held(desk):
    desk.box.write("notes.md", text("notes"))
    desk.prompt()
    desk.run("git add -A && git commit -qm Notes")
    assert desk.sh("git status --porcelain") == ""


def test_the_agents_stash_does_not_keep_the_users_commit(desk):
    desk.sh("date > mine && git add mine && git commit -qm Mine && date >> a.txt")
    desk.prompt()
    desk.write("b.txt", "changed")
    desk.run("git stash push b.txt")
    assert "me: Mine" in refusal(desk, "git reset --keep HEAD~")


def test_what_the_user_saves_while_declining_a_call_is_theirs(desk):
    desk.begin("make")
    desk.box.write("late.md", text("late"))
    assert "the user's work that git cannot restore: `late.md`" in refusal(desk, "rm late.md")


@pytest.mark.parametrize(("shell", "is_held"), [("/bin/zsh", True), ("/bin/bash", False)])
def test_a_glob_reaches_as_far_as_the_sessions_shell_takes_it(desk, shell, is_held):
    desk.box.write("docs/old/drafts/plan.md", text("plan"))
    desk.prompt()
    answer = desk.box.bash("rm -rf **/drafts", env=desk.env | {"SHELL": shell})
    assert ("plan.md" in answer.refusal) is is_held
