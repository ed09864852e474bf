"""Changing a config file and keeping the rest of it, comments included."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from ways import files, places, yamltext
from ways.catalog.discovery import leaves
from ways.errors import WaysError


def edit(path: Path, change: Callable[[Any], None], confined_to: Path | None = None) -> None:
    """Call `change` on the file's mapping and write the result back."""
    if leaves(path, confined_to):
        raise WaysError(f"{path} is a link that leaves the project; edit its target by hand")
    writer = YAML()
    writer.preserve_quotes, writer.width = True, 10_000
    path.parent.mkdir(parents=True, exist_ok=True)
    with files.locked(path):
        try:
            text = files.read_text(path) if path.exists() else ""
            yamltext.load(text)
            document, indent, offset = load_yaml_guess_indent(text, yaml=writer)
        except (WaysError, YAMLError, yamltext.Error) as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{places.pretty(path)}:{mark.line + 1 if mark else 1}"
            reason = getattr(error, "problem", None) or error
            raise WaysError(
                f"{where}: cannot be edited ({reason}); quote that value or edit it by hand"
            ) from None
        out = io.StringIO()
        if document is None:
            out.write(text.removesuffix("\n") + "\n" if text else "")  # comments alone
            document = {}
        if not isinstance(document, dict):
            raise WaysError(f"{places.pretty(path)}:1: expected `key: value` lines")
        change(document)
        writer.indent(mapping=2 if offset else indent or 2, sequence=indent or 2, offset=offset or 0)
        if document:
            writer.dump(document, out)
        crlf = bool(text) and b"\r\n" in path.read_bytes()
        files.write(path, out.getvalue().replace("\n", "\r\n" if crlf else "\n"))


def set_toggle(document: Any, pattern: str, on: bool) -> None:
    def key_for(mapping: Any, name: str) -> str:
        return next((key for key in mapping if str(key).lower() == name.lower()), name)

    section = key_for(document, "ways")
    if not document.get(section):
        document[section] = {}
    if not isinstance(toggles := document[section], dict):
        raise WaysError("ways: in the config is not a mapping; write `PATTERN: false` lines under it")
    key = key_for(toggles, pattern)
    if isinstance(toggles.get(key), dict):
        toggles[key]["enabled"] = on
    else:
        toggles[key] = on
