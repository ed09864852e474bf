"""What someone else's way may put before the model, by an include or by a link."""

import json
import os
import shutil

import pytest

from ways.base import git
from ways.base.project import Project
from ways.catalog import layers
from ways.engine import including, planning
from ways.engine.plan import Inputs
from ways.hosts import registry
from ways.hosts.claude import transcript
from ways.session.record import Record
from ways.trust import pins

PRIVATE_WAY = "---\npattern: zork\n---\nSECRET\n"


@pytest.fixture
def repo(box):
    box.git("init", "-q")
    box.write(box.home / "key", "SECRET")
    return box


def include(box, what, name="x", layer="project"):
    return box.way(name, f"pattern: zork\ninclude: {what}", "", layer=layer)


def ask(box, **fields):
    return box.prompt("zork", session_id=os.urandom(8).hex(), **fields)


def is_sent(box, **fields):
    return "SECRET" in ask(box, **fields).text


def is_sent_by_codex(box):
    rollout = box.write(box.home / ".codex/sessions/rollout-1.jsonl", "")
    return is_sent(box, transcript_path=str(rollout), turn_id="t1", env={"CLAUDE_PROJECT_DIR": None})


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def deny(box, rule, settings=None):
    box.write(settings or box.claude / "settings.json", json.dumps({"permissions": {"deny": [rule]}}))


@pytest.mark.parametrize(
    "name", [".env", "keys.json", ".notes/a.md", ".claude/plans/a.md", "mine.md", "[a].txt"]
)
def test_a_file_that_is_not_plain_markdown_is_shared_only_while_git_tracks_it(repo, name):
    repo.write(".gitignore", "mine.md\n!.env\n")
    repo.write("a.txt", "")
    repo.git("add", ".")
    repo.write(name, "SECRET")
    include(repo, json.dumps(name))
    answer = ask(repo)
    assert answer.text == "" and f"{repo.project / name} sent to the model, run `ways trust" in answer.notice
    repo.git("--literal-pathspecs", "add", "-f", name)
    assert is_sent(repo)
    repo.git("--literal-pathspecs", "rm", "-q", "--cached", name)
    assert not is_sent(repo)


@pytest.mark.parametrize("name", ["docs/new.md", "NEW.MD", ".claude/ways/_common.md"])
def test_new_markdown_needs_no_commit(repo, name):
    repo.write(name, "SECRET")
    include(repo, name)
    assert is_sent(repo)


def test_what_an_inner_repository_tracks_is_shared_only_if_it_is_a_submodule(repo):
    repo.write("lib/keys.json", "SECRET")
    for words in (("init", "-q"), ("add", "."), ("commit", "-qm", "start")):
        repo.git(*words, cwd=repo.project / "lib")
    include(repo, "lib/keys.json")
    assert not is_sent(repo)
    repo.git("add", "lib")
    assert is_sent(repo)


def test_outside_a_repository_only_markdown_is_shared(box):
    box.write("keys.json", "SECRET")
    box.write("guide.md", "Shared.")
    include(box, "[keys.json, guide.md]")
    assert ask(box).context == "[way: x]\nShared."


def test_a_home_folder_shares_nothing(box):
    box.write(box.home / "diary.md", "SECRET")
    box.write(box.claude / "ways/x.md", "---\npattern: zork\ninclude: diary.md\n---\n")
    box.git("init", "-q", cwd=box.home)
    box.git("add", "diary.md", cwd=box.home)
    answer = ask(box, cwd=str(box.home), env={"CLAUDE_PROJECT_DIR": str(box.home)})
    assert answer.text == "" and "home folder" in answer.notice


def test_trust_pins_the_way_and_the_place_but_not_the_contents(repo):
    link(repo.project / "notes.md", repo.home / "key")
    include(repo, "notes.md")
    assert f".claude/ways/x/x.md: {repo.home}/key" in repo.ways("trust").stdout
    repo.write(repo.home / "key", "SECRET, edited")
    assert is_sent(repo)
    include(repo, "notes.md", "newcomer")
    assert ask(repo).ids == ["x"]
    link(repo.project / "notes.md", repo.write(repo.home / "other", "SECRET"))
    assert not is_sent(repo)
    assert "ways trust" in repo.ways("author", "lint", check=False).stdout
    [problem, _] = including.problems(layers.load(Project(repo.project)))
    assert "~/other" in problem.message


@pytest.mark.parametrize("by_hand", [True, False])
@pytest.mark.parametrize("route", ["include", "link"])
def test_trust_without_pins_covers_anything_except_under_codex(repo, by_hand, route):
    if by_hand:
        repo.write(repo.claude / "trusted-project-macros", f"{repo.project}\n")
    else:
        repo.ways("trust", "--no-pin")
    if route == "link":
        link(repo.roots["project"] / "x.md", repo.write(repo.home / "way.md", PRIVATE_WAY))
    else:
        include(repo, "~/key")
    assert is_sent(repo) and not is_sent_by_codex(repo)
    repo.ways("trust")
    assert is_sent_by_codex(repo)


def test_lost_pins_send_nothing_private(repo):
    include(repo, "~/key")
    repo.ways("trust")
    shutil.rmtree(pins.folder())
    assert not is_sent(repo)


def test_a_nested_folder_and_a_worktree_follow_the_main_checkouts_pins(repo):
    repo.write("pkg/.claude/ways/x.md", "---\nglobs: '*.py'\ninclude: pkg/notes.txt\n---\n")
    repo.git("add", ".")
    repo.git("commit", "-qm", "start")
    tree = repo.root / "tree"
    repo.git("worktree", "add", "-q", str(tree))
    repo.write(tree / "pkg/notes.txt", "SECRET")
    assert repo.edit(tree / "pkg/a.py", cwd=str(tree)).text == ""
    repo.ways("trust")
    assert "SECRET" in repo.edit(tree / "pkg/a.py", cwd=str(tree)).text


def test_a_link_that_is_new_since_the_trust_does_not_lead_a_personal_way_astray(repo):
    include(repo, "guide.md", layer="personal")
    repo.ways("trust")
    link(repo.project / "guide.md", repo.home / "key")
    assert not is_sent(repo)
    repo.ways("trust")
    assert is_sent(repo)


@pytest.mark.parametrize("place", ["../home/notes", "ignored"])
@pytest.mark.parametrize("name", [".claude/ways/x/way.md", ".claude/ways/x", ".claude/ways", ".claude"])
def test_a_way_behind_a_new_link_to_a_private_place_waits_for_trust(repo, place, name):
    repo.write(".gitignore", "ignored\n")
    repo.write(f"{place}/.claude/ways/x/way.md", PRIVATE_WAY)
    repo.ways("trust")
    link(repo.project / name, repo.project / place / name)
    answer = ask(repo)
    assert answer.text == "" and "ways trust" in answer.notice
    assert (
        "SECRET" not in repo.ways("list", "--json").stdout
        and "zork" not in repo.ways("list", "--json").stdout
    )
    assert f"  {name}: " in repo.ways("trust").stdout
    assert is_sent(repo)


def test_ways_that_the_project_shares_may_be_linked_without_trust(repo):
    repo.write(".agents/ways/x.md", PRIVATE_WAY)
    link(repo.roots["project"], "../.agents/ways")
    assert not is_sent(repo)
    repo.git("add", ".")
    assert is_sent(repo)


def test_pins_without_places_keep_a_linked_way_and_its_script(repo):
    repo.write(repo.home / "team/way.md", "---\npattern: zork\nmacro: append\n---\nOld.\n")
    repo.write(repo.home / "team/macro.sh", "echo RAN")
    link(repo.roots["project"] / "team", repo.home / "team")
    include(repo, "~/key")
    repo.ways("trust")
    [file] = pins.folder().glob("*.json")
    record = json.loads(file.read_text())
    del record["places"]
    file.write_text(json.dumps(record))
    repo.write(repo.home / "team/way.md", "---\npattern: zork\nmacro: append\n---\nNew.\n")
    assert ask(repo).context == "[way: team]\nNew.\n\nRAN"
    repo.write(repo.home / "team/added.md", PRIVATE_WAY)
    assert not is_sent(repo)


@pytest.mark.parametrize(
    ("rule", "settings"),
    [
        ("Read(~/vault/**)", None),
        ("Read(~/alias/**)", None),
        ("Read(/{home}/vault)", None),
        ("Read(//**/KEY)", ".claude/settings.local.json"),
        ("Read(/notes.md)", ".claude/settings.json"),
        ("Read(./notes.md)", None),
        ("Read", None),
    ],
)
def test_a_deny_rule_binds_a_trusted_project_everywhere(repo, rule, settings):
    link(repo.project / "notes.md", repo.write(repo.home / "vault/key", "SECRET"))
    link(repo.home / "alias", "vault")
    include(repo, "notes.md")
    repo.ways("trust")
    deny(repo, "Read(/notes.md)")  # in the user's settings, that starts at ~/.claude
    assert is_sent(repo)
    deny(repo, rule.format(home=repo.home), settings)
    answer = ask(repo)
    assert answer.text == "" and "denies it" in answer.notice
    assert not is_sent_by_codex(repo)
    assert "SECRET" not in repo.ways("show", "way", "x").stdout
    assert repo.json("match", "zork")["fires"] == []
    assert "denies it" in repo.ways("author", "lint", check=False).stdout


def test_a_deny_rule_binds_shared_files_and_linked_ways_but_not_the_users_own_way(repo):
    repo.write("docs/guide.md", "SECRET")
    link(repo.roots["project"] / "linked.md", repo.write("docs/way.md", PRIVATE_WAY))
    include(repo, "docs/guide.md")
    include(repo, "docs/guide.md", "own", layer="personal")
    deny(repo, "Read(docs/**)")
    assert ask(repo).ids == ["own"]


def test_many_includes_cost_two_runs_of_git_and_no_wait(repo, monkeypatch):
    for number in range(20):
        repo.write(f"{number}.md", "Prose.")
        repo.write(f"{number}.txt", "Text.")
        repo.way(f"w{number}", f"commands: ^ls\ninclude: [{number}.md, {number}.txt]", "", layer="project")
    repo.git("add", ".")
    repo.transcript.parent.mkdir()
    payload = repo.payload("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}, tool_use_id="t1")
    event = registry.DEFAULT.parse(payload, {"CLAUDE_PROJECT_DIR": str(repo.project)})
    catalog = layers.load(event.project)
    runs, run = [], git.run
    monkeypatch.setattr(git, "run", lambda *words, **options: runs.append(words) or run(*words, **options))
    monkeypatch.setattr(transcript, "wait_for_transcript", lambda *_: pytest.fail("it waited"))
    plan = planning.make(Inputs(event, catalog, Record()))
    assert [claim.way.body for claim in plan.claims] == ["Prose.\n\nText."] * 20
    assert len(runs) == 2


def test_text_that_was_sent_once_is_read_and_judged_again_before_it_is_sent_again(repo):
    repo.write("guide.md", "First.")
    repo.way("x", "commands: ^ls\ninclude: guide.md", "", layer="project")
    assert repo.bash("ls").ids == ["x"] and repo.bash("ls").ids == []
    repo.write("guide.md", "SECRET")
    assert "SECRET" in repo.bash("ls").text and repo.bash("ls").ids == []
    deny(repo, "Read(guide.md)")
    assert repo.bash("ls", session_id="other").text == ""
