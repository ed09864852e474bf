import pytest

from ways.base.errors import WaysError
from ways.catalog import config, config_edit


def toggled(box, saved, pattern="a", on=False):
    path = box.write("config.yaml", saved)
    with config_edit.editing(path) as document:
        config_edit.set_toggle(document, pattern, on)
    assert config.read_file(path)[1] == []
    return path.read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b"ways:\n  a: false\n"),
        (b"# top\n---\nhold: no\n...\n", b"# top\n---\nhold: no\nways:\n  a: false\n...\n"),
        (b"\xef\xbb\xbfways:\r\n\tb: no", b"\xef\xbb\xbfways:\r\n\tb: no\r\n\ta: false\r\n"),
        (b"# caf\xe9\rways:\r  a: on #\xe9\r", b"# caf\xe9\rways:\r  a: false #\xe9\r"),
        (b"hold: no\r\nways:\n  a: true\n", b"hold: no\r\nways:\n  a: false\n"),
        (
            b"ways:\n  **/c: false\n\n# next\ncore: no\n",
            b"ways:\n  **/c: false\n  a: false\n\n# next\ncore: no\n",
        ),
        (b'Ways:\n  "A/": yes\n', b'Ways:\n  "A/": false\n'),
        (b"ways:\n  a:\n    Enabled: true\n", b"ways:\n  a:\n    Enabled: false\n"),
        (b"ways:\n  a:\n    note: x\n", b"ways:\n  a:\n    note: x\n    enabled: false\n"),
        (b"ways: {}  # none\n", b"ways:  # none\n  a: false\n"),
        (b"ways: {B: no}  # few\n", b"ways: {B: no, a: false}  # few\n"),
        (b"ways: {\n  A: {enabled: yes}, # why\n}\n", b"ways: {\n  A: {enabled: false}, # why\n}\n"),
        (b"{}\n", b"ways:\n  a: false\n"),
        (b"  hold: no\n", b"  hold: no\n  ways:\n    a: false\n"),
    ],
)
def test_a_toggle_changes_only_its_own_line(box, before, after):
    assert toggled(box, before) == after
    assert toggled(box, after) == after


@pytest.mark.parametrize("pattern", ["**/c", "no", "1.0", "a: b", "it's", "배포/x", "a/b#check"])
def test_any_pattern_is_written_once(box, pattern):
    saved = toggled(box, toggled(box, b"", pattern), pattern, on=True)
    assert saved.count(b"\n") == 2 and saved.endswith(b": true\n")


@pytest.mark.parametrize(
    ("saved", "says"),
    [
        (b"ways: [b]\n", "config.yaml:1: ways: expected"),
        (b"hold: no\nstray words\n", "config.yaml:2: "),
        ("ways:\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_file_that_the_hook_cannot_read_is_refused_and_left_alone(box, saved, says):
    with pytest.raises(WaysError, match=says):
        toggled(box, saved)
    assert (box.project / "config.yaml").read_bytes() == saved


@pytest.mark.parametrize(
    ("before", "keys", "names", "after"),
    [
        ("Macros: a, b # mine\n", ("macros",), ["a", "off"], "Macros: [a, 'off'] # mine\n"),
        ("m:\n- a # why\n# note\n- b\n", ("m",), ["a", "c"], "m:\n- a # why\n# note\n- c\n"),
        ("m:\n- a\nx: 1\n", ("m",), [], "m: []\nx: 1\n"),
        ("m:\n  Global: a\n  agents: {r: [b]}\n", ("m", "global"), None, "m:\n  agents: {r: [b]}\n"),
        ("m: {global: [a], agents: {r: [b]}}\n", ("m", "global"), None, "m: {agents: {r: [b]}}\n"),
        ("# top\nm: {global: [a]}\n", ("m", "global"), None, "# top\n"),
    ],
)
def test_a_list_is_set_or_removed_in_place(box, before, keys, names, after):
    path = box.write("config.yaml", before)
    with config_edit.editing(path) as document:
        if names is None:
            document.remove(keys)
        else:
            document.put(keys, names)
    assert path.read_text() == after


def test_a_regex_between_braces_does_not_stop_an_edit(box):
    before = 'ways: {"é\\.b": no, a: yes}\n'.encode()
    assert toggled(box, before) == before.replace(b"yes", b"false")


def test_a_key_in_capitals_is_edited_and_not_written_again(box):
    path = box.write("config.yaml", "Enabled_Macros: [a]\n")
    with config_edit.editing(path) as document:
        document.put(("enabled_macros",), ["a", "b"])
    assert path.read_text() == "Enabled_Macros: [a, b]\n"
