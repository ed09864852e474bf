"""The kinds of trigger, and how the pipeline treats a way that each has brought."""

from enum import StrEnum


class Trigger(StrEnum):
    """A frontmatter key, a value of `trigger:`, or another reason for which a way comes."""

    PATTERN = "pattern"
    MEANING = "meaning"
    FAILURE = "failure"

    COMMANDS = "commands"
    FILES = "files"
    READS = "reads"
    GLOBS = "globs"
    CONTENT = "content"
    TOOL_NAME = "tool_name"
    URLS = "urls"
    OUTPUT = "output"
    REPLY = "reply"

    CORE = "core"
    SESSION_START = "session-start"
    CONTEXT_THRESHOLD = "context-threshold"
    FILE_EXISTS = "file-exists"
    FOLDER = "folder"  # the first thing done in a nested folder

    PRECHECK = "precheck"  # the way explains a finding
    POSTCHECK = "postcheck"
    CHECK = "check"  # its check fired first
    SHOW = "show"  # `ways show`

    @property
    def is_of_prompt(self) -> bool:
        """It is about what was asked or planned, and no longer applies once that is dropped."""
        return self in (Trigger.PATTERN, Trigger.MEANING, Trigger.FAILURE)

    @property
    def is_of_state(self) -> bool:
        """It is about the session or the place, whatever was said or done."""
        return self.is_always_on or self in (Trigger.CONTEXT_THRESHOLD, Trigger.FILE_EXISTS, Trigger.FOLDER)

    @property
    def is_of_call(self) -> bool:
        """Only such a trigger can hold a call, or run a precheck."""
        return not self.is_of_prompt and not self.is_of_state

    @property
    def ignores_budget(self) -> bool:
        return self.is_always_on or self in (Trigger.CONTEXT_THRESHOLD, Trigger.PRECHECK)

    @property
    def is_always_on(self) -> bool:
        """It costs none of the budget, and waits for room as long as it takes."""
        return self in (Trigger.CORE, Trigger.SESSION_START)


REGEX_KEYS = (
    Trigger.PATTERN,
    Trigger.COMMANDS,
    Trigger.FILES,
    Trigger.READS,
    Trigger.CONTENT,
    Trigger.TOOL_NAME,
    Trigger.URLS,
    Trigger.OUTPUT,
    Trigger.REPLY,
)
NAMED = (Trigger.SESSION_START, Trigger.CONTEXT_THRESHOLD, Trigger.FILE_EXISTS, Trigger.FAILURE)  # `trigger:`
