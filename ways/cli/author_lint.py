"""Check ways for mistakes, without running any of their scripts.

Each finding is one line, `file:line: message`. Errors give exit 1; warnings do not.
With no PATH it checks the project's ways, your personal ways and both config files.
"""

import argparse
from pathlib import Path

from ways.authoring.lint.finding import Finding
from ways.authoring.lint.report import LintReport, lint
from ways.authoring.placing import shown
from ways.base.project import current_project
from ways.cli import output

EXAMPLE = """\
ways author lint
ways author lint .claude/ways/db --fix"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", type=Path, help="a way, a folder or a project")
    parser.add_argument("--fix", action="store_true", help="make the safe repairs, and change nothing else")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    report = lint(args.paths, current_project().nearest, args.fix)
    if args.json:
        output.print_json(
            {
                "ways": report.ways,
                "errors": report.errors,
                "warnings": len(report.findings) - report.errors,
                "findings": list(map(_as_json, report.findings)),
                "fixed": list(map(_as_json, report.fixed)),
                "notes": report.notes,
            }
        )
    else:
        _print(report)
    return int(bool(report.findings if args.strict else report.errors))


def _as_json(finding: Finding) -> dict[str, object]:
    return {
        "file": finding.path,
        "line": finding.line,
        "severity": "error" if finding.is_error else "warning",
        "message": finding.message,
        "fixable": finding.repair is not None,
    }


def _print(report: LintReport) -> None:
    labelled = [(found, "fixed", "green") for found in report.fixed]
    labelled += [(f, "error", "red") if f.is_error else (f, "warning", "yellow") for f in report.findings]
    for found, label, colour in labelled:
        line = f"{shown(found.path)}:{found.line}: {output.paint(label, colour)}: {found.message}"
        output.say(line.replace("\n", "\\n"))
    for note in report.notes:
        output.say(f"{output.paint('note', 'dim')}: {note}")
    counts = (
        output.count(report.errors, "error"),
        output.count(len(report.findings) - report.errors, "warning"),
    )
    summary = (
        f"{output.count(report.ways, 'way')} checked: {', '.join(counts) if report.findings else 'clean'}"
    )
    if fixable := sum(found.repair is not None for found in report.findings):
        summary += f"; --fix repairs {fixable}"
    elif not report.ways and not report.findings:
        summary = "No ways to check; `ways author new ID` starts one"
    output.say(f"{summary}.")
