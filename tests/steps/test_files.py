import json
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.box import WAYS

PRETTY = '\ufeff{\r\n\t"n": 1.10,\r\n\t"é": "\\u00e9",\r\n\t"l": [1, 2],\r\n\t"a.b": {}\r\n}\r\n'


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("n", "dark", "1.10", '"dark"'),
        ("n", " 7", "1.10", '" 7"'),
        ("n", '"7"', "1.10", '"7"'),
        ("l.0", "true", "[1, 2]", "[true, 2]"),
        ("l[2]", "3", "[1, 2]", "[1, 2, 3]"),
        ("a.b.c", "null", "{}", '{\r\n\t\t"c": null\r\n\t}'),
        ("x.y", "ü", "{}", '{},\r\n\t"x": {\r\n\t\t"y": "ü"\r\n\t}'),
    ],
)
def test_setting_a_key_keeps_every_other_byte(macros, box, key, value, old, new):
    path = box.write("c.json", PRETTY)
    macros.text("transform_json", "c.json", key, value)
    assert path.read_bytes().decode() == PRETTY.replace(old, new)


@pytest.mark.parametrize(
    ("key", "value", "problem"),
    [
        ("n.x", "1", "holds"),
        ("l.9", "1", "not a place"),
        ("l.x", "1", "not a place"),
        ("a..b", "1", "not a path"),
        ("n", "\udcff", "UTF-8"),
    ],
    ids=range(5),
)
def test_a_refused_edit_leaves_the_file(macros, box, key, value, problem):
    path = box.write("c.json", PRETTY)
    assert problem in macros.error("transform_json", "c.json", key, value)
    assert path.read_bytes().decode() == PRETTY and os.listdir() == ["c.json"]


def test_a_write_that_is_cut_short_leaves_the_file(box):
    path = box.write("c.json", before := json.dumps({"a": "x" * 70_000}))
    command = [
        "sh",
        "-c",
        'ulimit -f 8; PYTHONDONTWRITEBYTECODE=1 exec "$@"',  # or the limit would cut our .pyc files too
        "sh",
        WAYS,
        "macro",
        "run",
        "transform_json",
        path,
        "b",
        "1",
    ]
    assert subprocess.run(command, env=box.env, capture_output=True).returncode == 1
    assert path.read_text() == before and os.listdir() == ["c.json"]


def test_twenty_edits_at_once_keep_twenty_keys(box):
    path = box.write("c.json", "{}")
    commands = ([WAYS, "macro", "run", "transform_json", path, f"k{n}", str(n)] for n in range(20))
    running = [subprocess.Popen(command, env=box.env, stdout=subprocess.DEVNULL) for command in commands]
    assert [each.wait() for each in running] == [0] * 20
    assert json.loads(path.read_text()) == {f"k{n}": n for n in range(20)}
    assert len(box.json("macro", "history", "--limit", 99)) == 20


keys = st.text('ab."é', min_size=1, max_size=2)
documents = st.recursive(
    st.none() | st.integers() | st.text(',}]"\\a', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(keys, documents, max_size=3), documents, st.sampled_from([None, 0, 2, "\t"]), st.data()
)
def test_text_edits_agree_with_editing_the_value(macros, box, document, value, indent, data):
    text, holder, path = json.dumps(document, indent=indent), document, []
    while True:
        known = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
        path.append(
            key := data.draw(st.sampled_from([*known, "new" if isinstance(holder, dict) else len(holder)]))
        )
        if key not in known or not isinstance(holder[key], dict | list) or data.draw(st.booleans()):
            break
        holder = holder[key]
    if isinstance(holder, list) and key == len(holder):
        holder.append(None)
    holder[key] = value
    file = box.write("c.json", text)
    macros.action("json_set", input_file="c.json", path=path, value=value)
    assert json.loads(file.read_text()) == document
    del holder[key]
    macros.action("json_delete", input_file="c.json", path=path)
    assert json.loads(file.read_text()) == document


def test_get_and_delete(macros, box):
    path = box.write("c.json", '{"a": 1, "b": {"c": [3.10]}, "a": 2}')
    assert macros.action("json_get", input_file="c.json", path="b.c")["output"]["value"] == [3.1]
    assert 'has no "b.d"' in macros.action("json_get", input_file="c.json", path="b.d")["error"]
    assert macros.action("json_delete", input_file="c.json", path="a")["output"]["deleted"]
    assert not macros.action("json_delete", input_file="c.json", path="a")["output"]["deleted"]
    assert path.read_text() == '{"b": {"c": [3.10]}}'


def test_an_edit_keeps_links_and_modes(macros, box):
    box.write("real.json", "{}").chmod(0o600)
    Path("link.json").symlink_to("real.json")
    macros.action("json_set", input_file="link.json", path="a", value=1)
    macros.action("json_set", input_file="link.json", output_file="other.json", path="b", value=2)
    macros.action("copy_file", src="real.json", dst="copy.json")
    assert Path("link.json").is_symlink() and Path("copy.json").read_text() == '{"a": 1}'
    assert {os.stat(name).st_mode & 0o777 for name in os.listdir()} == {0o600}


def test_replacing_text_keeps_line_ends_and_odd_bytes(macros, box):
    path = box.write("t", b"a\r\nb\xff\r\n")
    assert macros.action("text_replace", input_file="t", find="zz", replace="")["output"]["replacements"] == 0
    assert macros.action("text_replace", input_file="t", find="a\nb", replace="c\nd")["success"]
    assert path.read_bytes() == b"c\r\nd\xff\r\n"


def test_xml_keeps_comments_and_prefixes(macros, box):
    before = """<?xml version="1.0"?>\r\n<!-- é <g id="a"/> -->\n<svg xmlns="urn:s" xmlns:i="urn:i">
      <g title='a > b' i:label='one' id="a"/><i:g i:label="two" ></i:g></svg>"""
    path = box.write("d.svg", before)
    found = macros.action("xml_get_attr", input_file="d.svg", xpath=".//{urn:s}g", attr="i:label")
    assert found["output"]["values"] == ["one", "two"]
    macros.action("xml_set_attr", input_file="d.svg", xpath="/svg/g[@id='a']", attr="i:label", value="<'&")
    macros.action("xml_set_attr", input_file="d.svg", xpath="//*[@i:label='two']", attr="w", value=2)
    after = before.replace("'one'", "'&lt;&apos;&amp;'").replace('"two"', '"two" w="2"')
    for xpath, attr, value in (
        (".//none", "a", "b"),
        ("g[", "a", "b"),
        ("g", 'a="" b', "c"),
        ("g", "a", "\x01"),
    ):
        assert not macros.action("xml_set_attr", input_file="d.svg", xpath=xpath, attr=attr, value=value)[
            "success"
        ]
    assert path.read_bytes().decode() == after


def test_reading_and_writing(macros):
    assert "create it first" in macros.action("write_file", path="d/f", content="a")["error"]
    macros.action("write_file", path="d/f", content="a\r\nb\r\nc", create_dirs=True)
    assert "already exists" in macros.action("write_file", path="d/f", content="", overwrite=False)["error"]
    assert macros.action("read_file", path="d/f", start_line=2, end_line=2)["output"]["content"] == "b\r\n"
    os.mkfifo("pipe")
    assert "not a regular file" in macros.action("read_file", path="pipe")["error"]
    assert "not a regular file" in macros.action("write_file", path="pipe", content="a")["error"]


def test_finding_a_program(macros):
    assert macros.action("find_executable", candidates=["absent", "sh"])["output"]["executable"].endswith(
        "/sh"
    )
    assert (
        "apt install it"
        in macros.action("find_executable", name="absent", install_hint="apt install it")["error"]
    )


def test_export_file_never_destroys_a_file_unasked(macros, box):
    box.write("a.bin", b"\xff\0")
    assert macros.report("export_file", "out").envelope["output"] == {"exported_file": "out"}
    for dry in (True, False):
        assert "already exists" in macros.error("export_file", "out", "a.bin", dry=dry)
        assert "does not exist" in macros.error("export_file", "no/out", dry=dry)
    assert Path("out").read_text() == "a.bin\n"
    macros.text("export_file", "out", "a.bin", overwrite="true")
    assert Path("out").read_bytes() == b"\xff\0"


def test_the_git_macros(macros, box):
    assert "not a git repository" in macros.error("generate-commit-message")
    box.git("init")
    for content in ("one\n", "two\n"):
        box.write("f", content)
        box.git("add", "f")
        box.git("commit", "-m", f"Write {content}")
    assert "+two" in macros.text("git_diff")
    assert macros.error("git_diff", "--output=x") and not Path("x").exists()
    assert "no changes" in macros.error("generate-commit-message")
    box.write("f", "staged\n")
    assert "+staged" in macros.text("generate-commit-message")
    box.git("add", "f")
    box.write("f", "later\n")
    asked = macros.text("generate-commit-message", "for", "bug 7")
    assert "+staged" in asked and "later" not in asked and "Write two" in asked and "for bug 7" in asked


@pytest.mark.parametrize(
    ("value", "retype", "written"),
    [("2.0", "no", '"2.0"'), ("true", "no", '"true"'), ("[1]", "no", "[1]"), ("2.0", "yes", "2.0")],
)
def test_a_key_that_holds_text_keeps_holding_text(macros, box, value, retype, written):
    path = box.write("c.json", '{"version": "1.9"}')
    macros.text("transform_json", "c.json", "version", value, retype=retype)
    assert path.read_text() == f'{{"version": {written}}}'
