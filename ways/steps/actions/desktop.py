"""semantic_ui and gui_macro: keys, typing, windows and recorded events, through xdotool."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from ways.base import process
from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.actions import commands, disk
from ways.steps.expression import Pending
from ways.steps.frame import Failure, Frame, path_of
from ways.steps.values import StepResult

T = TypeVar("T")
_BUTTONS = {"left": "1", "middle": "2", "right": "3"}
_KEY_NAMES = {
    **{"enter": "Return", "esc": "Escape", "del": "Delete", "backspace": "BackSpace", "cmd": "super"},
    **{name.lower(): name for name in ("Return", "Escape", "Delete", "Tab", "Home", "End", "Up", "Down")},
    **{name.lower(): name for name in ("Left", "Right", *(f"F{number}" for number in range(1, 13)))},
}


def _xdotool(frame: Frame, *words: str, stdin: str = "", check: bool = True) -> str:
    if frame.run.dry:
        raise Pending
    done = process.run(
        ["xdotool", *words],
        cwd="/",
        env=commands.environment_for("", ["xdotool"], frame),
        timeout=frame.left(commands.TIMEOUT),
        stdin=disk.encoded(stdin),
        cancelled=frame.cancelled,
    )
    if "No such key name" in done.stdout + done.stderr:
        raise WaysError(f"{values.shown(words[-1][:-1])} is not a key; write it like ctrl+s or Return")
    commands.require_exit(done, "xdotool", check=check or bool(done.stderr))
    return done.stdout


def _until(found: Callable[[], T], params: dict[str, Any], frame: Frame, what: str) -> T:
    limited = frame.within(values.seconds(params.get("timeout_ms", 5000), "ms"))
    while not (result := found()):
        if not limited.left():
            raise Failure(f"{what} did not appear in time; raise timeout_ms", is_timeout=True)
        frame.sleep(values.seconds(params.get("poll_ms", 100), "ms"))
    return result


def shortcut(params: dict[str, Any], frame: Frame) -> StepResult:
    written = params["keys"]
    keys = "+".join(map(values.text, written)) if isinstance(written, list) else values.text(written)
    # xdotool would read a bare word such as `exec` as a command, but never one that ends in a plus.
    for chord in keys.split():
        names = (_KEY_NAMES.get(name.lower(), name) for name in chord.split("+"))
        _xdotool(frame, "key", "--clearmodifiers", "--", "+".join(names) + "+")
    return StepResult({"keys": keys}, keys)


def type_text(params: dict[str, Any], frame: Frame) -> StepResult:
    if text := values.text(params["text"]):
        _xdotool(frame, "type", "--clearmodifiers", "--file", "-", stdin=text)
    return StepResult({"typed": len(text)}, text)


def wait_for_window(params: dict[str, Any], frame: Frame) -> StepResult:
    title = values.text(params["title_contains"])
    pattern = re.sub(r"([][.*+?^$(){}|\\])", r"\\\1", title)
    search = partial(_xdotool, frame, "search", "--onlyvisible", "--name", "--", pattern, check=False)
    window = _until(search, params, frame, f"a window with {values.shown(title)} in its title").split()[0]
    return StepResult({"window": window}, window)


def focus_window(params: dict[str, Any], frame: Frame) -> StepResult:
    found = wait_for_window(params | {"timeout_ms": 1000}, frame)
    try:
        _xdotool(frame, "windowactivate", "--sync", found.text)
    except WaysError:  # there is no window manager to ask
        _xdotool(frame, "windowfocus", "--sync", found.text)
    return found


def replay(params: dict[str, Any], frame: Frame) -> StepResult:
    path = path_of(params["macro_file"])
    recording = values.parse_json(disk.decoded(disk.read(path, frame), path, "utf-8-sig"))
    whole = recording if isinstance(recording, dict) else {"events": recording}
    events = whole.get("events", whole.get("steps"))
    if not isinstance(events, list) or not all(isinstance(event, dict) for event in events):
        raise WaysError(f"{path} must hold a list of events, each an object with a type")
    try:
        plays = [(_player(event, frame), values.seconds(event.get("delay_ms", 0), "ms")) for event in events]
    except KeyError as missing:
        raise WaysError(f"an event in {path} needs {missing}") from None
    if frame.run.dry:
        raise Pending
    if values.flag(params.get("layout_strict", False)):
        recorded, screen = whole.get("screen"), "x".join(_xdotool(frame, "getdisplaygeometry").split())
        if recorded != screen:
            raise WaysError(f'layout_strict: this screen is {screen}, and "screen" in {path} is {recorded}')
    for play, delay in plays:
        play()
        frame.sleep(delay)
    return StepResult({"events": len(events)}, str(len(events)))


def _player(event: dict[str, Any], frame: Frame) -> Callable[[], object]:
    """Checks an event, so that a faulty recording fails before its first click."""

    def filled(key: str) -> str:
        given, text = frame.names["macro"], values.text(event[key])
        return re.sub(r"\$\{([\w-]+)\}", lambda found: values.text(given.get(found[1], found[0])), text)

    kind = event["type"]
    if kind == "click":
        x, y = (str(values.integer(event[axis])) for axis in "xy")
        button = values.text(event.get("button", "left"))
        values.require_known("button", button, _BUTTONS)
        return partial(_xdotool, frame, "mousemove", "--", x, y, "click", _BUTTONS[button])
    if kind == "key":
        return partial(shortcut, {"keys": filled("keys")}, frame)
    if kind == "type":
        return partial(type_text, {"text": filled("text")}, frame)
    if kind == "wait_file":
        return partial(_until, path_of(filled("path")).exists, event, frame, filled("path"))
    if kind == "sleep":
        return partial(frame.sleep, values.seconds(event["ms"], "ms"))
    raise WaysError(values.unknown("event type", kind, ("click", "key", "type", "wait_file", "sleep")))
