import os

import pytest

from ways.base.layer import Layer
from ways.catalog import discovery, toggles

WAY = "---\npattern: zork\n---\ntext\n"


def listed(box):
    return [way["id"] for way in box.json("list")]


def test_the_highest_layer_replaces_the_whole_way(box):
    box.way("a", "pattern: low\nmacro: append", "shipped", "shipped", macro="echo lower macro")
    box.way("a", "pattern: middle\nmacro: append", "personal", macro="echo lower macro")
    box.way("a", "pattern: high\nmacro: append", "project", "project")
    box.ways("trust")
    assert box.prompt("low middle").ids == []
    answer = box.prompt("high")
    assert answer.context == "[way: a]\nproject"
    assert "no script" in answer.notice
    assert [lower["layer"] for lower in box.json("list")[0]["shadows"]] == ["personal", "shipped"]


def test_layouts_give_ids_and_other_files_are_skipped(box):
    names = "a/a.md b/c/way.md flat.md d/e.md core.md d/core.md a/a.check.md _t.md .h.md _x/way.md .y/way.md"
    for name in names.split():
        box.write(box.roots["personal"] / name, WAY)
    box.write(box.roots["personal"] / "README.md", "# no frontmatter\n")
    assert listed(box) == ["a", "b/c", "d/e", "flat"]


def test_a_flat_way_runs_its_own_macro(box):
    box.write(box.roots["personal"] / "gh.md", "---\nkeywords: zork\nmacro: prepend\n---\ntext\n")
    box.write(box.roots["personal"] / "gh.macro.sh", "echo state")
    assert box.prompt("ZORK").context == "[way: gh]\nstate\n\ntext"


def test_links_are_followed_once_and_loops_end(box):
    root = box.roots["personal"]
    box.way("real", "pattern: zork")
    box.write(box.root / "elsewhere/way.md", WAY)
    for name, target in {
        "alias": root / "real",
        "out": box.root / "elsewhere",
        "real/up": root,
        "self": "self",
    }.items():
        (root / name).symlink_to(target)
    assert listed(box) == ["out", "real"]


@pytest.mark.parametrize("link", [".claude/ways/x/way.md", ".claude/ways/x", ".claude/ways", ".claude"])
def test_an_untrusted_project_cannot_link_to_files_outside_it(box, link):
    box.write(box.root / "outside/.claude/ways/x/way.md", WAY)
    (box.project / link).parent.mkdir(parents=True, exist_ok=True)
    (box.project / link).symlink_to(box.root / "outside" / link)
    answer = box.prompt("zork")
    assert (answer.ids, "leaves an untrusted project" in answer.notice) == ([], True)
    box.ways("trust", box.project)
    assert box.prompt("zork").ids == ["x"]


def test_a_change_takes_effect_on_the_next_event(box):
    assert box.prompt("one").ids == []
    path = box.way("deep/new", "pattern: one", layer="project")
    assert box.prompt("one").ids == ["deep/new"]
    before = path.stat()
    path.write_text(path.read_text().replace("one", "two"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert box.prompt("two").ids == ["deep/new"]
    path.unlink()
    assert box.prompt("two", session_id="other").ids == []


@pytest.mark.parametrize("change", ["edit", "add", "move root", "link target", "second name"])
def test_a_large_catalog_that_has_long_been_quiet_still_notices(box, change):
    root = box.roots["personal"]
    for number in range(30):
        box.way(f"w{number}", "pattern: other")
    outside, twin = (box.write(box.root / name, WAY.replace("zork", "other")) for name in ("outside", "twin"))
    (root / "linked.md").symlink_to(outside)
    os.link(twin, root / "twin.md")
    for _ in range(12):
        assert box.prompt("zork").ids == []
    if change == "move root":
        root.parent.rename(box.root / "moved")
        box.config("")
    targets = {"edit": root / "w7/w7.md", "link target": outside, "second name": twin}
    box.write(targets.get(change, root / "w7/new/way.md"), WAY)
    assert len(box.prompt("zork").ids) == 1


def test_broken_files_are_reported_once_and_stop_no_other_way(box):
    box.way("good", "pattern: zork")
    box.way("bad", "pattern: (")
    root = box.roots["personal"]
    box.write(root / "open.md", "---\npattern: zork\n")
    box.write(root / "huge.md", WAY + "x" * (1 << 20))
    box.write(root / "wide.md", WAY.encode("utf-16"))
    os.mkfifo(root / "x.md")
    answer = box.prompt("zork")
    assert answer.ids == ["good"]
    for cause in ("bad.md:2: pattern", "never closed", "over the limit", "UTF-16", "not a regular file"):
        assert cause in answer.notice
    assert box.prompt("zork").raw == {}


def test_too_many_ways_are_refused_before_any_is_read(box, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_WAYS", 2)
    for name in "abc":
        box.way(name, "pattern: x")
    found = discovery.scan(Layer("personal", box.roots["personal"]))
    assert (found.ways, "more than 2" in found.problems[0].message) == ({}, True)


@pytest.mark.parametrize(
    ("switches", "on"),
    [
        ({"a": False}, True),
        ({"a/*": False}, True),
        ({"a/**": False}, False),
        ({"a/b/c/**": False}, True),
        ({"a/b*/c": False}, True),
        ({"a/**": False, "a/b/c": True}, True),
        ({"a/**": True, "a/*/*": False}, False),
        ({"a/b/*": True, "a/*/c": False}, False),
        ({"**/c": False}, False),
    ],
)
def test_the_most_specific_toggle_decides(switches, on):
    assert switches.get(toggles.deciding(switches, "a/b/c"), True) is on
