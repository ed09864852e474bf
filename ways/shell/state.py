"""What a shell knows at one point of a script. A state is never changed, only replaced."""

from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ways.shell.word import UNKNOWN, Words

if TYPE_CHECKING:
    from ways.shell.command import SimpleCommand

_MAX_VARIABLES = 200  # with more, all are forgotten, which keeps each step cheap
MAX_VALUE = 1 << 16
_MAX_FOLLOWED = 64  # later commands are never known to have succeeded
_Value = TypeVar("_Value")


class State(NamedTuple):
    folder: str
    values: dict[str, str]  # a name that is not here has whatever the environment gave it
    exported: dict[str, bool | None]  # None: on some paths only
    previous: str = UNKNOWN  # for `cd -`
    pushed: tuple[str, ...] = ()  # the known top of pushd's stack
    arguments: tuple[str, ...] | None = None  # from $1 on
    arrays: frozenset[str] = frozenset()  # names that may be arrays, which are never exported
    home: str = UNKNOWN
    hides_variables: bool = False
    exports_all: bool | None = False
    is_remote: bool = False
    started_by: "SimpleCommand | None" = None  # this and the next three are as in SimpleCommand
    piped_from: "SimpleCommand | None" = None
    is_captured: bool = False
    missing: frozenset[str] = frozenset()
    stdin: str = ""  # of a program that is being started
    is_zsh: bool = False
    has_ended: bool = False  # no run gets here, or none that went as planned
    succeeded: frozenset[int] = frozenset()  # the places of the commands that did, on every path to here

    def value_of(self, name: str) -> str:
        if name in self.values:
            return self.values[name]
        if name.isdecimal() and self.arguments is not None and len(name) < 4 and int(name):
            return "".join(self.arguments[int(name) - 1 : int(name)])
        if name in ("SHELL", "BASH"):
            return f"{UNKNOWN}/sh"  # whichever it is, it is a shell
        return {"PWD": self.folder, "OLDPWD": self.previous, "HOME": self.home}.get(name, UNKNOWN)

    def environment(self) -> dict[str, str]:
        """The variables that the text has given to the commands that start here."""
        variables = {}
        for name, is_exported in self.exported.items():
            if is_exported is False:
                variables[name] = ""
            elif is_exported is None or name in self.arrays:
                variables[name] = UNKNOWN
            elif name in self.values:
                variables[name] = self.values[name]
        return variables

    def assign(self, name: str, value: str) -> "State":
        state = self._with_room()
        state = state._replace(values={**state.values, name: value if len(value) <= MAX_VALUE else UNKNOWN})
        if self.exports_all or (name in ("PATH", "HOME") and name not in self.exported):
            return state.export(name)
        if self.exports_all is None:
            return state.export(name, None)
        return state

    def export(self, name: str, is_exported: bool | None = True) -> "State":
        state = self._with_room()
        return state._replace(exported={**state.exported, name: is_exported})

    def _with_room(self) -> "State":
        if max(len(self.values), len(self.exported)) < _MAX_VARIABLES:
            return self
        return self._replace(values={}, exported={}, arrays=frozenset(), hides_variables=True, home=UNKNOWN)

    def with_arguments(self, words: Words) -> "State":
        """An unknown word or a glob may be any number of words."""
        is_unknown = len(words) > 100 or any(word.is_glob or UNKNOWN in word.value for word in words)
        return self._replace(arguments=None if is_unknown else tuple(word.value for word in words))

    def after_success_of(self, place: int) -> "State":
        return self._replace(succeeded=self.succeeded | {place}) if place < _MAX_FOLLOWED else self

    def move(self, folder: str) -> "State":
        return self._replace(folder=folder, previous=self.folder)

    def without_variables(self) -> "State":
        """After text that cannot be seen, which may have set anything."""
        values = dict.fromkeys(self.values, UNKNOWN)
        return self._replace(values=values, exported=dict.fromkeys(self.exported), hides_variables=True)

    def forgotten(self) -> "State":
        state = self.without_variables()
        return state._replace(folder=UNKNOWN, previous=UNKNOWN, pushed=(), arguments=None)


class Outcome(NamedTuple):
    succeeded: State
    failed: State
    output: str = UNKNOWN

    @property
    def state(self) -> State:
        return either(self.succeeded, self.failed)


def regardless(state: State, output: str = UNKNOWN) -> Outcome:
    return Outcome(state, state, output)


def any_of(first: State, others: Iterable[State]) -> State:
    return reduce(either, others, first)


def either(one: State, other: State) -> State:
    """What is known where two paths meet."""
    if one is other or other.has_ended:
        return one
    if one.has_ended:
        return other
    return one._replace(
        folder=_agreed(one.folder, other.folder),
        values=_agreed_by_name(one.values, other.values, UNKNOWN),
        exported=_agreed_by_name(one.exported, other.exported, None),
        previous=_agreed(one.previous, other.previous),
        pushed=one.pushed if one.pushed == other.pushed else (),
        arguments=one.arguments if one.arguments == other.arguments else None,
        arrays=one.arrays | other.arrays,
        home=_agreed(one.home, other.home),
        hides_variables=one.hides_variables or other.hides_variables,
        exports_all=one.exports_all if one.exports_all == other.exports_all else None,
        missing=one.missing & other.missing,
        succeeded=one.succeeded & other.succeeded,
    )._with_room()


def _agreed(one: str, other: str) -> str:
    return one if one == other else UNKNOWN


def _agreed_by_name(one: dict[str, _Value], other: dict[str, _Value], unknown: _Value) -> dict[str, _Value]:
    if one is other:
        return one
    disputed = (name for name in one | other if one.get(name) != other.get(name))
    return one | other | dict.fromkeys(disputed, unknown)
