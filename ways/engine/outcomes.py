"""What an event shows to have come of a way's holds."""

from ways.engine.plan import Plan
from ways.session import holds
from ways.session.ledger import Ledger
from ways.session.questions import Route


def of_holds(plan: Plan, ledger: Ledger) -> list[tuple[str, str]]:
    """Each way and its outcome. The ledger follows a hold until it has one, or the next prompt."""
    if plan.inputs.event.kind != "pre":
        return []
    asked = _asked(plan)
    found = [(way, "asked") for way in asked]
    found += [(way, "held") for way in asked if way not in dict(ledger.followed)]
    for way in dict(ledger.followed):
        calls = [call for other, call in ledger.followed if other == way]
        is_same = _call(plan, way) in calls
        if way in asked or (not plan.waits_for and (is_same or way in _concerned(plan))):
            ledger.stop_following(way, _call(plan, way) if is_same else calls[0])
            if way not in asked:
                found.append((way, "retried" if is_same else "changed"))
    for way in dict.fromkeys(plan.holding):
        if way not in asked:
            ledger.follow(way, _call(plan, way))
            found.append((way, "held"))
    return found


def _asked(plan: Plan) -> list[str]:
    if not plan.question:
        return []
    opens_dialog = plan.question.route == Route.DIALOG and not plan.holding and not plan.waits_for
    return plan.question.names if opens_dialog or plan.question.route == Route.CHAT else []


def _concerned(plan: Plan) -> set[str]:
    matches = plan.matches + plan.prechecks
    return {match.way.way_id for match in matches if holds.could_hold(plan.inputs.event, match)}


def _call(plan: Plan, way: str) -> str:
    """The same command is another call once what the way found has been put right."""
    has_finding = any(finding.name == way for finding in plan.findings)
    return f"{holds.call_digest(plan.inputs.event)} {has_finding}"
