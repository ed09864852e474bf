"""Prompts as people type them, through the hook."""

import json
import shutil

import pytest

from tests.bundled.workbench import ROOT
from tests.matching.test_request import STACK, TRACEBACK

DEBUGGING = "softwaredev/environment/debugging"
COMMITS = "softwaredev/delivery/commits"
OPENED = "<ide_opened_file>The user opened the file /app/Dockerfile in the IDE.</ide_opened_file>"
REMINDER = "<system-reminder>\nThe Dockerfile was changed.\n</system-reminder>"
BROKEN = [
    "it's still not showing in a grid, what is the issue?",
    "the kiln controller crashes when I press start",
    f"have a look\n{TRACEBACK}",
    f"```\n{STACK}\n```",
    "der Export funktioniert leider nicht mehr",
    "la búsqueda no funciona desde ayer",
    "после обновления сервер не запускается",
    "保存的时候报错了",
    "アプリが起動しない",
]
WHOLE = ["add error handling to the importer", "that works now, thanks", "mach den Knopf grün", "加一个按钮"]


@pytest.fixture(params=["model", "lexical"])
def either(request, box):
    if request.param == "model":
        box.config(f"model: {request.getfixturevalue('model_folder')}\n")
    return box


@pytest.fixture
def bundled(box, model_folder):
    box.use_bundled()
    box.config(f"model: {model_folder}\n")
    return box


def fired(box, prompt):
    return {fire["id"] for fire in box.json("match", prompt)["fires"]}


def test_any_way_can_fire_on_a_report_of_failure(either):
    either.way("triage", "trigger: failure")
    either.way("looms", "description: setting up a weaving loom\nvocabulary: loom warp weft")
    assert [prompt for prompt in BROKEN if fired(either, prompt) != {"triage"}] == []
    assert [prompt for prompt in WHOLE if fired(either, prompt)] == []


def test_the_failure_trigger_needs_no_matching_by_meaning(box):
    box.config("semantic: false\n")
    box.way("triage", "trigger: failure")
    assert box.prompt("tidy the imports").ids == []
    assert box.prompt(TRACEBACK).ids == ["triage"]


def test_a_report_of_failure_can_excuse_a_way(box):
    box.way("export", "pattern: export\nunless:\n  trigger: failure")
    assert fired(box, "the export is still not working") == set()
    assert fired(box, "add an export button") == {"export"}


def test_the_authoring_commands_know_the_failure_trigger(box):
    box.way("triage", "trigger: failure\nexamples: [it crashes with an error when I save]")
    assert "failure" in box.ways("list").stdout
    assert box.ways("author", "lint", check=False).returncode == 0
    assert box.json("author", "test")["recall"] == 1


def test_a_near_copy_of_an_example_does_not_help_it_pass(box):
    examples = "[the purple heron has landed, a purple heron has landed here]"
    box.way("looms", f"description: setting up a loom\nvocabulary: loom warp weft\nexamples: {examples}")
    assert json.loads(box.ways("author", "test", "--json", check=False).stdout)["recall"] == 0


def test_words_in_a_paste_bring_no_way(bundled):
    assert fired(bundled, f"what is this?\n{TRACEBACK}") == {DEBUGGING}


@pytest.mark.parametrize("form", ["{block}\n{typed}", "{typed}\n{block}", "{block}{block} {typed}"])
@pytest.mark.parametrize("block", [OPENED, REMINDER])
def test_only_what_was_typed_counts(box, form, block):
    box.way("docker", "pattern: dockerfile")
    box.way("commits", "pattern: ^commit it$")
    prompt = form.format(block=block, typed="commit it")
    assert fired(box, prompt) == {"commits"}
    assert box.prompt(prompt).ids == ["commits"]


def test_after_a_yes_the_offer_is_the_request(box):
    box.way("commits", "pattern: commit")
    box.way("docker", "pattern: dockerfile")
    reply = {"type": "text", "text": "I changed the Dockerfile. Shall I commit it?"}
    transcript = box.project / "transcript.jsonl"
    transcript.write_text(json.dumps({"type": "assistant", "message": {"content": [reply]}}) + "\n")
    assert box.prompt("no, wait", transcript_path=str(transcript)).ids == []
    assert box.prompt("yes, do that", transcript_path=str(transcript)).ids == ["commits"]


@pytest.mark.parametrize(
    ("prompt", "names"),
    [
        ("then commit, and update the changelog", {"commits", "release"}),
        ("speed up the slow search and make the Docker image smaller", {"performance", "docker"}),
        ("add a short comment for future reviewers", set()),
        ("call the field migration_source", set()),
        ("the tab should not be showing", set()),
        ("just update the snapshot", set()),
    ],
)
def test_each_request_brings_its_way_and_a_word_in_passing_none(bundled, prompt, names):
    assert {way_id.rpartition("/")[2] for way_id in fired(bundled, prompt)} - {
        "debugging",
        "testing",
    } == names


def test_a_personal_copy_fires_as_the_bundled_way_does(bundled):
    prompts = ["debug the slow test", "why is the build red?", "find the cause of the merge conflict"]

    def outcomes():
        found = [bundled.json("match", prompt) for prompt in prompts]
        return [[(way["id"], way["score"]) for way in one["fires"] + one["misses"]] for one in found]

    before = outcomes()
    shutil.copytree(ROOT / DEBUGGING, bundled.roots["personal"] / DEBUGGING)
    assert outcomes() == before
