"""The function behind each action."""

from collections.abc import Callable
from typing import Any

from ways.steps.actions import commands, desktop, json_file, plain, xml_file
from ways.steps.frame import Frame
from ways.steps.values import StepResult

FUNCTIONS: dict[str, Callable[[dict[str, Any], Frame], StepResult]] = {
    "native_api.run_command": commands.run_command,
    "native_api.start_process": commands.start_process,
    "native_api.find_executable": commands.find_executable,
    "file_transform.read_file": plain.read_file,
    "file_transform.read_files": plain.read_files,
    "file_transform.write_file": plain.write_file,
    "file_transform.copy_file": plain.copy_file,
    "file_transform.text_replace": plain.text_replace,
    "file_transform.json_get": json_file.json_get,
    "file_transform.json_set": json_file.json_set,
    "file_transform.json_delete": json_file.json_delete,
    "file_transform.xml_get_attr": xml_file.xml_get_attr,
    "file_transform.xml_set_attr": xml_file.xml_set_attr,
    "semantic_ui.shortcut": desktop.shortcut,
    "semantic_ui.type_text": desktop.type_text,
    "semantic_ui.wait_for_window": desktop.wait_for_window,
    "semantic_ui.focus_window": desktop.focus_window,
    "gui_macro.replay": desktop.replay,
}
