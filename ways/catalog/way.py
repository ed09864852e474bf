"""What a way is."""

from dataclasses import dataclass, field
from pathlib import Path

from ways.base import screen
from ways.base.layer import Layer
from ways.base.scope import Scope
from ways.catalog.fields import Field, Problem
from ways.catalog.regex import Globs, Regex

REGEX_KEYS = ("pattern", "commands", "files", "reads", "content", "tool_name", "urls", "output")
STATE_TRIGGERS = ("session-start", "context-threshold", "file-exists")
TRIGGERS = (*STATE_TRIGGERS, "failure")
CHECK_SUFFIX = "#check"  # a check's id is its way's id and this
HOLD_SUFFIX = "#hold"  # likewise the hold of a way that an untrusted project has replaced
CORE_ID = "_core"  # no way can have it: names that start with _ are skipped


@dataclass(frozen=True)
class When:
    """Conditions that gate every trigger. Each holds if any of its values does."""

    project: tuple[str, ...] = ()
    file_exists: tuple[str, ...] = ()
    branch: tuple[str, ...] = ()


@dataclass(frozen=True)
class Included:
    """The text of one `include:`."""

    path: Path  # with its links followed
    text: str
    line: int = 0  # where a section starts; 0 for a whole file


@dataclass(frozen=True, eq=False)
class Way:
    """One way file or check file. An edit makes a new object, so identity is a safe cache key."""

    id: str
    layer: Layer
    path: Path
    digest: str = ""  # of the file's text
    body: str = ""
    include: tuple[str, ...] = ()  # each FILE or FILE#Heading, as written
    fields: dict[str, Field] = field(default_factory=dict)  # the frontmatter as written
    problems: tuple[Problem, ...] = ()
    broken: bool = False  # keeps its id but never fires

    regexes: dict[str, tuple[Regex, ...]] = field(default_factory=dict)  # by REGEX_KEYS; no empty values
    pattern_strict: bool = False
    globs: Globs = field(default_factory=Globs)
    tool_event: tuple[str, ...] = ("pre",)  # pre, post, failure
    trigger: str = ""  # one of TRIGGERS
    threshold: float | None = None
    trigger_paths: tuple[str, ...] = ()
    description: str = ""
    vocabulary: str = ""
    examples: tuple[str, ...] = ()
    not_examples: tuple[str, ...] = ()

    when: When | None = None
    scope: tuple[Scope, ...] = ()  # empty: the configured default
    unless: "Way | None" = None  # holds just the nested triggers
    hold: bool = False
    hold_each: bool = False
    at: str = ""  # "stop" to wait for the end of the turn
    may_hold: bool = True  # false under `hold: false` in config
    refire: float | str | None = None  # a fraction of the window, or a preset's name

    macro: str = ""  # prepend or append
    macro_timeout: float | None = None
    env: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    script: Path | None = None  # macro.sh or macro.yaml, if there is one
    postcheck: Path | None = None
    precheck: Path | None = None

    only_with_findings: bool = False  # an untrusted project has turned off or replaced all else of it
    qualifier: str = ""  # begins the id of a way from a folder that the session is not in
    included: tuple[Included, ...] | None = None  # None until it fires; then `body` ends with these
    own_body: str = ""  # and starts with this

    @property
    def is_check(self) -> bool:
        return self.id.endswith(CHECK_SUFFIX)

    @property
    def shown_id(self) -> str:
        return self.id.removesuffix(HOLD_SUFFIX)

    @property
    def base_id(self) -> str:
        """Of a check, the id of its way."""
        return self.shown_id.removesuffix(CHECK_SUFFIX)

    @property
    def title(self) -> str:
        """The line that stands above its text."""
        name = self.base_id.removeprefix(self.qualifier)
        kind = "check" if self.is_check else "way"
        return f"[{kind}: {name}]"

    @property
    def heading(self) -> str:
        """The title and, since two folders may disagree under one id, where a nested way applies."""
        if self.qualifier and self.layer.under:
            return f"{self.title}\nFor {screen.line(self.layer.under)}/ only."
        return self.title

    @property
    def summary(self) -> str:
        """One line: its description, or else the first of its body."""
        text = self.description or self.body
        return text.strip().partition("\n")[0].lstrip("# ")

    @property
    def can_hold(self) -> bool:
        return self.may_hold and bool(self.hold or self.hold_each or self.precheck)

    @property
    def by_meaning(self) -> bool:
        return bool(self.description and (self.vocabulary or self.examples)) and not self.is_check

    def triggers(self) -> dict[str, list[str]]:
        """Every live trigger, as written."""
        found = {key: [regex.source for regex in regexes] for key, regexes in self.regexes.items()}
        found["globs"] = list(self.globs.sources)
        found["trigger"] = [self.trigger] if self.trigger else []
        found["postcheck"] = [self.postcheck.name] if self.postcheck else []
        found["meaning"] = [self.description] if self.by_meaning else []
        return {key: values for key, values in found.items() if values and not self.broken}
