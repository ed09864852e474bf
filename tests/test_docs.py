"""The manual's examples run, its links lead somewhere, and it names every key and command."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.box import WAYS
from tests.matching.meaning.fetched import model_folder
from ways.catalog import config, parse
from ways.cli.dispatch import COMMANDS

__all__ = ["model_folder"]

REPO = Path(__file__).parent.parent
PAGES = [REPO / "README.md", *sorted((REPO / "docs").rglob("*.md"))]
# A block is a file if the line before it is that file's name, and a session if its language is console.
BLOCK = re.compile(r"(?:^`([^`\n]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [page for page in PAGES if "```console" in page.read_text() and page.stem != "step-macros"]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_print_what_the_page_says(box, page, request):
    """`...` stands for any text, and a score may differ with the processor."""
    box.use_bundled()
    if page.stem in ("README", "writing-ways"):
        box.config(f"model: {request.getfixturevalue('model_folder')}")
    box.git("init", "-q")
    env = box.env | {"PATH": f"{Path(WAYS).parent}:{box.env['PATH']}"}
    for name, language, text in BLOCK.findall(page.read_text()):
        if name:
            box.write(name.replace("~", str(box.home)), text)
        for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:] if language == "console" else ():
            command, _, expected = step.partition("\n")
            said = subprocess.check_output(
                ["bash", "-c", f"{command} 2>&1; true"], cwd=box.project, env=env, text=True
            )
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
            pattern = re.sub(r"meaning\\ \d\\\.\d\d", lambda _: r"meaning \d\.\d\d", pattern)
            assert re.fullmatch(pattern, " ".join(said.split())), f"$ {command}\n{said}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("way-reference", list(parse.READERS)),
        ("config", list(config._READERS)),
        ("commands", [f"ways {words}" for words in COMMANDS]),
    ],
)
def test_the_reference_has_a_heading_and_an_example_for_each(page, names):
    sections = re.findall(
        r"^#+ (`.*)\n((?:(?!#+ `).*\n)*)", (REPO / f"docs/{page}.md").read_text(), re.MULTILINE
    )
    with_example = " ".join(
        title for title, text in sections if re.search(r"^(    |```)", text, re.MULTILINE)
    )
    assert [name for name in names if f"`{name}`" not in with_example] == []


def test_the_reference_names_each_other_spelling():
    reference = (REPO / "docs/way-reference.md").read_text()
    assert [name for name in parse.SPELLINGS if f"`{name}`" not in reference] == []
