"""The journal among other agents, other processes, large trees and failing machines."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import canaries
from tests.box import WAYS, Box
from tests.journal.desk import Desk, text, unshare
from ways.journal import copies, repository

NOTES = text("notes")
ALONE = {"WAYS_NO_DAEMON": "1"}


def stored(box):
    return list(box.state.glob("journal/copies/*"))


def in_namespace(function):
    """With mounts and limits of its own, which end with it."""
    source = f"import sys; sys.path[:0] = {sys.path!r}; import {__name__} as it; it.{function.__name__}()"
    done = subprocess.run([*unshare("-rm"), sys.executable, "-c", source], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("target", "is_copied"), [("~", False), ("~/private", True)])
def test_no_copy_is_made_that_the_call_would_delete_too(box, target, is_copied):
    box.use_bundled()
    desk = Desk(box, ALONE)
    box.write(box.home / "private/key", NOTES)
    desk.begin(f"rm -rf {target}")
    assert desk.before.refusal
    assert (copies.get(copies.name_of(NOTES.encode())) is not None) == is_copied


@pytest.mark.parametrize("field", ["agent_id", "session_id"])
def test_agents_side_by_side_with_a_daemon_and_without_are_each_told_their_loss(box, field):
    desk = Desk(box)
    for number in range(12):
        box.write(f"note{number}.md", text(f"note{number}"))
    desk.prompt()

    def remove(number):
        call = {field: f"agent{number}", "tool_use_id": f"toolu_{number}", "env": ALONE if number % 3 else {}}
        box.bash(f"rm note{number}.md", **call)
        desk.sh(f"rm note{number}.md")
        return box.bash(f"rm note{number}.md", event="PostToolUse", tool_response={}, **call).context

    with ThreadPoolExecutor(4) as pool:
        said = list(pool.map(remove, range(12)))
    assert [f": note{number}.md;" in line for number, line in enumerate(said)] == [True] * 12
    for number in range(12):
        desk.undo(number + 1)
    assert all(desk.read(f"note{number}.md") == text(f"note{number}") for number in range(12))


def test_what_the_person_saves_during_a_long_call_is_theirs(box):
    desk = Desk(box)
    desk.prompt()
    end = desk.begin("make test")
    box.write("late.md", NOTES)
    desk.run(
        "date > other.txt", session_id="second"
    )  # so the file is noticed before the call is known to be long
    time.sleep(5.1)
    assert end().raw == {}
    assert "the user's" in desk.run("git clean -f").context


def test_what_the_person_saves_while_no_daemon_runs_is_kept(box):
    desk = Desk(box)
    desk.prompt()
    desk.run("touch x")
    os.kill(box.daemon_pid(), signal.SIGKILL)
    box.write("late.md", NOTES)
    assert "late.md; `ways undo 1`" in desk.run("git clean -f").context


def test_the_journal_starts_again_when_it_is_forgotten_under_a_daemon(desk):
    desk.box.write("old.md", text("old"))
    desk.box.write("notes.md", NOTES)
    desk.prompt()
    desk.run("rm old.md")
    desk.undo("--forget")
    assert desk.box.json("undo") == []
    desk.run("git clean -f")
    desk.undo(1)
    assert desk.read("notes.md") == NOTES and len(stored(desk.box)) == 1


def test_notes_that_were_cut_short_still_open(box):
    desk = Desk(box, ALONE)
    desk.prompt()
    desk.write("own.md", NOTES)
    [notes] = [path for path in box.state.glob("journal/projects/*") if not path.suffix]
    notes.write_bytes(notes.read_bytes() + b'\n{"format": 1, "files": {"/')
    desk.write("more.md", text("more"))
    assert desk.run("git clean -f").raw == {}


@pytest.mark.parametrize("is_ignored", [True, False])
def test_installed_packages_are_not_copied(desk, is_ignored):
    desk.box.write(".gitignore", "node_modules\n" * is_ignored + "\n")
    desk.box.write("notes.md", NOTES)
    desk.prompt()
    end = desk.begin("npm install")
    for number in range(4000):
        desk.box.write(f"node_modules/p{number // 20}/{number}.js", str(number))
    assert end().raw == {}
    assert ": notes.md;" in desk.run("git clean -fdx").context
    assert len(stored(desk.box)) == 2


def test_more_changes_than_the_kernel_can_queue(box):
    desk = Desk(box)
    desk.prompt()
    desk.run("sleep 0")
    for name in ("a.txt", "b.txt") * 9000:
        os.utime(box.project / name)
    box.write("new/notes.md", NOTES)
    assert "new/notes.md; `ways undo 1`" in desk.run("git clean -fd").context


def test_a_home_that_is_the_repository_does_not_have_its_copies_copied(box):
    box.project = box.home
    desk = Desk(box, ALONE)
    box.write("notes.md", NOTES)
    for _ in range(3):
        desk.run("sleep 0")
    assert not any(b"ways/journal" in path.read_bytes() for path in box.state.glob("journal/projects/*"))
    assert stored(box)


def test_no_prompt_or_command_reaches_the_disk(desk):
    desk.box.write("notes.md", NOTES)
    desk.box.prompt(canaries.PROMPT, env=desk.env)
    assert desk.run(f"{canaries.CALL}; rm -f ../{canaries.COMMAND} {canaries.VARIABLE}; git clean -f").context
    desk.box.ways("daemon", "stop")
    assert canaries.found_under(desk.box.root) == []


def test_an_interrupted_restore_loses_nothing(box):
    desk = Desk(box, ALONE)
    names = [f"drafts/{number:03}.md" for number in range(400)]
    for name in names:
        box.write(name, text(f"old{name[7:10]}"))
    desk.prompt()
    desk.run("git clean -fd")
    for name in names:
        box.write(name, text(f"new{name[7:10]}"))
    with subprocess.Popen(
        [WAYS, "undo", "1"], cwd=box.project, env=box.env, stdout=subprocess.DEVNULL
    ) as restore:
        while "new" in desk.read(names[0]) and restore.poll() is None:
            pass
        restore.kill()
    assert all(desk.read(name) in (text(f"old{name[7:10]}"), text(f"new{name[7:10]}")) for name in names)
    for cause, age in (("ways undo", "new"), ("Bash", "old")):
        desk.undo([entry["number"] for entry in box.json("undo") if entry["by"] == cause][-1])
        assert all(desk.read(name) == text(f"{age}{name[7:10]}") for name in names)
    assert len(os.listdir(box.project / "drafts")) == len(names)


def test_copies_go_after_seven_days(box):
    desk = Desk(box, ALONE)
    box.write("notes.md", NOTES)
    desk.prompt()
    desk.run("rm notes.md")
    desk.sh(f"find {box.state}/journal -exec touch -t 202001010000 {{}} +")
    box.start(env=ALONE)
    assert box.json("undo") == [] and not stored(box)


def test_large_files_fill_neither_the_store_nor_the_room_for_small_ones(box):
    desk = Desk(box)
    noise = os.urandom(copies.MAX_FILE - 100)
    for number in range(26):
        box.write(f"data/{number}.bin", b"%d" % number + noise)
    for _ in range(8):  # one event copies for a few seconds at most
        desk.run("sleep 0")
    box.write("notes.md", NOTES)
    assert "for which there was no room" in desk.run("git clean -fdx").context
    assert copies.MAX_STORE / 2 < sum(path.stat().st_size for path in stored(box)) <= copies.MAX_STORE
    desk.undo(1, "notes.md")
    assert desk.read("notes.md") == NOTES


def on_a_full_disk():
    with Box() as box:
        box.state.mkdir(parents=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m,mode=700", "none", box.state], check=True)
        desk = Desk(box)
        box.write("early.md", text("early"))
        box.start()
        desk.run("sleep 0")
        desk.sh(f"cat /dev/zero > {box.state}/filler")
        box.write("late.md", NOTES)
        assert "late.md; no copy" in desk.run("rm late.md").context
        assert "early.md" in desk.run("rm early.md").context
        desk.undo(1, "early.md")
        assert desk.read("early.md") == text("early")


def test_a_daemon_carries_on_when_the_disk_is_full():
    in_namespace(on_a_full_disk)


def test_what_the_person_saves_between_two_calls_is_kept(desk):
    desk.prompt()
    desk.run("echo mine > own.md")
    time.sleep(0.3)  # until the survey that follows that call is over
    desk.box.write("late.md", NOTES)
    assert ": late.md; `ways undo 1`" in desk.run("git clean -f").context
    desk.box.write("b.txt", NOTES)
    assert ": b.txt; `ways undo 1`" in desk.write("b.txt", "other").context


def test_a_target_stays_kept_when_another_call_ends_while_this_one_is_checked(desk):
    home = desk.box.home
    way = desk.box.way("slow", "commands: ^rm")
    script = "touch ~/checking; until [ -e ~/done ]; do sleep 0.02; done"
    desk.box.write(way.with_name("precheck.sh"), script).chmod(0o755)
    desk.box.write(home / "notes.md", NOTES)
    desk.prompt()
    end_other_call = desk.begin("make", session_id="other")
    with ThreadPoolExecutor() as pool:
        removal = pool.submit(desk.run, "rm ~/notes.md")
        desk.until((home / "checking").exists)
        end_other_call()
        desk.box.write(home / "done", "")
    assert "~/notes.md; `ways undo 1`" in removal.result().context


def test_a_loss_in_a_folder_of_too_many_files_says_that_more_may_be_gone(box):
    desk = Desk(box)
    (box.project / "data").mkdir()
    for number in range(repository.MAX_FILES + 1):
        (box.project / f"data/{number}.csv").write_text("one row")
    desk.prompt()
    said = desk.run("python3 -c 'import shutil; shutil.rmtree(\"data\")'").context
    assert "more may be gone, since data had too many files to keep" in said
