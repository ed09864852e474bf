"""What the model really receives."""

import subprocess

from tests.matching.meaning.fetched import model_folder
from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, tool

pytestmark = both_transports

__all__ = ["model_folder"]

ALLOW = {"allow": ["Bash", "Write"]}


def agent(word, **more):
    return tool(
        "Agent", description="work", prompt=f"{word} is your task", subagent_type="general-purpose", **more
    )


def test_core_and_each_kind_of_way_reach_the_model_once(client):
    client.settings(permissions=ALLOW)
    client.way("word", "pattern: zork\nmacro: append", "WORD-WAY", macro='echo "MACRO-$((6 * 7))"')
    client.way("command", "commands: ^touch", "COMMAND-WAY")
    client.way("file", "files: ^src/", "FILE-WAY")
    client.way("failure", "output: no such widget", "OUTPUT-WAY")
    write = tool("Write", file_path=str(client.project / "src/a.txt"), content="x")
    script = [
        bash("mkdir src && cd src && touch ../a"),
        write,
        bash("echo no such widget; exit 1"),
        bash("touch b"),
        "done",
    ]
    run = client.run("tell me about zork", script)
    markers = ("Available Ways", "WORD-WAY", "MACRO-42", "COMMAND-WAY", "FILE-WAY", "OUTPUT-WAY")
    assert [run.first_seen(marker) for marker in markers] == [0, 0, 0, 1, 2, 3]
    assert len(run.lane()[-1].find("COMMAND-WAY")) == 1


def test_the_first_prompt_on_a_cold_daemon_is_matched_by_meaning(client, model_folder):
    client.config(f"model: {model_folder}\n")
    client.ways("install")
    assert client.ways("daemon", "status") == "not running\n"
    about = "description: feeding and grooming pets\nvocabulary: dog cat food vet leash"
    client.way("pets", about, "PETS-WAY")
    assert client.run("how often should my puppy eat", ["done"]).first_seen("PETS-WAY") == 0


def test_a_way_grants_no_permission(client):
    client.way("command", "commands: ^touch", "COMMAND-WAY")
    run = client.run("go", [bash("touch made"), "done"])
    assert run.first_seen("COMMAND-WAY") == 1
    assert not (client.project / "made").exists()


def test_a_way_that_holds_commits_is_read_before_anything_is_committed_and_then_runs(client):
    def git(*args):
        return subprocess.run(
            ["git", *args], cwd=client.project, env=client.env, capture_output=True, text=True
        ).stdout

    def commit(message):
        return bash(f"git -c user.name=T -c user.email=t@example.com commit --allow-empty -m {message}")

    def retry(request):
        logs.append(git("log", "--format=%s"))
        return commit("after")

    logs = []
    git("init")
    client.way("careful", "commands: ^git commit\nhold: true", "CAREFUL-WAY")
    client.settings(permissions=ALLOW)
    run = client.run("go", [[commit("one"), bash("sleep 2"), commit("two")], retry, "done"])
    assert run.first_seen("CAREFUL-WAY") == 1
    assert (logs, git("log", "--format=%s")) == ([""], "after\n")


def test_three_parallel_subagents_each_get_only_their_own_way(client):
    words = ("ALPHA", "BRAVO", "CHARLIE")
    client.settings(permissions=ALLOW)
    for word in words:
        client.way(
            word.lower(), f"pattern: {word}\ncommands: {word}\nscope: subagent", f"way-of-{word.lower()}"
        )
    scripts = {word: [bash(f"true {word}"), "finished"] for word in words}
    run = client.run("go", [[agent(word, run_in_background=False) for word in words], "done"], agents=scripts)
    for lane in (*words, "main"):
        got = [word for word in words for _ in run.lane(lane)[-1].find(f"way-of-{word.lower()}")]
        assert got == ([] if lane == "main" else [lane])


def test_a_way_returns_after_compaction_and_not_after_resume(client):
    client.way("word", "pattern: zork", "WORD-WAY")
    first = client.run("zork", ["one"])
    resumed = client.run("zork again", ["two"], args=["--resume", first.session_id])
    assert len(resumed.lane()[-1].find("WORD-WAY")) == 1
    compacted = client.run(
        ["/compact", "hello", "zork"], ["three", "four"], args=["--resume", first.session_id]
    )
    assert [len(request.find("WORD-WAY")) for request in compacted.lane()] == [0, 1]
    assert compacted.first_seen("Available Ways") == 0


def test_a_finished_background_agent_triggers_nothing(client):
    client.way("word", "pattern: zork", "WORD-WAY")
    run = client.run("go", [agent("ALPHA"), "launched", "noted"], agents={"ALPHA": ["zork is finished"]})
    assert run.first_seen("zork is finished") is not None
    assert run.first_seen("WORD-WAY") is None
