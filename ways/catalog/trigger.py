"""The kinds of trigger, and how the pipeline treats a way that each has brought."""

from enum import Flag, StrEnum, auto


class Policy(Flag):
    PLAIN = 0
    OF_PROMPT = auto()  # it is about what was asked or planned, and no longer applies once that is dropped
    OF_STATE = auto()  # it is about the session or the place, whatever was said or done
    OVER_BUDGET = auto()  # it goes even when the budget is used up
    ALWAYS_ON = auto()  # it costs none of the budget, and waits for room as long as it takes


class Trigger(StrEnum):
    """A frontmatter key, a value of `trigger:`, or another reason for which a way comes."""

    policy: Policy

    def __new__(cls, name: str, policy: Policy = Policy.PLAIN) -> "Trigger":
        member = str.__new__(cls, name)
        member._value_ = name
        member.policy = policy
        return member

    PATTERN = "pattern", Policy.OF_PROMPT
    MEANING = "meaning", Policy.OF_PROMPT
    FAILURE = "failure", Policy.OF_PROMPT

    COMMANDS = "commands"
    FILES = "files"
    READS = "reads"
    GLOBS = "globs"
    CONTENT = "content"
    TOOL_NAME = "tool_name"
    URLS = "urls"
    OUTPUT = "output"
    REPLY = "reply"

    CORE = "core", Policy.OF_STATE | Policy.OVER_BUDGET | Policy.ALWAYS_ON
    SESSION_START = "session-start", Policy.OF_STATE | Policy.OVER_BUDGET | Policy.ALWAYS_ON
    CONTEXT_THRESHOLD = "context-threshold", Policy.OF_STATE | Policy.OVER_BUDGET
    FILE_EXISTS = "file-exists", Policy.OF_STATE
    FOLDER = "folder", Policy.OF_STATE  # the first thing done in a nested folder

    PRECHECK = "precheck", Policy.OVER_BUDGET  # the way explains a finding
    POSTCHECK = "postcheck"
    CHECK = "check"  # its check fired first
    SHOW = "show"  # `ways show`

    @property
    def is_of_prompt(self) -> bool:
        return Policy.OF_PROMPT in self.policy

    @property
    def is_of_state(self) -> bool:
        return Policy.OF_STATE in self.policy

    @property
    def is_of_call(self) -> bool:
        """Only such a trigger can hold a call, or run a precheck."""
        return not self.is_of_prompt and not self.is_of_state

    @property
    def ignores_budget(self) -> bool:
        return Policy.OVER_BUDGET in self.policy

    @property
    def is_always_on(self) -> bool:
        return Policy.ALWAYS_ON in self.policy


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
