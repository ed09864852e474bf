"""A loss is told in the real Codex, whose sandbox cannot write to the journal."""

from tests.box import WAYS
from tests.real_client.test_undo import NOTES, SCRIPT, TOLD
from tests.real_codex.fixture import both_modes
from tests.real_codex.harness import bash, patch


def prepare(codex):
    codex.configure("sandbox_workspace_write.exclude_slash_tmp = true")  # the scratch home is there
    codex.approve_hooks()
    return codex.write("project/notes.md", NOTES)


@both_modes
def test_a_deleted_file_is_told_of_and_restored_from_inside_the_sandbox(codex):
    notes = prepare(codex)
    run = codex.run("go", [bash(SCRIPT), bash(f"{WAYS} undo 1"), "done"])
    assert run.first_seen(TOLD) == 1 and notes.read_text() == NOTES


def test_a_restore_that_would_overwrite_says_how_to_run_it(codex):
    notes = prepare(codex)
    run = codex.run("go", [bash(f"{SCRIPT}; echo Other >> notes.md"), bash(f"{WAYS} undo 1"), "done"])
    assert run.first_seen("outside the sandbox") == 2 and notes.read_text() == "Other\n"
    codex.ways("undo", 1)
    assert notes.read_text() == NOTES


def test_a_patch_that_deletes_is_told_of(codex):
    prepare(codex)
    assert codex.run("go", [patch("*** Delete File: notes.md"), "done"]).first_seen(TOLD) == 1
