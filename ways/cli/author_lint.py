"""Check ways for mistakes, without running any of their scripts.

Each problem is one line, `file:line: message`. Errors give exit 1; warnings do not.
With no PATH it checks the project's ways, your personal ways and both config files.
"""

import argparse
from pathlib import Path

from ways.authoring.lint.report import LintReport, lint
from ways.authoring.writing import shown
from ways.base.problem import Problem
from ways.base.project import current_project
from ways.cli import output

EXAMPLE = """\
ways author lint
ways author lint .claude/ways/db --fix"""
_COLOURS = {"fixed": "green", "error": "red", "warning": "yellow"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", type=Path, help="a way, a folder or a project")
    parser.add_argument("--fix", action="store_true", help="make the safe repairs, and change nothing else")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    report = lint(args.paths, current_project().nearest, args.fix)
    if args.json:
        described = {
            "ways": report.ways,
            "errors": report.errors,
            "warnings": len(report.problems) - report.errors,
            "findings": list(map(_as_json, report.problems)),
            "fixed": list(map(_as_json, report.fixed)),
            "notes": report.notes,
        }
        output.print_json(described)
    else:
        for problem in report.fixed:
            _print_problem(problem, "fixed")
        for problem in report.problems:
            _print_problem(problem, _severity(problem))
        for note in report.notes:
            output.say(f"{output.paint('note', 'dim')}: {note}")
        output.say(f"{_summary(report)}.")
    return int(bool(report.problems if args.strict else report.errors))


def _as_json(problem: Problem) -> dict[str, object]:
    return {
        "file": problem.path,
        "line": problem.line,
        "severity": _severity(problem),
        "message": problem.message,
        "fixable": problem.repair is not None,
    }


def _severity(problem: Problem) -> str:
    return "error" if problem.is_error else "warning"


def _print_problem(found: Problem, label: str) -> None:
    output.say(f"{shown(found.path)}:{found.line}: {output.paint(label, _COLOURS[label])}: {found.message}")


def _summary(report: LintReport) -> str:
    checked = f"{output.count(report.ways, 'way')} checked"
    if not report.problems:
        return f"{checked}: clean" if report.ways else "No ways to check; `ways author new ID` starts one"
    warnings = output.count(len(report.problems) - report.errors, "warning")
    summary = f"{checked}: {output.count(report.errors, 'error')}, {warnings}"
    if fixable := sum(found.repair is not None for found in report.problems):
        summary += f"; --fix repairs {fixable}"
    return summary
