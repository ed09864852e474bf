"""Running the checks of one event."""

import time

from ways.base.errors import log_unexpected
from ways.checks import registry
from ways.checks.call import Call, CutShort
from ways.hosts.event import Event
from ways.journal.whose import Work
from ways.matching.match import Match
from ways.scripts.prechecks import Checked
from ways.session import findings

SECONDS = 3.0


def run_all(matches: list[Match], event: Event, work: Work) -> Checked:
    checked = Checked()
    deadline = time.monotonic() + SECONDS
    for match in matches:
        check = registry.named(match.way.scripts.check)
        for command in match.commands or (None,):
            part = match.narrowed_to((command,)) if command else match
            try:
                call = Call(event, command, work, deadline)
                call.check_time()
                checked.add(part, check.run(call), event)
            except CutShort as limit:
                checked.reports.append(findings.of_cut_short(match, event, str(limit)))
            except Exception as error:  # what it guards is no safer for our fault
                checked.notices.append(log_unexpected(error))
                checked.reports.append(findings.of_cut_short(match, event, "met an internal error"))
    return checked
