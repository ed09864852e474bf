"""The manual's examples, run in order."""

import re
import subprocess
from pathlib import Path

from tests.box import WAYS
from ways.steps import actions, expression

MANUAL = (Path(__file__).parents[2] / "docs/step-macros.md").read_text()


def test_the_examples_print_what_the_manual_says(macros, box):
    macros.program("ways", f'exec {WAYS} "$@"')
    blocks = re.findall(r"^```(\w+) ?(\w*)\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    assert len(blocks) > 5
    for language, name, text in blocks:
        if name == "config":
            box.config(text)
            assert macros.states("--scope", "subagent")["todos"] == "locked"
            box.config("")
        elif language == "yaml":
            macros.add(name, text)
        else:
            for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                done = subprocess.run(["sh", "-c", command], env=box.env, capture_output=True, text=True)
                assert (done.stdout, done.stderr, done.returncode) == (expected, "", 0), command


def test_every_action_and_filter_is_described():
    names = [*(name.partition(".")[2] for name in actions.TABLE), *expression.FILTERS]
    assert [name for name in names if not re.search(rf"`{name}[`(]", MANUAL)] == []
