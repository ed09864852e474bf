"""Keys, typing and windows, on a virtual display."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

WINDOW = """
import pathlib, tkinter
root = tkinter.Tk()
root.title("Notes (1) [draft]")
root.geometry("300x100+0+0")
entry = tkinter.Entry(root)
entry.pack(fill="both", expand=True)
def save(_):
    pathlib.Path("draft").write_text(entry.get())
    pathlib.Path("draft").rename("saved")
root.bind("<Control-s>", save)
root.mainloop()
"""


@pytest.fixture
def window(macros, monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and find_spec("_tkinter")):
        pytest.skip("needs Xvfb, xdotool and tkinter")
    argv = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            with subprocess.Popen([sys.executable, "-c", WINDOW]) as app:
                try:
                    yield
                finally:
                    app.kill()
        finally:
            server.terminate()


def test_typing_into_a_window(macros, box, window):
    click = [
        {"type": "click", "x": 50, "y": 50},
        {"type": "type", "text": "${v} "},
        {"type": "sleep", "ms": 10},
    ]
    box.write("click.json", json.dumps({"screen": "640x480", "events": click}))
    box.write("wait.json", json.dumps([{"type": "wait_file", "path": "saved", "timeout_ms": 20000}]))
    text = """
        params: {v: {}}
        steps:
          - {action: wait_for_window, params: {title_contains: "(1) [draft]", timeout_ms: 20000}}
          - {action: focus_window, params: {title_contains: Notes}}
          - {backend: gui_macro, action: replay, params: {macro_file: click.json, layout_strict: true}}
          - {backend: semantic_ui, action: type_text, params: {text: "{{v}}"}}
          - {action: shortcut, params: {keys: backspace ctrl+s}}
          - {action: replay, params: {macro_file: wait.json}}
          - {action: read_file, params: {path: saved}}
    """
    assert macros.run(text, "--It's $x!") == "--It's $x! --It's $x"
    assert (
        "did not appear" in macros.action("wait_for_window", title_contains="Other", timeout_ms=50)["error"]
    )
    assert "is not a key" in macros.action("shortcut", keys="exec touch x")["error"] and not os.path.exists(
        "x"
    )


def test_without_xdotool_the_backends_are_unavailable(macros, box, monkeypatch):
    found = box.json("macro", "backends", env={"PATH": "/nowhere", "DISPLAY": ":0"})
    assert [name for name, each in found.items() if not each["available"]] == ["semantic_ui", "gui_macro"]
    monkeypatch.setenv("PATH", "/nowhere")
    macros.add(
        "it",
        "steps: [{action: write_file, params: {path: ran, content: a}},"
        "{action: shortcut, params: {keys: a}}]",
    )
    assert "semantic_ui is unavailable: it needs xdotool" in macros.error("it") and not os.path.exists("ran")
