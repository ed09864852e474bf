"""A check that meets a limit keeps what it found, says why it stopped, and leaves nothing behind."""

import re

from tests.bundled.workbench import ROOT


def test_no_script_needs_the_temp_folder():
    writes = re.compile(r"<<(?!<<<)(?<!<<<)|\bmktemp -|TMPDIR[^}]*}/|> */tmp")
    found = {str(path): hit[0] for path in ROOT.rglob("*.sh") if (hit := writes.search(path.read_text()))}
    assert found == {}
