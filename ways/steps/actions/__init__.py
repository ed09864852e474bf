"""Every action: its names, what it takes and gives, and where its code is."""

import os
import shutil
from importlib import import_module
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.expression import SUCCEEDED
from ways.steps.frame import Frame
from ways.steps.model import Step
from ways.steps.values import StepResult


class Spec(NamedTuple):
    """An action's module, then its parameters and its result's fields, with spaces between the names."""

    module: str  # has a function of the action's name; imported only when that runs
    required: str
    optional: str
    gives: str


MAX_COMMAND = 50_000
_RUN_OPTIONS = "cwd env stdin check timeout capture_stdout"
_PROCESS = "exit_code returncode return_code stdout stderr success"
_RECOVERY = Spec("", "step", "max_retries backoff_ms fallback primary_backend fallback_backend", "")
TABLE = {
    "native_api.run_command": Spec("commands", "command", _RUN_OPTIONS, _PROCESS),
    "native_api.start_process": Spec("commands", "command", "cwd env log_file", "pid command"),
    "native_api.find_executable": Spec("commands", "", "name candidates install_hint", "executable name"),
    "file_transform.read_file": Spec(
        "disk", "path", "encoding start_line end_line", "path content size_bytes"
    ),
    "file_transform.read_files": Spec("disk", "path", "", "paths"),
    "file_transform.write_file": Spec("disk", "path content", "create_dirs overwrite", "path bytes_written"),
    "file_transform.copy_file": Spec("disk", "src dst", "create_dirs overwrite", "src dst size"),
    "file_transform.text_replace": Spec("disk", "input_file find replace", "output_file", "replacements"),
    "file_transform.json_get": Spec("json_file", "input_file path", "", "value path"),
    "file_transform.json_set": Spec(
        "json_file", "input_file path value", "output_file keep_text", "path value"
    ),
    "file_transform.json_delete": Spec("json_file", "input_file path", "output_file", "deleted"),
    "file_transform.xml_get_attr": Spec("xml_file", "input_file xpath attr", "", "values attr"),
    "file_transform.xml_set_attr": Spec(
        "xml_file", "input_file xpath attr value", "output_file", "matched attr"
    ),
    "semantic_ui.shortcut": Spec("desktop", "keys", "", "keys"),
    "semantic_ui.type_text": Spec("desktop", "text", "", "typed"),
    "semantic_ui.wait_for_window": Spec("desktop", "title_contains", "timeout_ms poll_ms", "window"),
    "semantic_ui.focus_window": Spec("desktop", "title_contains", "", "window"),
    "gui_macro.replay": Spec("desktop", "macro_file", "layout_strict", "events"),
    "recovery.retry": _RECOVERY,
    "recovery.fallback": _RECOVERY,
    "recovery.retry_with_fallback": _RECOVERY,
}
BACKENDS = tuple(dict.fromkeys(name.partition(".")[0] for name in TABLE))
_BACKEND_ALIASES = {"os_exec": "native_api", "filesystem": "file_transform"}
_PARAMETER_ALIASES = {"working_directory": "cwd", "source": "src", "destination": "dst"}


def resolve(name: str, given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """An action's full name, and its parameters under their own names."""
    written, _, short = name.rpartition(".")
    backend = _BACKEND_ALIASES.get(written, written)
    if written:
        values.require_known("backend", written, [*BACKENDS, *_BACKEND_ALIASES])
    among = names(backend)
    values.require_known(f"{written} action".strip(), short, among)
    target = among[short]
    params = {_PARAMETER_ALIASES.get(key, key): value for key, value in given.items()}
    known = f"{TABLE[target].required} {TABLE[target].optional}".split()
    for key in params:
        values.require_known("parameter", key, known, of=short)
    if len(values.text(params.get("command"))) > MAX_COMMAND:
        raise WaysError(f"a command may have {MAX_COMMAND:,} characters; put the script in a file")
    if name == "os_exec.run_command":
        params.setdefault("check", False)  # under this name, an exit code is data
    return target, _without_nulls(target, params)


def names(backend: str) -> dict[str, str]:
    """The full name of each action of a backend, or of them all, by its short name."""
    return {full.partition(".")[2]: full for full in TABLE if not backend or full.startswith(f"{backend}.")}


def _without_nulls(target: str, params: dict[str, Any]) -> dict[str, Any]:
    """A null leaves a parameter out, except as the `value` to set."""
    given = {key: value for key, value in params.items() if value is not None or key == "value"}
    if missing := [key for key in TABLE[target].required.split() if key not in given]:
        raise WaysError(f"{target.partition('.')[2]} needs {', '.join(missing)} under params, with a value")
    return given


def perform(step: Step, frame: Frame) -> StepResult:
    require_available(step.backend)
    params = dict(step.args)
    for key, value in step.args.items():
        if key != "command":  # ways.steps.quoting fills that in, by the shell's rules
            params[key] = template.render(value, frame.names)
    module = import_module(f"{__name__}.{TABLE[step.target].module}")
    result = getattr(module, step.target.partition(".")[2])(_without_nulls(step.target, params), frame)
    return StepResult(SUCCEEDED | result, result.text)


def why_unavailable(backend: str) -> str:
    if backend not in ("semantic_ui", "gui_macro"):
        return ""
    if not shutil.which("xdotool"):
        return "it needs xdotool; install that"
    return "" if os.environ.get("DISPLAY") else "it needs an X display, and DISPLAY is not set"


def require_available(backend: str) -> None:
    if reason := why_unavailable(backend):
        raise WaysError(f"{backend} is unavailable: {reason}")
