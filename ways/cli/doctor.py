"""Check that ways works here, and say how to mend what does not. Exits 1 on any fault."""

import argparse

from ways.authoring import doctor
from ways.base.project import current_project
from ways.cli.output import add_json, paint, print_json, say

EXAMPLE = "ways doctor"
_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    findings = list(doctor.examine(current_project()))
    healthy = all(finding.level != "fault" for finding in findings)
    if args.json:
        print_json({"ok": healthy, "findings": [finding._asdict() for finding in findings]})
    else:
        for finding in findings:
            level = paint(finding.level.ljust(5), _COLOURS[finding.level])
            say(f"{level}  {finding.topic:<7} {finding.message}")
            if finding.fix:
                say(f"{'':15}{paint('fix:', 'bold')} {finding.fix}")
    return 0 if healthy else 1
