import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.catalog import fields, parse
from ways.catalog.parse import Source

SOURCE = Source("x", Layer("personal", Path("/")), Path("/x.md"))


def way(frontmatter):
    return parse.parse(f"---\n{frontmatter}\n---\nbody\n", SOURCE)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("zork", ["zork"]),
        ("[zZ]ork", ["[zZ]ork"]),
        ("[Tt]est|[Ff]oo[sS]", ["[Tt]est|[Ff]oo[sS]"]),
        (r"issue #\d+", [r"issue #\d+"]),
        ("zork # a comment", ["zork"]),
        ('"a # b" # a comment', ["a # b"]),
        (r'"\bfoo\b"', [r"\bfoo\b"]),
        (r'"\\bfoo\\.py"', [r"\bfoo\.py"]),
        (r'"\.py$"', [r"\.py$"]),
        ("'it''s'", ["it's"]),
        ("404", ["404"]),
        ("no", ["no"]),
        ("a: b", ["a: b"]),
        ("^gh\\ ", ["^gh\\ "]),
        ("[one, two words]", ["one", "two words"]),
        (r"""["\bone\b", 'two']  # both""", [r"\bone\b", "two"]),
        ("\n  - one # first\n\n  # skipped\n  - '[t]wo'\n  - [t]hree", ["one", "[t]wo", "[t]hree"]),
        ("\n- one\n- two", ["one", "two"]),
        ("[\n  one,\n  two\n]", ["one", "two"]),
        (r"""[.env, "\bone", "\.py", "a # b"]""", [".env", r"\bone", r"\.py", "a # b"]),
        ("[배포, 'é']", ["배포", "é"]),
        ("|\n  one|two", ["one|two"]),
        (">-\n  one\n  two", ["one two"]),
    ],
)
def test_a_regex_reads_as_its_author_meant(written, meant):
    found = way(f"pattern: {written}\nmacro: append")
    assert found.problems == ()
    assert found.written_triggers()["pattern"] == meant
    assert found.scripts.macro == "append"


def test_words_and_switches_ignore_case_quotes_and_comments():
    found = way('Macro: "Prepend" # x\nHOLD: Yes\nthreshold: 75% #x\nscope: [Agent, subagent]\nwhatever: [1')
    assert (found.scripts.macro, found.delivery.hold, found.triggers.threshold) == ("prepend", True, 75)
    assert (found.gates.scope, found.problems) == (("agent", "subagent"), ())


def test_a_file_in_another_encoding_loads_and_names_the_cause(tmp_path):
    (tmp_path / "x.md").write_bytes("---\npattern: zork\n---\ncafé".encode("cp1252"))
    found = parse.load(Source("x", Layer("personal", Path("/")), tmp_path / "x.md"))
    assert (found.broken, found.problems[0].line, "UTF-8" in found.problems[0].message) == (False, 4, True)


def test_both_spellings_of_a_key_count():
    assert way("keywords: a\npattern: b\npaths: '*.py'").written_triggers() == {
        "pattern": ["a", "b"],
        "globs": ["*.py"],
    }


@pytest.mark.parametrize(
    "written", ["when:\n    branch: main\n    file_exists: a b", "when: {branch: main, file_exists: a b}"]
)
def test_conditions_read_in_block_and_flow_form(written):
    assert (way(written).gates.when.branch, way(written).gates.when.file_exists) == (("main",), ("a b",))


def test_a_bad_regex_costs_only_its_own_key():
    found = way("pattern: (?!x)y\ncommands: make\nfiles: *.sql")
    assert list(found.written_triggers()) == ["commands"]
    assert [(p.line, "look-around" in p.message, "glob" in p.message) for p in found.problems] == [
        (2, True, False),
        (4, False, True),
    ]


@pytest.mark.parametrize(
    "gate", ["when:\n  brunch: main", "scope: nobody", "content: (", "content: x\nfiles: ("]
)
def test_a_bad_condition_stops_the_way_instead_of_widening_it(gate):
    assert way(f"pattern: x\n{gate}").broken


@pytest.mark.parametrize(
    "block",
    [
        "pattern: " + "[" * 400 + "]" * 400,
        "pattern: [&a [x, x, x, x], "
        + ", ".join(f"&{b} [{', '.join(['*' + a] * 9)}]" for a, b in zip("abcdefgh", "bcdefghi", strict=True))
        + "]",
        "".join(f"{' ' * n}when:\n" for n in range(300)),
    ],
    ids=["nesting", "aliases", "indentation"],
)
def test_yaml_built_to_explode_is_refused(block):
    assert way(block).problems


TEXT = st.text(
    st.characters(codec="utf-8", exclude_categories=("Cc", "Zl", "Zp", "Zs")) | st.just(" "), min_size=1
)


@given(st.lists(TEXT, min_size=1, max_size=4), st.sampled_from(["flow", "block"]), st.booleans())
def test_quoted_text_reads_back_whatever_it_holds(values, style, single):
    quoted = [
        "'" + v.replace("'", "''") + "'" if single else json.dumps(v, ensure_ascii=False) for v in values
    ]
    text = (
        f"key: [{', '.join(quoted)}]" if style == "flow" else "key:" + "".join(f"\n  - {q}" for q in quoted)
    )
    read, problems = fields.read(text, Path("x"))
    assert (read["key"].value, problems) == (values, [])


@given(
    bom=st.booleans(),
    crlf=st.booleans(),
    blank=st.sampled_from(["", "\n", " \n\n"]),
    pad=st.sampled_from(["", "  "]),
)
def test_how_a_file_was_saved_makes_no_difference(tmp_path, bom, crlf, blank, pad):
    text = f"{blank}---{pad}\npattern: zork{pad}\n\nscope: agent\n---{pad}\n\n# Title\n\n---\ntext\n"
    path = tmp_path / "x.md"
    path.write_bytes(("\ufeff" * bom + text.replace("\n", "\r\n" if crlf else "\n")).encode())
    found = parse.load(Source("x", Layer("personal", Path("/")), path))
    assert (found.written_triggers(), found.body, found.problems) == (
        {"pattern": ["zork"]},
        "# Title\n\n---\ntext",
        (),
    )


PIECES = [
    *parse.READERS,
    ":",
    ": ",
    "\n",
    "\n  ",
    "\n- ",
    "\n  - ",
    "[",
    "]",
    "{",
    "}",
    '"',
    "'",
    "\\",
    " # ",
    "|",
    ">",
    "*",
    "&",
    "!",
    ",",
    "x",
    "1",
    "?",
    "\x00",
    "é",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_no_frontmatter_raises_anything_but_a_message(pieces):
    try:
        found = way("".join(pieces))
    except WaysError as error:
        assert str(error)
    else:
        assert found.body == "body"
        assert all(problem.line >= 2 for problem in found.problems)


def test_a_key_may_have_a_name_that_the_library_uses():
    assert way("content: zork\nhandler: x").written_triggers() == {"content": ["zork"]}


def test_reading_plain_config_and_loading_the_gate_import_no_yaml():
    code = (
        "import pathlib, sys, ways.trust.pins, ways.catalog.fields as fields\n"
        "fields.read_document('hold: no', pathlib.Path())\n"
        "print('yaml' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
