"""What step macros leave on disk."""

import json
from pathlib import Path

import pytest

# Written by the first release, which kept arguments, output and errors.
WITH_TEXT = Path(__file__).with_name("history-with-text.jsonl").read_text()


def holding(box, text):
    stored = [path for folder in (box.home, box.runtime) for path in folder.rglob("*") if path.is_file()]
    return [path for path in stored if text.encode() in path.read_bytes()]


def test_no_argument_output_or_error_is_stored(macros, box):
    macros.add("peek", "params: {file: a}\nsteps: [{action: read_file, params: {path: '{{file}}'}}]")
    box.write(".env", "hunter2")
    assert "hunter2" in box.ways("macro", "run", "peek", ".env").stdout
    assert "hunter2" in box.ways("macro", "run", "peek", "hunter2", check=False).stderr
    assert "hunter2" in box.prompt(".peek .env").raw["reason"]
    assert [run["success"] for run in box.json("macro", "history")] == [True, False, True]
    assert "hunter2" in box.prompt("go on").context  # the typed macro's result is kept until here
    box.ways("daemon", "stop")  # it deletes that just after answering
    assert holding(box, "hunter2") == []


@pytest.mark.parametrize("first", [["history"], ["run", "export_file", "out"]])
def test_an_older_history_keeps_every_run_and_loses_its_text(box, first):
    path = box.write(box.state / "macro-history.jsonl", WITH_TEXT)
    box.ways("macro", *first)
    assert "hunter2" in WITH_TEXT and "hunter2" not in path.read_text()
    before = [json.loads(line) for line in WITH_TEXT.strip().splitlines()]
    for run in before:
        del run["params"], run["output"], run["error"]
    assert box.json("macro", "history")[::-1][:4] == before
    assert box.ways("macro", "history").stdout.count("failed") == 1


def test_a_long_history_loses_its_oldest_runs(box):
    box.ways("macro", "run", "export_file", "out")
    path = box.state / "macro-history.jsonl"
    path.write_text(path.read_text() * 20_000)
    box.ways("macro", "run", "export_file", "out", check=False)
    assert path.stat().st_size <= 1 << 20
    assert [run["success"] for run in box.json("macro", "history", "--limit", 2)] == [False, True]


def test_text_too_long_for_an_answer_is_not_put_in_a_file(macros, box):
    macros.add("say", "params: {text: a}\nsteps: [emit: '{{text}}']")
    box.prompt(".say " + "hunter2" * 2000)
    box.prompt("go on")
    box.ways("daemon", "stop")
    assert holding(box, "hunter2") == []
