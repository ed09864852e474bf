from pathlib import Path

from ways.base import places
from ways.hosts.claude import settings
from ways.hosts.claude.setup import policies

MANAGED = Path(settings.MANAGED)


def test_managed_files_come_last_and_their_drop_ins_in_order_of_name(disk):
    for name in ("20-b.json", "10-a.json", ".hidden.json", "notes.txt"):
        disk.write(MANAGED / "managed-settings.d" / name, "{}")
    disk.write(MANAGED / "managed-settings.json", "{}")
    disk.write(".claude/settings.local.json", "{}")
    disk.write(places.claude() / "settings.json", "{}")
    assert [(file.scope, file.path.name) for file in settings.read_all(disk.project)] == [
        ("user", "settings.json"),
        ("local", "settings.local.json"),
        ("managed", "managed-settings.json"),
        ("managed", "10-a.json"),
        ("managed", "20-b.json"),
    ]


def test_an_administrators_switch_beats_the_users(disk):
    disk.write(places.claude() / "settings.json", '{"disableAllHooks": false}')
    managed = disk.write(MANAGED / "managed-settings.json", '{"disableAllHooks": true}')
    blocks = policies.blocks(settings.read_all(disk.project), [])
    assert [block.cause for block in blocks] == [f"disableAllHooks is set in {managed}"]


def test_a_managed_file_that_cannot_be_read_is_reported(disk):
    disk.give_away(disk.write(MANAGED / "managed-settings.json", "{}"))
    assert [file.problem for file in settings.read_all(disk.project)] == ["Permission denied"]
