import pytest

from tests.journal import trial
from tests.journal.commands import COMMANDS
from tests.journal.desk import start_unwatched_daemon


@pytest.mark.parametrize("is_watched", [True, False])
def test_losses_are_told_and_restored_and_harmless_calls_pass_in_silence(box, is_watched):
    if not is_watched:
        start_unwatched_daemon(box)
    outcomes = [trial.outcome(box, seed) for seed in range(len(COMMANDS))]
    (restored, losing), (remarked, harmless) = trial.shares(outcomes)
    wrong = [one for one in outcomes if not one.is_right]
    assert min(losing, harmless) > len(COMMANDS) * 0.4
    assert restored >= losing * 0.95, wrong
    assert remarked <= harmless * 0.03, wrong
