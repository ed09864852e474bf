"""Which variables and arguments a command, a function or another shell sees, and which outlast it."""

from ways.shell import builtins
from ways.shell.state import Outcome, State
from ways.shell.word import ASSIGNMENT, UNKNOWN, Word, Words
from ways.shell.wrappers import Setting

REMOTE = State(UNKNOWN, {}, {}, hides_variables=True, is_remote=True)  # a shell on another machine


def with_assignment(text: str, state: State, is_prefix: bool) -> State:
    state = builtins.assigned(text, state)
    assignment = ASSIGNMENT.match(text)
    return state.export(assignment[1]) if is_prefix and assignment else state


def without_prefix(outcome: Outcome, assignments: list[Word], before: State) -> Outcome:
    """Assignments in front of a command last only while it runs."""
    names = {word.written.partition("=")[0].rstrip("+") for word in assignments}

    def restored(state: State) -> State:
        values = {name: value for name, value in state.values.items() if name not in names}
        exported = {name: value for name, value in state.exported.items() if name not in names}
        values.update({name: before.values[name] for name in names & before.values.keys()})
        exported.update({name: before.exported[name] for name in names & before.exported.keys()})
        return state._replace(values=values, exported=exported)

    return Outcome(restored(outcome.succeeded), restored(outcome.failed), outcome.output)


def without_locals(declared: Words, state: State) -> State:
    for word in declared:
        name = word.value.partition("=")[0]
        state = state.assign(name, UNKNOWN)
        if name in state.exported:
            state = state.export(name, None)
    return state


def arguments(words: Words) -> tuple[str, ...] | None:
    """An unknown word or a glob may be any number of words."""
    if len(words) > 100 or any(word.is_glob or UNKNOWN in word.value for word in words):
        return None
    return tuple(word.value for word in words)


def child(setting: Setting, parent: State) -> State:
    """The state of a shell that is started with `setting`."""
    exported: dict[str, bool | None] = {}
    for name, value in setting.variables.items():
        # An empty value may stand for a variable that is not set.
        exported[name] = True if value and value != UNKNOWN else None
        if not value and parent.exported.get(name) is False:
            exported[name] = False
    return State(
        folder=setting.folder,
        values=dict(setting.variables),
        exported=exported,
        home=UNKNOWN if setting.hides_variables else parent.home,
        hides_variables=setting.hides_variables,
        is_remote=parent.is_remote,
        succeeded=parent.succeeded,
    )
