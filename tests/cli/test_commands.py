import json
import subprocess

import pytest

from tests.box import WAYS
from ways.cli.dispatch import COMMANDS
from ways.hosts.answer import CAP


@pytest.mark.parametrize("words", COMMANDS)
def test_every_command_has_help_with_an_example(box, words):
    assert f"ways {words}" in box.ways(*words.split(), "--help").stdout.partition("example")[2]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_knows_the_commands(box, shell):
    assert "permissions" in box.ways("completion", shell).stdout


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_knows_the_macro_verbs_and_their_options(box, shell):
    script = box.ways("completion", shell).stdout
    assert "backends" in script and "macro-file" in script and "from-prompt" not in script


def test_a_closed_pipe_is_no_error(box):
    for number in range(400):
        box.way(f"w{number}", "pattern: x")
    done = subprocess.run(
        ["sh", "-c", '"$0" list --json | head -c 1', WAYS], env=box.env, capture_output=True
    )
    assert (done.stdout, done.stderr) == (b"[", b"")


def test_a_mistyped_id_gets_a_suggestion(box):
    box.way("deploy/release", "pattern: x")
    said = box.ways("show", "way", "deploy/relase", check=False)
    assert (said.returncode, "did you mean deploy/release?" in said.stderr) == (1, True)


class TestInstall:
    def test_it_can_be_run_twice_and_undone_and_touches_nothing_else(self, box):
        settings = box.write(box.claude / "settings.json", "{not even json")
        way = box.way("x", "pattern: zork")
        box.ways("trust")
        for _ in range(2):
            box.ways("install", "--no-model")
        written = json.loads((box.claude / "skills/ways/hooks/hooks.json").read_text())
        assert written["hooks"].keys() == json.loads(box.ways("install", "--print").stdout)["hooks"].keys()
        box.ways("uninstall")
        assert not (box.claude / "skills/ways").exists()
        assert way.exists() and (box.claude / "trusted-project-macros").exists()
        assert settings.read_text() == "{not even json"

    @pytest.mark.parametrize("command", ["install", "uninstall"])
    def test_someone_elses_folder_is_left_alone(self, box, command):
        theirs = box.write(box.claude / "skills/ways/SKILL.md", "mine")
        assert box.ways(command, check=False).returncode == 1
        assert list(theirs.parent.iterdir()) == [theirs]

    def test_offline_it_succeeds_and_says_so(self, box):
        assert "matched by words" in box.ways("install", env={"HF_HUB_OFFLINE": "1"}).stdout


class TestCore:
    def test_it_covers_every_layer_and_showing_it_marks_nothing(self, box):
        box.use_bundled()
        box.way("mine/one", "pattern: x")
        box.way("team/two", "pattern: x", layer="project")
        shown = box.ways("show", "core", env={"CLAUDE_CODE_SESSION_ID": box.session}).stdout.strip()
        assert all(text in shown for text in ("Available Ways", "mine/one", "team/two", "delivery/commits"))
        assert box.start("resume").context == shown
        assert box.start("resume").raw == {}

    def test_the_table_needs_no_shell_and_follows_the_files(self, box):
        box.use_bundled()
        box.write(box.root / "offline/bash", "#!/bin/sh\nexit 1\n").chmod(0o755)
        assert "delivery/commits" in box.start().context
        box.way("mine/late", "pattern: x")
        assert "mine/late" in box.start("clear").context

    def test_a_users_own_core_runs_its_own_macro(self, box):
        box.use_bundled()
        box.write(box.roots["shipped"] / "core.md", "---\nmacro: append\n---\nMy core.")
        box.write(box.roots["shipped"] / "macro.sh", "echo Mine too.\nexec ways show table\n")
        assert box.start().context.startswith("My core.\n\nMine too.\n## Available Ways")

    @pytest.mark.parametrize(
        ("count", "domains", "limit"), [(122, 9, 6000), (2000, 9, CAP), (2000, 2000, CAP)]
    )
    def test_it_shrinks_to_fit(self, box, count, domains, limit):
        box.use_bundled()
        for number in range(count):
            box.write(
                box.roots["personal"] / f"domain{number % domains}/a-long-name-{number}.md", "---\n---\nx"
            )
        shown = box.ways("show", "core").stdout
        assert len(shown) < limit and "domain0" in shown and "cut short" not in shown


class TestMatch:
    def test_every_near_miss_has_its_reason_and_nothing_changes(self, box):
        box.way("fires", "pattern: zo+rk\nmacro: append", "x" * 6000, macro='touch "$HOME/ran"')
        box.way("late", "pattern: zor", "x" * 6000)
        box.way("off", "pattern: zork")
        box.way("under", "pattern: zork")
        box.way("under", "pattern: other", layer="project")
        box.way("sub", "pattern: zork\nscope: subagent")
        box.way("gated", "pattern: zork\nwhen:\n  file_exists: nothing")
        box.way("seen", "pattern: zork|hello")
        box.ways("disable", "off")
        box.prompt("hello")
        found = box.json("match", "ZORK", "--session", "s1")
        assert [(fire["id"], fire["fragment"]) for fire in found["fires"]] == [("fires", "ZORK")]
        assert {miss["id"]: miss["reason"] for miss in found["misses"]} == {
            "late": "no room",
            "off": "disabled",
            "under": "shadowed",
            "sub": "out of scope",
            "gated": "when failed",
            "seen": "already shown",
        }
        assert not (box.home / "ran").exists()
        assert box.prompt("ZORK").ids == ["fires"]

    def test_commands_files_and_one_way(self, box):
        box.way("c", "commands: git commit\nhold: true")
        box.way("f", "files: ^src/")
        assert "holds the call" in box.ways("match", "--command", "git -C x commit").stdout
        assert [fire["id"] for fire in box.json("match", "--file", "src/a.py")["fires"]] == ["f"]
        said = box.ways("match", "--file", "lib/a.py", "--way", "f").stdout
        assert "^src/" in said and "no match" in said and "\x1b" not in said

    @pytest.mark.parametrize(("command", "expected"), [("curl localhost", []), ("npm test", ["down"])])
    def test_an_output_is_judged_with_its_command_as_the_hook_judges_it(self, box, command, expected):
        box.way("down", "output: ECONNREFUSED\nunless:\n  commands: ^curl")
        found = box.json("match", "--command", command, "--output", "ECONNREFUSED")
        assert [fire["id"] for fire in found["fires"]] == expected
        assert (
            box.bash(command, event="PostToolUse", tool_response={"stdout": "ECONNREFUSED"}).ids == expected
        )

    def test_a_reply_is_judged_as_the_hook_judges_it(self, box):
        box.way("prove", "reply: should work")
        box.way("gen", "commands: protoc\nat: stop")

        def fires(*options):
            return [fire["id"] for fire in box.json("match", *options)["fires"]]

        assert fires("--reply", "Done.") == fires("It should work.") == []
        assert fires("--command", "protoc", "--reply", "It should work.") == ["gen", "prove"]
        assert box.send("Stop", last_assistant_message="It should work.").ids == ["prove"]
        assert fires("--reply", "It should work.", "--session", box.session) == ["prove"]

    def test_content_is_not_ignored_for_want_of_a_file(self, box):
        done = box.ways("match", "--command", "ls", "--content", "DROP TABLE", check=False)
        assert done.returncode == 1
        assert "needs --file" in done.stderr


def test_show_env_names_variables_but_not_their_values(box):
    box.way("x", "macro: append", macro='false && aws; echo "out"; echo warning >&2')
    said = box.ways("show", "way", "x", "--env", env={"AWS_PROFILE": "sesame"}).stdout
    assert (
        all(text in said for text in ("AWS_PROFILE", "it calls aws", "warning", " ms"))
        and "sesame" not in said
    )


def test_session_and_stats_report_what_was_shown_and_reset_forgets_it(box):
    box.way("x", "pattern: zork\nmacro: append", macro="exit 1")
    box.way("idle", "pattern: never")
    for session in ("s3", "s2", "s1"):
        box.prompt("zork", session_id=session)
    assert all(text in box.ways("session").stdout for text in ("s1", 'pattern "zork"', "failed"))
    stats = box.json("stats")
    assert (stats["ways"][0]["showings"], stats["never"], stats["almost_always"]) == (3, ["idle"], ["x"])
    box.ways("session", "s2", "--reset")
    assert [box.prompt("zork", session_id=session).ids for session in ("s1", "s2")] == [[], ["x"]]


def test_session_follow_prints_events_as_they_happen(box):
    box.way("x", "pattern: zork")
    box.start()
    with subprocess.Popen(
        [WAYS, "session", "--follow", "--json"], env=box.env, stdout=subprocess.PIPE
    ) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["action"] == "start"
            box.prompt("zork")
            assert json.loads(watcher.stdout.readline())["way"] == "x"
        finally:
            watcher.kill()


def test_commands_that_existing_macros_call(box):
    assert box.ways("sessions-root").stdout == f"{box.runtime}/claude-sessions\n"
    assert box.ways("project-slug", "/a/b.c_d").stdout == "-a-b-c-d\n"


class TestDoctor:
    @staticmethod
    def faults(box):
        said = box.ways("doctor", "--json", check=False, env={"PATH": f"{box.home}/bin:/usr/bin:/bin"})
        found = [finding for finding in json.loads(said.stdout)["findings"] if finding["level"] == "fault"]
        assert said.returncode == bool(found) and all(finding["fix"] for finding in found)
        return " ".join(finding["message"] for finding in found)

    @pytest.fixture(autouse=True)
    def _stand_in_client(self, box):
        box.write(box.home / "bin/claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'").chmod(0o755)

    def test_wiring(self, box):
        assert "not wired" in self.faults(box)
        box.ways("install", "--no-model")
        assert self.faults(box) == ""
        box.write(box.claude / "settings.json", box.ways("install", "--print").stdout)
        assert "wired twice" in self.faults(box)
        rival = {
            "hooks": {"Stop": [{"hooks": [{"command": "${HOME}/.claude/hooks/ways/check-response.sh"}]}]}
        }
        box.write(box.claude / "settings.json", json.dumps(rival | {"disableAllHooks": True}))
        assert "agent-ways is wired too" in self.faults(box) and "disableAllHooks" in self.faults(box)

    def test_an_old_client_a_broken_way_and_a_held_script(self, box):
        box.ways("install", "--no-model")
        box.write(box.home / "bin/claude", "#!/bin/sh\necho 2.0.1")
        box.ways("trust")
        box.way("x", "pattern: (\nmacro: append", layer="project", macro="echo")
        assert all(text in self.faults(box) for text in ("too old", "x.md:2", "is not trusted"))


def test_daemon_alone_gives_its_status(box):
    assert box.ways("daemon").stdout == "not running\n"
