"""What a way is, and its parts."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ways.base import screen
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.scope import Scope
from ways.catalog.fields import Field
from ways.catalog.regex import Globs, Regex
from ways.catalog.trigger import Trigger

CORE_ID = "_core"  # no way can have it: names that start with _ are skipped


@dataclass(frozen=True)
class Triggers:
    """What makes a way fire."""

    regexes: dict[str, tuple[Regex, ...]] = field(default_factory=dict)  # by REGEX_KEYS; no empty values
    pattern_strict: bool = False
    globs: Globs = field(default_factory=Globs)
    tool_event: tuple[str, ...] = ("pre",)  # pre, post, failure
    named: Trigger | None = None  # the value of `trigger:`
    threshold: float | None = None
    paths: tuple[str, ...] = ()
    description: str = ""
    vocabulary: str = ""
    examples: tuple[str, ...] = ()
    not_examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class When:
    """Each condition holds if any of its values does."""

    project: tuple[str, ...] = ()
    file_exists: tuple[str, ...] = ()
    branch: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gates:
    """What can keep it out though a trigger hit."""

    when: When | None = None
    scope: tuple[Scope, ...] = ()  # empty: the configured default
    unless: "Way | None" = None  # has just the nested triggers


@dataclass(frozen=True)
class Delivery:
    """When it is sent, and whether the call waits for that."""

    hold: bool = False
    hold_each: bool = False
    asks: bool = False  # and each such call needs the person's yes
    may_hold: bool = True  # false under `hold: false` in config
    at: str = ""  # "stop" to wait for the end of the turn
    refire: float | str | None = None  # a fraction of the window, or a preset's name


@dataclass(frozen=True)
class Scripts:
    macro: str = ""  # prepend or append
    macro_file: Path | None = None  # macro.sh or macro.yaml, if there is one
    precheck: Path | None = None
    check: str = ""  # the name of a bundled precheck
    postcheck: Path | None = None
    timeout: float | None = None
    env: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()

    @property
    def in_use(self) -> dict[str, Path]:
        """The files that can run, by kind."""
        macro = self.macro_file if self.macro else None
        paths = {"macro": macro, "precheck": self.precheck, "postcheck": self.postcheck}
        return {kind: path for kind, path in paths.items() if path}


@dataclass(frozen=True)
class Included:
    """The text of one `include:`."""

    path: Path  # with its links followed
    text: str
    line: int = 0  # where a section starts; 0 for a whole file


@dataclass(frozen=True, eq=False)
class Way:
    """One file of guidance. An edit makes a new object, so identity is a safe cache key."""

    name: str  # from its path
    layer: Layer
    path: Path
    digest: str = ""  # of the file's text
    body: str = ""
    fields: dict[str, Field] = field(default_factory=dict)  # the frontmatter as written
    problems: tuple[Problem, ...] = ()
    broken: bool = False  # keeps its id but never fires

    triggers: Triggers = field(default_factory=Triggers)
    gates: Gates = field(default_factory=Gates)
    delivery: Delivery = field(default_factory=Delivery)
    scripts: Scripts = field(default_factory=Scripts)

    qualifier: str = ""  # begins the id of a way from a folder that the session is not in
    include: tuple[str, ...] = ()  # each FILE or FILE#Heading, as written
    included: tuple[Included, ...] | None = None  # None until it fires; then `body` ends with these
    own_body: str = ""  # and starts with this

    @cached_property
    def way_id(self) -> str:
        """A way's own id; of a check or a guard, that of its way."""
        return self.qualifier + self.name

    @cached_property
    def id(self) -> str:
        """What a catalog and a ledger know it by."""
        return self.way_id

    @property
    def shown_id(self) -> str:
        """What a person knows it by."""
        return self.id

    @property
    def title(self) -> str:
        """The line that stands above its text."""
        return f"[way: {self.name}]"

    @property
    def heading(self) -> str:
        """The title and, since two folders may disagree under one id, where a nested way applies."""
        if self.qualifier and self.layer.under:
            return f"{self.title}\nFor {screen.line(self.layer.under)}/ only."
        return self.title

    @property
    def summary(self) -> str:
        """One line: its description, or else the first of its body."""
        text = self.triggers.description or self.body
        return text.strip().partition("\n")[0].lstrip("# ")

    @property
    def has_precheck(self) -> bool:
        return bool(self.scripts.precheck or self.scripts.check)

    @property
    def can_hold(self) -> bool:
        delivery = self.delivery
        return delivery.may_hold and bool(delivery.hold or delivery.hold_each or self.has_precheck)

    @property
    def by_meaning(self) -> bool:
        return bool(self.triggers.description and (self.triggers.vocabulary or self.triggers.examples))

    def written_triggers(self) -> dict[str, list[str]]:
        """Every live one."""
        triggers, postcheck = self.triggers, self.scripts.postcheck
        found = {key: [regex.source for regex in regexes] for key, regexes in triggers.regexes.items()}
        found["globs"] = list(triggers.globs.sources)
        found["trigger"] = [triggers.named] if triggers.named else []
        found["postcheck"] = [postcheck.name] if postcheck else []
        found["meaning"] = [triggers.description] if self.by_meaning else []
        return {key: values for key, values in found.items() if values and not self.broken}


@dataclass(frozen=True, eq=False)
class Check(Way):
    """`NAME.check.md`: a reminder that comes back while the agent works in its way's area."""

    @cached_property
    def id(self) -> str:
        return f"{self.way_id}#check"

    @property
    def title(self) -> str:
        return f"[check: {self.name}]"

    @property
    def by_meaning(self) -> bool:
        return False

    def text(self, anchored: bool) -> str:
        """Its `## check` section, after its `## anchor` section if that is wanted."""
        parts = re.split(r"^## +(.*)\n?", self.body, flags=re.MULTILINE)
        sections = list(zip(parts[1::2], parts[2::2], strict=True))
        texts = []
        for name in ("anchor", "check") if anchored else ("check",):
            texts += [text.strip() for title, text in sections if title.lower().startswith(name)]
        return "\n\n".join(filter(None, texts))


@dataclass(frozen=True, eq=False)
class Guard(Way):
    """The hold of a way of yours or ours that an untrusted project has replaced or switched off."""

    beside_rival: bool = False  # the project's way has the id, and its triggers must not spend this hold

    @cached_property
    def id(self) -> str:
        return self.id_beside(self.way_id) if self.beside_rival else self.way_id

    @staticmethod
    def id_beside(way_id: str) -> str:
        return f"{way_id}#hold"

    @property
    def shown_id(self) -> str:
        return self.way_id


def speaks_unasked(way: Way) -> bool:
    """A guard that only has a precheck says nothing until that finds something."""
    return not isinstance(way, Guard) or way.delivery.hold or way.delivery.hold_each
