"""Packs, from a teammate's first `ways pack add` to an update that changes a script."""

import functools
import http.server
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ways.catalog import pack_source

RECORD = ".claude/ways.yaml"
WITH_MACRO = "---\npattern: deploy\nmacro: append\n---\nStaging first.\n"


def way(pattern, body):
    return f"---\npattern: {pattern}\n---\n{body}\n"


def publish(box, files, name="team"):
    """Commit files to a repository beside the project. None removes one."""
    repository = box.root / name
    if not repository.exists():
        repository.mkdir()
        box.git("init", "-qb", "main", cwd=repository)
    for path, text in files.items():
        if text is None:
            (repository / path).unlink()
        else:
            box.write(repository / path, text)
    box.git("add", "-A", cwd=repository)
    box.git("commit", "-qm", "Change", cwd=repository)
    return repository


def head(box, repository):
    return box.git("rev-parse", "HEAD", cwd=repository).strip()


def wipe(box):
    shutil.rmtree(box.home / ".cache/ways")


def shown(box, way_id="deploy", **options):
    return box.ways("show", "way", way_id, **options).stdout


@pytest.fixture
def team(box):
    box.git("init", "-qb", "main")
    return publish(box, {"ways/deploy/deploy.md": way("deploy", "Staging first."), "README.md": "Ours.\n"})


@pytest.fixture
def scripted(box, team):
    return publish(box, {"ways/deploy/deploy.md": WITH_MACRO, "ways/deploy/macro.sh": "echo RAN-$((1))\n"})


@pytest.fixture
def served(box, team):
    """The team's repository over plain HTTP, which cannot send a commit by its hash, behind a login."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] == "Basic bWU6czNjcmV0":  # me:s3cret
                return super().do_GET()
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            return self.end_headers()

        def log_message(self, *_):
            pass

    box.git("update-server-info", cwd=team)
    handler = functools.partial(Handler, directory=box.root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"127.0.0.1:{server.server_port}/team/.git"
        server.shutdown()


@pytest.mark.parametrize(
    ("typed", "url", "ref"),
    [
        ("git@host:org/repo", "git@host:org/repo", ""),
        ("git@host:org/repo@v1", "git@host:org/repo", "v1"),
        ("host:repo@release/2", "host:repo", "release/2"),
        ("https://me@host/org/repo.git", "https://host/org/repo.git", ""),
        ("https://me:p@ss@host:8443/@org/repo@pkg@1.2", "https://host:8443/@org/repo", "pkg@1.2"),
        ("ssh://git:secret@host:22/repo@main", "ssh://git@host:22/repo", "main"),
        ("file:///no/such/repo@v1", "file:///no/such/repo", "v1"),
    ],
)
def test_a_url_is_parted_from_its_ref_and_its_login(typed, url, ref):
    given, found = pack_source.split(typed)
    assert (pack_source.public_url(given), found) == (url, ref)


def test_a_teammate_is_told_once_and_then_gets_the_recorded_commit(box, team):
    box.ways("pack", "add", "../team")
    publish(box, {"ways/deploy/deploy.md": way("deploy", "Newer.")})
    assert "Staging first." in box.prompt("deploy").context
    wipe(box)
    box.session = "s2"
    assert "ways pack sync" in box.prompt("deploy").notice
    assert box.prompt("deploy").raw == {}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: box.ways("pack", "sync"), range(3)))
    assert "Staging first." in box.prompt("deploy").context
    assert len(list((box.home / ".cache/ways/packs").iterdir())) == 1


@pytest.mark.parametrize("folder", ["", "ways/", ".claude/ways/"])
def test_the_folder_of_ways_is_found(box, folder):
    repository = publish(box, {f"{folder}deploy/deploy.md": way("deploy", "Here.")})
    box.ways("pack", "add", f"file://{repository}")
    assert [(found["id"], found["pack"]) for found in box.json("list")] == [("deploy", "team")]


def test_a_ref_is_a_tag_a_branch_or_a_commit(box, team):
    first = head(box, team)
    box.git("tag", "-am", "One", "1.10", cwd=team)
    box.git("branch", "release/one", cwd=team)
    publish(box, {"ways/new.md": way("new", "New.")})
    for ref in ("1.10", "release/one", first, first[:8]):
        box.ways("pack", "add", f"{team}@{ref}")
        [pack] = box.json("pack", "list")
        assert (pack["ref"], pack["commit"], pack["behind"]) == (ref, first, False)
    assert "no branch or tag" in box.ways("pack", "add", f"{team}@gone", check=False).stderr


def test_a_pack_ranks_just_below_whoever_records_it(box, team):
    mine = publish(box, {"deploy.md": way("deploy", "My pack.")}, "mine")
    box.way("deploy", "pattern: deploy", "Shipped.", layer="shipped")
    box.ways("pack", "add", mine, "--personal")
    assert "My pack." in shown(box)
    box.way("deploy", "pattern: deploy", "My own.")
    assert "My own." in shown(box)
    box.ways("pack", "add", team)
    assert "Staging first." in shown(box)
    box.way("deploy", "pattern: deploy", "The project's.", layer="project")
    assert "The project's." in shown(box)


def test_the_record_is_edited_in_place_and_toggles_apply(box, team):
    saved = b"\xef\xbb\xbf# Ours\r\nbudget: 9000  # small\r\n"
    record = box.write(RECORD, saved)
    box.ways("pack", "add", team)
    assert record.read_bytes().startswith(saved + b"packs:\r\n  team:\r\n")
    box.ways("disable", "deploy")
    assert box.prompt("deploy").ids == []
    box.ways("pack", "remove", "team")
    assert record.read_bytes() == saved


def test_a_record_with_only_a_url_is_completed_by_sync(box, team):
    record = box.write(RECORD, f"packs:\n  Team:\n    URL: {team}  # ours\n")
    box.ways("pack", "sync")
    assert "# ours" in record.read_text() and head(box, team) in record.read_text()
    assert box.prompt("deploy").ids == ["deploy"]


def test_list_says_what_is_behind_and_update_what_changed(box, scripted):
    publish(box, {"ways/old.md": way("old", "Old.")})
    box.ways("pack", "add", scripted)
    publish(box, {"ways/old.md": None, "ways/new.md": way("new", "New."), "ways/deploy/macro.sh": "true\n"})
    assert "behind" in box.ways("pack", "list").stdout
    wipe(box)
    rows = [line.split() for line in box.ways("pack", "update").stdout.splitlines()[1:4]]
    assert rows == [
        ["added", "way", "new"],
        ["removed", "way", "old"],
        ["changed", "script", "deploy/macro.sh"],
    ]
    assert "up to date" in box.ways("pack", "list").stdout
    shutil.rmtree(scripted)
    [pack] = box.json("pack", "list")
    assert pack["synced"] and pack["behind"] is None and pack["error"]


@pytest.mark.parametrize("add", [(), ("--personal",)])
def test_scripts_need_trust_again_after_an_update_that_changes_them(box, scripted, add):
    box.ways("trust", "--no-pin")
    assert "1 script will not run" in box.ways("pack", "add", scripted, *add).stdout
    assert "RAN-1" not in shown(box)
    assert "pack team: deploy/macro.sh" in box.ways("trust", "--no-pin").stdout
    assert "RAN-1" in box.prompt("deploy").context
    publish(box, {"ways/deploy/deploy.md": WITH_MACRO + "More prose.\n"})
    box.ways("pack", "update")
    assert "RAN-1" in shown(box)
    publish(box, {"ways/deploy/macro.sh": "echo RAN-$((2))\n"})
    box.ways("pack", "update")
    assert "RAN-" not in shown(box)
    box.ways("trust", *add)
    assert "RAN-2" in shown(box)
    box.ways("untrust", *add)
    assert "RAN-" not in shown(box)


def test_a_packs_step_macro_runs_once_trusted(box, team):
    steps = "steps:\n  - emit: RAN-1\n"
    publish(box, {"ways/deploy/deploy.md": WITH_MACRO, "ways/deploy/macro.yaml": steps})
    box.ways("pack", "add", team)
    assert "RAN-1" not in shown(box)
    box.ways("trust")
    assert "RAN-1" in shown(box)


def test_trust_in_one_project_does_not_reach_another(box, scripted):
    box.ways("pack", "add", scripted)
    box.ways("trust")
    other = box.root / "other"
    box.write(other / RECORD, (box.project / RECORD).read_text())
    assert "Staging first." in shown(box, cwd=other)
    assert "RAN-1" not in shown(box, cwd=other)


def test_a_worktree_shares_the_packs_and_their_trust_and_edits_its_own_record(box, scripted):
    box.git("commit", "-qm", "Start", "--allow-empty")
    box.ways("pack", "add", "../team")
    box.ways("trust")
    linked = box.root / "trees/one"
    box.git("worktree", "add", "-q", str(linked))
    assert "RAN-1" in shown(box, cwd=linked)
    box.ways("pack", "remove", "team", cwd=linked)
    assert box.json("list", cwd=linked) == []
    assert "RAN-1" in shown(box)


def test_a_nested_folders_pack_applies_under_it(box, team):
    publish(box, {"ways/sql.md": "---\nglobs: db/*.sql\n---\nIndexes.\n"})
    box.write(f"api/{RECORD}", f"packs:\n  team:\n    url: {team}\n")
    box.ways("pack", "sync")
    assert box.edit("db/a.sql").ids == []
    assert "Indexes." in box.edit("api/db/a.sql").context


def test_an_untrusted_projects_pack_cannot_switch_off_a_hold(box, team):
    mine = publish(box, {"deploy.md": "---\ncommands: make deploy\nhold: true\n---\nWait.\n"}, "mine")
    box.ways("pack", "add", mine, "--personal")
    box.ways("pack", "add", team)
    assert box.bash("make deploy").refusal
    box.ways("trust")
    box.session = "s2"
    assert not box.bash("make deploy").refusal


def test_a_private_repository_works_and_its_token_is_never_kept_or_printed(box, served):
    for login in ("me:wr0ng", "wr0ng"):
        failed = box.ways("pack", "add", f"http://{login}@{served}", check=False)
        assert failed.returncode == 1 and "wr0ng" not in failed.stdout + failed.stderr
    added = box.ways("pack", "add", f"http://me:s3cret@{served}")
    assert "s3cret" not in added.stdout + added.stderr + (box.project / RECORD).read_text()
    wipe(box)
    assert "git ls-remote" in box.ways("pack", "sync", check=False).stderr
    box.git("config", "--global", "credential.helper", "!echo username=me; echo password=s3cret; :")
    box.ways("pack", "sync")
    assert "Staging first." in shown(box)


def test_an_older_commit_comes_from_a_server_that_refuses_hashes(box, team):
    box.ways("pack", "add", team, "--personal")
    publish(box, {"ways/deploy/deploy.md": way("deploy", "Newer.")})
    wipe(box)
    box.git("config", "--global", "protocol.version", "0")
    box.ways("pack", "sync", env={"GIT_DIR": str(box.project / ".git"), "GIT_INDEX_FILE": "index"})
    assert "Staging first." in shown(box)


@pytest.mark.parametrize(
    "bad",
    [
        {"url": "--upload-pack=touch MARK"},
        {"url": "ext::touch MARK"},
        {"url": "fd::0"},
        {"url": "helper://repo/x"},
        {"url": "ssh://-oProxyCommand=false/x"},
        {"url": "./embedded"},
        {"ref": "--upload-pack=false"},
        {"ref": "main:refs/heads/x"},
        {"path": "../.."},
        {"path": "/ways"},
        {"commit": "main"},
        {"commit": "../../x"},
    ],
)
def test_a_bad_record_is_refused(box, team, bad):
    box.git("clone", "-q", "--bare", str(team), "embedded")
    mark = box.root / "mark"
    lines = [f"    {key}: '{value}'\n" for key, value in ({"url": team} | bad).items()]
    box.write(RECORD, "packs:\n  team:\n" + "".join(lines).replace("MARK", str(mark)))
    done = box.ways("pack", "sync", check=False)
    assert done.returncode == 1 and "git could not" not in done.stderr
    assert box.json("list") == [] and not mark.exists()


def test_a_commit_is_served_only_for_the_url_that_had_it(box, team):
    box.ways("pack", "add", team)
    other = publish(box, {"ways/x.md": way("x", "X.")}, "other")
    record = box.project / RECORD
    record.write_text(record.read_text().replace(str(team), str(other)))
    assert "has no commit" in box.ways("pack", "sync", check=False).stderr
    assert box.json("list") == []


def test_fetching_runs_no_filter_or_hook_and_keeps_no_link_that_leaves(box, team):
    mark = box.root / "mark"
    (team / "ways/out.md").symlink_to(box.write(box.root / "private.md", way("x", "Private.")))
    (team / "ways/alias.txt").symlink_to("deploy/deploy.md")
    publish(box, {"ways/.gitattributes": "* filter=mark\n", "ways/__pycache__/a.pyc": "x"})
    box.git("config", "--global", "filter.mark.smudge", f"touch {mark}")
    box.git("config", "--global", "core.hooksPath", str(box.root / "hooks"))
    box.write(box.root / "hooks/post-index-change", f"#!/bin/sh\ntouch {mark}\n").chmod(0o755)
    assert "out.md leaves the pack" in box.ways("pack", "add", team).stderr
    folder = Path(box.json("pack", "list")[0]["folder"])
    assert sorted(path.name for path in folder.iterdir()) == [".gitattributes", "alias.txt", "deploy"]
    assert not mark.exists()


def test_ssh_is_the_users_own(box, team):
    ssh = box.write(box.root / "ssh", f'#!/bin/sh\nfor last; do :; done\ncd {box.root} && eval "$last"\n')
    ssh.chmod(0o755)
    box.git("tag", "v1", cwd=team)
    box.ways("pack", "add", "git@example.invalid:team@v1", env={"GIT_SSH_COMMAND": str(ssh)})
    [pack] = box.json("pack", "list", "--offline")
    assert (pack["url"], pack["ref"], pack["ways"]) == ("git@example.invalid:team", "v1", ["deploy"])


@pytest.mark.parametrize("text", ["packs:\n  - url: ../team\n", "<<<<<<< HEAD\nbudget: 1\n"])
def test_sync_fails_on_a_record_that_it_cannot_read(box, text):
    box.write(RECORD, text)
    done = box.ways("pack", "sync", check=False)
    assert done.returncode == 1 and "ways.yaml:1" in done.stderr


@pytest.mark.parametrize("add", [(), ("--personal",)])
def test_a_packs_way_includes_the_projects_files_and_others_only_once_pinned(box, team, add):
    box.write("NOTES.md", "Our notes.\n")
    box.write(box.root / "private.md", "Private.\n")
    inside = way("deploy\ninclude: NOTES.md", "In.")
    outside = way("deploy\ninclude: ../private.md", "Out.")
    publish(box, {"ways/inside.md": inside, "ways/outside.md": outside})
    box.ways("pack", "add", team, *add)
    context = box.prompt("deploy").context
    assert "Our notes." in context and "Private." not in context
    assert f"outside.md: {box.root}/private.md" in box.ways("trust", "--no-pin").stdout
    assert "Private." in box.prompt("deploy").context
    box.write(box.root / "other.md", "Other.\n")
    (box.root / "private.md").unlink()
    (box.root / "private.md").symlink_to("other.md")
    assert "Other." not in box.prompt("deploy").context


def test_a_local_pack_is_not_said_to_be_shared(box, team):
    said = box.ways("pack", "add", team).stdout
    assert "add it by its URL" in said and "Teammates get" not in said


def test_no_other_way_stands_in_for_one_of_a_missing_pack(box, team):
    box.way("itops/deploy", "pattern: deploy")
    box.ways("pack", "add", team)
    wipe(box)
    done = box.ways("show", "way", "deploy", check=False)
    assert (done.returncode, done.stdout) == (1, "") and "run `ways pack sync`" in done.stderr
