"""Generated commands are checked, and then really run on throwaway files to see what they lose."""

from types import SimpleNamespace

from tests.checks.repositories import finding
from tests.journal.commands import COMMANDS
from tests.journal.generator import Case

SEEDS = range(2 * len(COMMANDS))


def test_most_losses_are_held_beforehand_and_few_harmless_calls(box, monkeypatch):
    monkeypatch.setenv("HOME", str(box.home))
    losses, harmless = {}, {}
    for seed in SEEDS:
        case = Case(seed, box.root / f"case{seed}", box.env)
        place = SimpleNamespace(project=case.project)
        said = "".join(finding(place, name, case.command) for name in ("discard", "push"))
        case.run()
        (losses if case.lost() else harmless)[seed, case.command] = said
    missed = [command for command, said in losses.items() if not said]
    needless = {command: said for command, said in harmless.items() if said}
    print(f"held {len(losses) - len(missed)} of {len(losses)} losses: {missed}")
    print(f"held {len(needless)} of {len(harmless)} harmless calls: {needless}")
    assert len(missed) <= len(losses) * 0.25
    assert len(needless) <= len(harmless) * 0.03
