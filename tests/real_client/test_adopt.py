"""The skill `/ways:adopt`, with both kinds of install."""

import shutil
from pathlib import Path

from ways.hosts.claude import menu

REPO = Path(__file__).parents[2]


def test_the_skill_gives_the_model_the_text_that_the_command_prints(client):
    printed = client.ways("author", "adopt")
    run = client.run("/ways:adopt")
    assert run.first_seen(printed.strip().splitlines()[-1]) == 0
    assert client.run("hello").first_seen("measure the saving") is None, "it costs nothing until it is called"


def test_the_repositorys_manifest_names_the_skill_and_keeps_the_stubs(client):
    client.ways("uninstall")
    plugin = client.root / "plugin"
    for folder in (".claude-plugin", "ways/skills"):
        shutil.copytree(REPO / folder, plugin / folder)
    client.write("plugin/plugin/hooks.json", '{"hooks": {}}')
    client.write("plugin/skills/say/SKILL.md", menu.stub_text("say", "", ""))
    run = client.run("/ways:adopt", args=["--plugin-dir", str(plugin)])
    assert run.first_seen("# Adopting ways") == 0
    assert any("ways:say" in event.get("slash_commands", ()) for event in run.events)
