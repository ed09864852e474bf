"""Finding a section of a markdown file by its heading."""

import pytest

from ways.base.errors import WaysError
from ways.catalog import sections

GUIDE = """\
---
title: Guide
---
# Guide

## The `api` *package*

```sh
# not a heading
```

### Testing
Use pytest.

> ## Quoted

Web
---

### Testing
Use vitest.

## C# style ##
Braces.

## Notes
One.

## Notes
Two.
"""


def text_of(name, text=GUIDE):
    return sections.find(sections.split(text), name).text


@pytest.mark.parametrize("text", [GUIDE, "\ufeff" + GUIDE.replace("\n", "\r\n")])
def test_only_real_headings_open_sections(text):
    assert [(section.title, section.line) for section in sections.split(text)] == [
        ("Guide", 4),
        ("The api package", 6),
        ("Testing", 12),
        ("Web", 17),
        ("Testing", 20),
        ("C# style", 23),
        ("Notes", 26),
        ("Notes", 29),
    ]
    assert text_of("web", text) == "Web\n---\n\n### Testing\nUse vitest."


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        (" the API package ", "> ## Quoted"),
        ("The `api` package", "> ## Quoted"),
        ("the-api-package", "> ## Quoted"),
        ("C# style", "Braces."),
        ("## C# style", "Braces."),
        ("c-style", "Braces."),
        ("Web > Testing", "Use vitest."),
        ("testing-1", "Use vitest."),
        ("Notes (1)", "One."),
        ("Notes (2)", "Two."),
    ],
)
def test_a_heading_is_named_as_people_would(name, ending):
    assert text_of(name).endswith(ending)


def test_every_section_has_a_name_that_finds_it():
    found = sections.split(GUIDE)
    assert [sections.find(found, sections.name_of(found, section)) for section in found] == found


def test_an_ambiguous_heading_offers_the_choices():
    with pytest.raises(WaysError, match=r'lines 12, 20.*"The api package > Testing" or "Web > Testing"'):
        text_of("Testing")


def test_a_missing_heading_offers_the_nearest():
    with pytest.raises(WaysError, match='did you mean "C# style"'):
        text_of("C# styles")


def test_an_opening_ruled_line_is_not_frontmatter():
    assert text_of("One", "---\n\n# One\nSome text.\n\n---\n# Two\n").startswith("# One\nSome text.")


@pytest.mark.parametrize(
    ("markup", "title"),
    [("[![ci](a.svg)](b) Use [it](c)", "Use it"), ("[a]  [[b]]", "[a] [[b]]"), ("[[[[[[ *a*", "[[[[[[ a")],
)
def test_brackets_in_a_heading_stay_unless_they_make_a_link(markup, title):
    assert [section.title for section in sections.split(f"# {markup}\n")] == [title]
