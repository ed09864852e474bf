"""Text from a stranger's files stays text: a character that would drive the screen is shown as its escape."""

import re

# C0 and C1 controls, line and paragraph separators, direction overrides, and bytes that are not UTF-8.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def line(text: str) -> str:
    """For a name, or a message that may quote one."""
    return text if text.isprintable() else _CONTROL.sub(_escape, text)


def lines(text: str) -> str:
    """For text that has line breaks and tabs of its own."""
    return _CONTROL.sub(_escape_unless_layout, text.replace("\r\n", "\n"))


def _escape(found: re.Match[str]) -> str:
    return found[0].encode("unicode_escape").decode()


def _escape_unless_layout(found: re.Match[str]) -> str:
    return found[0] if found[0] in "\n\t" else _escape(found)
