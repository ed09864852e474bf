"""The function behind each action."""

from collections.abc import Callable
from typing import Any, TypeAlias

from ways.steps.actions import json_file, plain
from ways.steps.frame import Frame
from ways.steps.values import StepResult

Function: TypeAlias = Callable[[dict[str, Any], Frame], StepResult]

_ON_TEXT: dict[str, Function] = {
    "file_transform.read_file": plain.read_file,
    "file_transform.read_files": plain.read_files,
    "file_transform.write_file": plain.write_file,
    "file_transform.copy_file": plain.copy_file,
    "file_transform.text_replace": plain.text_replace,
    "file_transform.json_get": json_file.json_get,
    "file_transform.json_set": json_file.json_set,
    "file_transform.json_delete": json_file.json_delete,
}


def find(action: str) -> Function:
    return _ON_TEXT.get(action) or _others()[action]


def _others() -> dict[str, Function]:
    from ways.steps.actions import commands, desktop, xml_file  # with the shell and XML parsers

    return {
        "native_api.run_command": commands.run_command,
        "native_api.start_process": commands.start_process,
        "native_api.find_executable": commands.find_executable,
        "file_transform.xml_get_attr": xml_file.xml_get_attr,
        "file_transform.xml_set_attr": xml_file.xml_set_attr,
        "semantic_ui.shortcut": desktop.shortcut,
        "semantic_ui.type_text": desktop.type_text,
        "semantic_ui.wait_for_window": desktop.wait_for_window,
        "semantic_ui.focus_window": desktop.focus_window,
        "gui_macro.replay": desktop.replay,
    }
