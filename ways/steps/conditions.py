"""What must hold before a macro's steps, and after them."""

import os
from typing import Any

from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.expression import Pending
from ways.steps.frame import Frame, path_of
from ways.steps.model import Fault, Step


def require(conditions: tuple[Step, ...], frame: Frame, what: str) -> None:
    for condition in conditions:
        try:
            subject = template.render(condition.args["of"], frame.names)
            if problem := _problem(condition, subject, frame):
                own_message = template.render(condition.args["message"], frame.names)
                raise WaysError(values.text(own_message) or problem)
        except Pending:
            continue
        except WaysError as error:
            message = f"{what} {condition.target} failed: {error}"
            raise Fault(frame.macro.at(condition.line, message)) from None


def _problem(condition: Step, subject: Any, frame: Frame) -> str:
    if condition.target == "always":
        return "" if values.truthy(subject) else f"{values.text(condition.args['of'])} does not hold"
    if condition.target == "env_var":
        return "" if values.text(subject) in os.environ else f"{subject} is not set"
    if condition.target == "process_running":
        import psutil

        spellings = values.text(subject), values.text(subject)[:15]  # all that Linux may keep of a name
        is_running = any(each.info["name"] in spellings for each in psutil.process_iter(["name"]))
        return "" if is_running else f"no process is named {subject}"
    path = path_of(subject if condition.target == "file_exists" else subject[0])
    if os.path.realpath(path) in frame.run.unwritten:
        return ""
    if not os.path.exists(path):
        return f"{path} does not exist"
    if condition.target == "file_size_gt" and (size := path.stat().st_size) <= values.integer(subject[1]):
        return f"{path} has {size} bytes, which is not more than {subject[1]}"
    return ""
