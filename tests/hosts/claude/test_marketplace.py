import json
from pathlib import Path

from ways.hosts.claude.setup import plugin

REPO = Path(__file__).parents[3]
# Shell strings, since Codex can install this plugin and drops `args`. The variables have no braces, so
# that the shell expands them and no client pastes a path into the code.
RUN_IF_BUILT = 'test -r "$CLAUDE_PLUGIN_DATA/hook" && . "$CLAUDE_PLUGIN_DATA/hook"; cat >/dev/null'


def test_the_committed_hooks_are_todays():
    def handler(event):
        return {"type": "command", "command": RUN_IF_BUILT, "timeout": plugin.EVENTS[event]}

    def setup(verb):
        return {"type": "command", "command": f'bash "$CLAUDE_PLUGIN_ROOT/plugin/setup" {verb}'}

    todays = plugin.hooks(handler)
    builds = [setup("start") | {"timeout": 10}, setup("catch-up") | {"timeout": 900, "async": True}]
    todays["hooks"]["SessionStart"].append({"matcher": "startup|resume", "hooks": builds})
    assert json.loads((REPO / "plugin/hooks.json").read_text()) == todays


def record_install(box, scope, **more):
    entry = {"scope": scope, "installPath": str(REPO), **more}
    record = {"version": 2, "plugins": {"ways@ways": [entry]}}
    box.write(box.claude / "plugins/installed_plugins.json", json.dumps(record))
    box.write(box.claude / "settings.json", json.dumps({"enabledPlugins": {"ways@ways": True}}))


def test_install_says_which_of_two_installs_is_loaded(box):
    record_install(box, "user")
    assert "loads ways@ways in its place" in box.ways("install", "--no-model").stdout
    assert "wired once" in box.ways("doctor").stdout


def test_another_projects_install_does_not_count_here(box):
    record_install(box, "project", projectPath="/somewhere/else")
    assert "not wired" in box.ways("doctor", check=False).stdout


def test_uninstall_leaves_a_teams_install_and_its_model_and_names_the_command(box):
    record_install(box, "project", projectPath=str(box.project))
    model = box.write(box.home / ".cache/ways/model/tokenizer.json", "{}")
    assert "claude plugin uninstall ways@ways --scope project" in box.ways("uninstall").stdout
    assert model.exists()
