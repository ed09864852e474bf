"""Three working sessions, sent through the hook. `pytest -s` prints everything that was injected.

A step is a `prompt`, a `read`, an `edit`, a `bash` call that is only announced, or one that is really `run`.
"""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.box import Box
from tests.bundled.workbench import way_id

SESSIONS = sorted(Path(__file__).with_name("replays").glob("*.yaml"))


def prepare(box, session):
    box.write(box.home / ".gitconfig", "[user]\nname = me\nemail = me@example.com\n")
    for path, text in session["files"].items():
        box.write(path, text)
    box.git("init", "-b", "main")
    box.git("add", "-A")
    for number, subject in enumerate(session["history"]):
        box.git("commit", "--allow-empty", "-m", subject, f"--author=dev{number} <dev{number}@example.com>")
    if "tag" in session:
        box.git("tag", session["tag"], "HEAD~2")
    box.git("clone", "--bare", ".", str(box.root / "origin.git"))
    box.git("remote", "add", "origin", str(box.root / "origin.git"))
    box.git("push", "-u", "origin", "main")


def execute(box, command):
    return subprocess.run(command, shell=True, cwd=box.project, env=box.env, capture_output=True, text=True)


def answers(box, step):
    if "meanwhile" in step:
        execute(box, step["meanwhile"]).check_returncode()
    if "prompt" in step:
        yield box.prompt(step["prompt"])
    elif "read" in step:
        yield box.read(step["read"])
    elif "edit" in step:
        yield box.edit(step["edit"], step["text"])
        box.write(step["edit"], step["text"])
    else:
        yield from shell_answers(box, step)


def shell_answers(box, step):
    command = step.get("bash") or step["run"]
    yield (first := box.bash(command))
    if first.refusal:
        yield (retry := box.bash(command))
        assert not retry.refusal
    output, error = step.get("output", ""), step.get("error")
    if "run" in step:
        done = execute(box, command)
        output, error = done.stdout, done.returncode and done.stdout + done.stderr
    if error:
        yield box.bash(command, event="PostToolUseFailure", error=error)
    else:
        yield box.bash(command, event="PostToolUse", tool_response={"stdout": output})


def replay(box, path):
    """Each way shown, with the step that brought it and whether it was to the point."""
    session = yaml.safe_load(path.read_text())
    assert len(session["steps"]) >= 40
    prepare(box, session)
    received = len(box.start().text)
    showings = []
    for step in session["steps"]:
        fitting = set(map(way_id, step.get("fits", "").split()))
        for answer in answers(box, step):
            assert "macro" not in answer.notice
            received += len(answer.text)
            showings += [(id, step, id in fitting) for id in answer.ids]
            if answer.text:
                print(f"\n>>> {step}\n{answer.text}")
    print(
        f"\n{path.stem}: {sum(fits for *_, fits in showings)} of {len(showings)} fit, {received} characters"
    )
    assert set(map(way_id, session["needed"])) <= {id for id, *_ in showings}
    assert received < 15_000
    return showings


@pytest.mark.parametrize("method", ["words", "model"])
def test_sessions_get_what_they_need_and_little_else(request, tmp_path, method):
    config = f"model: {request.getfixturevalue('model_folder')}\n" if method == "model" else ""
    showings = []
    for path in SESSIONS:
        with Box() as box:
            box.use_bundled()
            box.config(config)
            box.env["XDG_CACHE_HOME"] = str(tmp_path)
            box.ways("match", "warm up")  # a hook would not wait for the ways to be embedded
            showings += replay(box, path)
    strays = [(id, step) for id, step, fits in showings if not fits]
    assert len(SESSIONS) == 3
    assert len(strays) <= len(showings) / 10, strays
