"""A check that meets a limit keeps what it found, says why it stopped, and leaves nothing behind."""

import re

import pytest

from tests.bundled.findings import finding, marked
from tests.bundled.workbench import ROOT


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("itops/database", "psql -f long.sql"),
        ("itops/database", f"psql -c '{'select 1; ' * 4000} drop table a'"),
    ],
    ids=["a long file", "a long statement"],
)
def test_a_call_too_long_to_read_holds(bench, name, command):
    bench.commit()
    bench.write({".env": "A=1", "a.py": "", "long.sql": "select 1;\n" * 11_000 + "drop table a;"})
    assert "checked" in finding(bench, name, command)
    assert marked(bench, name, command, "partial: ")


def test_no_script_needs_the_temp_folder():
    writes = re.compile(r"<<(?!<<<)(?<!<<<)|\bmktemp -|TMPDIR[^}]*}/|> */tmp")
    found = {str(path): hit[0] for path in ROOT.rglob("*.sh") if (hit := writes.search(path.read_text()))}
    assert found == {}
