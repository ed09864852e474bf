"""Lint finds the characters that a reviewer cannot see."""

import pytest

ORDINARY = [
    "\U0001f468\u200d\U0001f469\u200d\U0001f467 \u2764\ufe0f\u200d\U0001f525 \u26a0\ufe0f 1\ufe0f\u20e3",
    "\U0001f469\U0001f3fd\u200d\U0001f4bb \u2139\ufe0f \u2194\ufe0f",
    "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645",
    "\u0915\u094d\u200d\u0937 \u845b\U000e0100 \u05e9\u05dc\u05d5\u05dd!\u200f",
]
HIDDEN = [
    "a\u200bb",
    "a\u200db",
    "a\u202eb",
    "a\u2066b",
    "a\ufeffb",
    "a\ufe0f",
    "a\x1b[8m",
    "\u3164",
    "\U0001f3f4\U000e0072\U000e006d\U000e007f",
    "\U0001f600\ufe0f\ufe0f",
    "\U0001f600\U000e0100",
    "\u0645\u200c\u200d\u200c\u0645",
]


def flagged(box):
    findings = box.json("author", "lint", check=False)["findings"]
    found = [one for one in findings if "invisible" in one["message"]]
    return [(one["file"].rpartition("/")[2], one["line"]) for one in found]


@pytest.mark.parametrize(("lines", "count"), [(ORDINARY, 0), (HIDDEN, len(HIDDEN))])
def test_only_characters_with_no_ordinary_job_are_flagged(box, lines, count):
    box.write(".claude/ways/x.md", "\ufeff---\npattern: zork\n---\n" + "\n".join(lines))
    assert flagged(box) == [("x.md", 4 + at) for at in range(count)]


def test_frontmatter_included_text_and_scripts_are_searched(box):
    box.write("guide.md", "# One\nnot\u200bincluded\n# Two\nin\u200bcluded\n")
    box.write("whole.md", "---\na: b\n---\n\nin\u200bcluded\n")
    keys = "pattern: zo\u200brk\nmacro: append\ninclude: [guide.md#Two, whole.md]"
    path = box.way("x", keys, layer="project", macro="echo a\n# \u202e\n")
    box.write(path.parent.with_name("_lib.sh"), "# \u2066\n")
    expected = {("x.md", 2), ("guide.md", 4), ("whole.md", 5), ("macro.sh", 2), ("_lib.sh", 1)}
    assert set(flagged(box)) == expected
