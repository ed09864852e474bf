import pytest

from ways.base import places
from ways.trust import gate, pins


@pytest.fixture
def script(disk):
    disk.way(".claude/ways/x/x.md")
    return disk.write(".claude/ways/x/macro.sh", "echo one")


def state(disk, script):
    refusal = gate.refusal(script, gate.project_layer(disk.project))
    return refusal.state if refusal else "runs"


@pytest.mark.parametrize("pin", [True, False])
def test_a_full_disk_trusts_nothing_and_keeps_the_list(disk, script, pin):
    disk.write(places.trust_list(), "/other\n")
    disk.fill()
    with pytest.raises(OSError, match="No space"):
        gate.grant(disk.project, pin)
    assert state(disk, script) == "untrusted"
    assert places.trust_list().read_text() == "/other\n"
    assert list(places.claude().iterdir()) == [places.trust_list()]


@pytest.mark.parametrize(
    ("closed", "expected"),
    [(places.trust_list, "untrusted"), (pins.folder, "changed")],
    ids=["list", "pins"],
)
def test_the_gate_stays_shut_when_its_records_are_another_users(disk, script, closed, expected):
    gate.grant(disk.project, pin=True)
    assert state(disk, script) == "runs"
    disk.give_away(closed())
    assert state(disk, script) == expected


def test_a_folder_that_cannot_be_listed_holds_scripts_and_cannot_be_pinned(disk, script):
    helper = disk.write(".claude/ways/lib/helper.sh", "true")
    gate.grant(disk.project, pin=True)
    disk.give_away(helper.parent)
    assert state(disk, script) == "changed"
    with pytest.raises(PermissionError):
        gate.grant(disk.project, pin=True)
