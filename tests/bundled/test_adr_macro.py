import pytest

SIGNS = {
    "opted out": "has opted out",
    "offer": "not installed",
    "commands": "**Commands**",
    "v0 format": "Record format (v0)",
    "v1 is a decision": "Adopting it is a decision",
    "v1 guide": "adr/v1 guide",
    "warning": "cannot enforce",
}


def outcome(bench, **variables):
    output = bench.macro("adr", **variables)
    return {name for name, sign in SIGNS.items() if sign in output}


def test_tooling_is_offered_until_it_is_declined(bench):
    assert outcome(bench) == {"offer", "v0 format"}
    bench.write({".claude/no-adr-tooling": ""})
    assert outcome(bench) == {"opted out", "v0 format"}
    bench.write({"docs/scripts/adr": 'TOOL_VERSION = "2.0.0"'})
    assert outcome(bench) == {"opted out", "v0 format"}


@pytest.mark.parametrize(
    ("tool", "config", "expected"),
    [
        ('TOOL_VERSION = "1.2.0"', "", {"commands", "v0 format"}),
        ("", "", {"commands", "v0 format"}),
        ('TOOL_VERSION = "2.0.0"', "# contract: adr/v1", {"commands", "v0 format", "v1 is a decision"}),
        ('TOOL_VERSION = "2.1.0"', "contract: adr/v1", {"v1 guide"}),
        ("TOOL_VERSION='10.0'", 'contract: "adr/v1" # adopted\r\n', {"v1 guide"}),
        ('TOOL_VERSION = "1.2.0"', "contract: adr/v1", {"warning"}),
        ("", "contract: adr/v1", {"warning"}),
        ('TOOL_VERSION = "2.1.0"', "contract: adr/v2", {"warning"}),
    ],
)
def test_the_tools_version_and_the_contract_decide_the_guidance(bench, tool, config, expected):
    bench.write({"docs/scripts/adr": f"#!/bin/sh\n{tool}\n", "docs/architecture/adr.yaml": config})
    assert outcome(bench) == expected


def test_the_tool_may_be_wherever_the_hook_found_it(bench):
    bench.write({"tools/adr": 'TOOL_VERSION = "1.0"'})
    assert "`tools/adr new`" in bench.macro("adr", WAYS_ADR_TOOL="tools/adr")


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("records", "folder", "said"),
    [
        ([], "docs/adr/0001", "none yet"),
        (["doc/adr/0008-a.md", "doc/adr/0009-b c.md", "doc/adr/README.md"], "`doc/adr/`", "is `0010`"),
        (
            ["docs/architecture/ADR-99-a.md", "docs/architecture/ADR-104-b.md"],
            "docs/architecture/",
            "is `105`",
        ),
        (["docs/decisions/2024-05-01-queue.md"], "`docs/decisions/`", "named by date"),
    ],
)
def test_the_folder_and_the_next_number_follow_the_existing_records(bench, in_git, records, folder, said):
    if in_git:
        bench.init()
    bench.write(dict.fromkeys([*records, "docs/guide/900-unrelated.md"], ""))
    first_line = bench.macro("adr").splitlines()[0]
    assert folder in first_line
    assert said in first_line
