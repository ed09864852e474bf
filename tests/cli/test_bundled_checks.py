"""`ways match` and `ways show` run the bundled checks, as the hook does."""

import pytest


@pytest.fixture(autouse=True)
def _draft(box):
    box.way("files", "precheck: discard")
    box.git("init")
    box.write("notes.md", "draft\n")


def test_match_lists_a_way_that_its_check_would_hold(box):
    (fire,) = box.json("match", "--command", "rm notes.md")["fires"]
    assert (fire["id"], fire["holds"], fire["asks"]) == ("files", True, False)
    assert "notes.md" in fire["findings"][0]
    assert "needs your approval" in box.ways("match", "--command", "rm -rf ~").stdout


def test_match_leaves_it_out_if_there_is_no_finding(box):
    assert "Nothing fires" in box.ways("match", "--command", "rm absent.md").stdout


def test_match_does_not_say_that_it_holds_if_holds_are_off(box):
    box.config("hold: false")
    (fire,) = box.json("match", "--command", "rm -rf ~")["fires"]
    assert (fire["holds"], fire["asks"]) == (False, False)


def test_match_lists_it_once_beside_an_untrusted_copy(box):
    box.way("files", "precheck: discard", layer="project")
    assert [fire["holds"] for fire in box.json("match", "--command", "rm notes.md")["fires"]] == [True]
    assert not box.json("match", "--command", "rm absent.md")["fires"]


@pytest.mark.parametrize("is_copied", [False, True])
def test_show_prints_the_finding(box, is_copied):
    if is_copied:
        box.way("files", "precheck: discard", layer="project")
    shown = box.ways("show", "way", "files", "--command", "rm notes.md").stdout
    assert "[finding: files]" in shown and "notes.md" in shown and shown.count("Body of files.") == 1
