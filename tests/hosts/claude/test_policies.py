import json
from pathlib import Path

import pytest

from ways import link
from ways.authoring import doctor
from ways.base.project import current_project
from ways.hosts.claude import settings
from ways.hosts.claude.setup import plugin, policies, wiring
from ways.transport import starting

PROJECT = Path("/srv/app")
MAIN = Path(settings.MANAGED, "managed-settings.json")
DROP_INS = Path(settings.MANAGED, "managed-settings.d")
SKILLS_DIR = {"source": "skills-dir"}


@pytest.fixture
def causes(fs):
    def given(files, start=None):
        for path, values in files.items():
            fs.create_file(path, contents=json.dumps(values))
        every_file = settings.read_all(PROJECT, start)
        return [block.cause for block in policies.blocks(every_file, wiring.handlers(every_file))]

    return given


@pytest.mark.parametrize("path", [MAIN, DROP_INS / "10-hooks.json"])
@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("disableAllHooks", True),
        ("allowManagedHooksOnly", True),
        ("strictPluginOnlyCustomization", True),
        ("strictPluginOnlyCustomization", ["hooks"]),
        ("strictPluginOnlyCustomization", ["skills"]),
        ("strictKnownMarketplaces", []),
        ("blockedMarketplaces", [SKILLS_DIR]),
        ("enabledPlugins", {"ways@skills-dir": False}),
    ],
)
def test_a_blocking_policy_is_named_with_its_file(causes, path, key, value):
    [cause] = causes({path: {key: value}})
    assert key in cause and str(path) in cause


@pytest.mark.parametrize(
    "files",
    [
        {MAIN: {"strictPluginOnlyCustomization": ["mcp"], "allowManagedHooksOnly": False}},
        {
            MAIN: {"strictKnownMarketplaces": [SKILLS_DIR]},
            DROP_INS / "a.json": {"strictKnownMarketplaces": []},
        },
        {DROP_INS / "1.json": {"disableAllHooks": True}, DROP_INS / "2.json": {"disableAllHooks": False}},
        {DROP_INS / ".a.json": {"disableAllHooks": True}, DROP_INS / "a.bak": {"disableAllHooks": True}},
        {PROJECT / ".claude/settings.json": {"allowManagedHooksOnly": True}},
        {MAIN: {"allowManagedHooksOnly": True, **plugin.shell_hooks()}},
        {MAIN: {"strictKnownMarketplaces": []}, PROJECT / ".claude/settings.json": plugin.shell_hooks()},
    ],
)
def test_a_policy_that_does_not_reach_our_wiring_is_no_fault(causes, files):
    assert causes(files) == []


@pytest.mark.parametrize(("name", "count"), [("settings.local.json", 1), ("settings.json", 0)])
def test_a_subfolder_gets_only_the_local_settings_of_the_root(causes, name, count):
    assert len(causes({PROJECT / ".claude" / name: {"disableAllHooks": True}}, PROJECT / "api")) == count


def test_where_sockets_are_forbidden_the_sandbox_is_named(box, monkeypatch):
    def forbidden(*_):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(link, "ask", forbidden)
    topics = {finding.topic for finding in doctor.examine(current_project())}
    assert "sandbox" in topics and "daemon" not in topics
    with pytest.raises(starting.Unreachable, match="Bash sandbox"):
        starting.stop(link.address())
