"""Print the text of the skill `/ways:adopt`, for an agent that does not have it."""

import argparse
from importlib import resources

import frontmatter

EXAMPLE = "codex 'Run `ways author adopt` and follow what it prints.'"


def run(args: argparse.Namespace) -> int:
    skill = resources.files("ways") / "skills/adopt/SKILL.md"
    print(frontmatter.loads(skill.read_text("utf-8")).content)
    return 0
