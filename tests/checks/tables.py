"""What the checks that read a table say of a shell call, which is never run."""

import time
from dataclasses import replace

from tests.matching.catalogs import event_of
from ways.checks import registry
from ways.checks.call import Call
from ways.journal.whose import Work


def findings(box, check, command, **variables):
    event = event_of("pre", box.project, tool="Bash", command=command)
    event = replace(event, environment=box.env | variables)
    calls = [Call(event, part, Work(), time.monotonic() + 60) for part in registry.parts(check, event)]
    return list(filter(None, map(registry.CHECKS[check].run, calls)))


def said(box, check, command, **variables):
    return "\n".join(finding.text for finding in findings(box, check, command, **variables))


def verdict(box, check, command, **variables):
    """`free`, `change` or `final`."""
    losses = {finding.loss for finding in findings(box, check, command, **variables)}
    return "final" if "final" in losses else "change" if losses else "free"
