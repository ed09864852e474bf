import pytest

from tests.bundled.findings import data_of
from tests.bundled.workbench import HANG, TOKEN, line_with


@pytest.mark.parametrize(
    ("subjects", "verdict"),
    [
        (["feat(api): add paging", "fix!: drop v1", "Tidy"], "Conventional Commits"),
        (["PAY-12 Add paging", "[PAY-13] Drop v1", "PAY-14: tidy"], "ticket key"),
        (["net/http: add paging", "cmd: drop v1", "docs: tidy"], "`area: summary` (3 of the last 3"),
        (["[api] Add paging", "[cli] Drop v1"], "`[area] summary`"),
        (["✨ Add paging", ":bug: Drop v1", "🔥 Tidy"], "emoji first (3 of"),
        (["Add paging", "Drop v1"], "plain capitalised"),
        (["add paging", "drop v1"], "plain lower-case"),
        (["Add paging", "fix: drop v1", "PAY-1 tidy"], "mixed"),
    ],
)
def test_the_convention_comes_from_the_log(bench, subjects, verdict):
    for subject in subjects:
        bench.commit(subject)
    output = bench.macro("commits")
    assert verdict in line_with(output, "Convention")
    assert subjects[0] in line_with(output, "From the log")


def test_bots_do_not_set_the_convention_and_sign_offs_are_noticed(bench):
    bench.commit("Add paging\n\nLists grew long.\n\nSigned-off-by: me <me@example.com>")
    for _ in range(3):
        bench.commit("chore(deps): bump", by="updater[bot]")
    verdict = line_with(bench.macro("commits"), "Convention")
    assert "plain capitalised" in verdict
    assert verdict.endswith("most have a body; signed off (`git commit -s`)")


def test_commits_names_the_branch(bench):
    bench.commit()
    assert "`main`, the default branch" in bench.macro("commits")
    bench.git("switch", "-qc", "topic")
    assert line_with(bench.macro("commits"), "Branch") == "**Branch**: `topic`"
    bench.git("checkout", "-q", "--detach")
    assert "detached" in bench.macro("commits")


def test_secrets_are_found_by_name_and_by_content_whether_staged_or_not(bench):
    bench.commit(files={".gitignore": "ignored.key\n", "old.pem": "x"})
    bench.git("rm", "-q", "old.pem")
    bench.write({".env": "A=1", "my app/settings.py": f'KEY = "{TOKEN}"', ".env.example": "A=", "ok.py": "1"})
    bench.git("add", "-A")
    bench.write({"my app/settings.py": "", "id_rsa": "x", "new.js": TOKEN, "ignored.key": "x"})
    output = bench.macro("commits")
    assert line_with(output, "Warning: staged").endswith(": `.env`, `my app/settings.py`")
    assert line_with(output, "Warning: unstaged").endswith(": `id_rsa`, `new.js`")
    assert TOKEN not in output


def test_the_first_commit_is_checked_for_secrets_too(bench):
    bench.init()
    bench.write({"a.py": TOKEN})
    bench.git("add", "a.py")
    output = bench.macro("commits")
    assert "no commits yet" in output
    assert "`a.py`" in line_with(output, "Warning")


@pytest.mark.parametrize("command", ['cd "in ner" && git commit', "git -C 'in ner' commit -m x"])
def test_the_repository_is_the_one_that_the_command_names(bench, command):
    bench.commit()
    bench.git("init", "-q", "-b", "inner", "in ner")
    assert "`inner`" in line_with(bench.macro("commits", **data_of(bench, "commits", command)[0]), "Branch")


def github_with(bench, *logins):
    listing = "; ".join(f"echo {login}" for login in logins)
    bench.stand_in("gh", f'[ "$GH_TOKEN" ] || exit 4\ncase $2 in user) echo me ;; *) {listing} ;; esac')
    return bench.macro("github", GH_TOKEN="t")


def test_two_contributors_are_a_pair_and_three_a_team(bench):
    bench.commit(files={".github/PULL_REQUEST_TEMPLATE.md": "", "CODEOWNERS": ""})
    pair = github_with(bench, "me", "one")
    assert "Solo/pair" in pair
    assert "reviewers" not in pair
    team = github_with(bench, "one", "me", "two")
    assert "Team project (3 contributors, on GitHub)" in team
    assert line_with(team, "reviewers").endswith(": `one`, `two`")
    assert "`.github/PULL_REQUEST_TEMPLATE.md`" in line_with(team, "template")
    assert "`CODEOWNERS`" in team


@pytest.mark.parametrize("gh", [None, 'echo \'{"message": "Not Found"}\'; exit 1', HANG])
def test_without_github_the_log_gives_the_team_and_the_reviewers(bench, gh):
    for author, path in (("one", "api.py"), ("two", "ui.py"), ("two", "css.py"), ("ci[bot]", "api.py")):
        bench.commit(files={path: author}, by=author)
    bench.git("switch", "-qc", "topic")
    bench.commit(files={"api.py": "mine"})
    if gh:
        bench.stand_in("gh", gh)
    output = bench.macro("github")
    assert "Team project (3 contributors, by the git log" in output
    assert line_with(output, "these files").endswith(": `one`")
    assert line_with(output, "Most active").endswith(": `two`, `one`")


def test_one_person_with_several_addresses_is_solo(bench):
    bench.init()
    for address in ("home", "work", "laptop"):
        bench.git("commit", "--allow-empty", "-m", "Work", f"--author=me <{address}@example.com>")
    assert "Solo/pair project (contributors: 1" in bench.macro("github")


def test_a_pull_request_is_told_what_it_holds_and_lacks(bench):
    bench.commit()
    bench.push()
    assert "both the current branch and the base" in bench.macro("pull-request")
    bench.git("switch", "-qc", "lower")
    bench.commit("Lower")
    bench.git("switch", "-qc", "topic")
    assert "no upstream" in bench.macro("pull-request")
    bench.push("topic")
    bench.commit("Upper")
    bench.write({"forgotten.py": ""})
    output = bench.macro("pull-request")
    assert "**Commits since `main`**: `Upper`, `Lower`" in output
    assert "**Commits not pushed yet**: 1" in output
    assert "`forgotten.py`" in line_with(output, "Uncommitted")
    stacked = bench.macro("pull-request", WAYS_COMMAND_WORDS="gh pr create --base lower")
    assert "**Commits since `lower`**: `Upper`\n" in stacked


def test_branching_shows_the_starting_point_and_the_names_in_use(bench):
    bench.commit()
    bench.push()
    bench.git("branch", "dependabot/npm/x")
    bench.git("switch", "-qc", "fix/login")
    bench.commit()
    bench.push("fix/login")
    output = bench.macro("branching")
    assert "`fix/login`, 1 ahead of and 0 behind `origin/main`" in output
    assert line_with(output, "names").endswith(": `fix/login`")


@pytest.mark.parametrize(
    ("operation", "said"),
    [("merge", '"ours" is `topic`'), ("rebase", "Rebase in progress"), ("cherry-pick", "the picked commit")],
)
def test_conflicts_explain_ours_and_theirs(bench, operation, said):
    bench.commit(files={"a b.txt": "base"})
    bench.git("branch", "topic")
    bench.commit(files={"a b.txt": "main"})
    bench.git("switch", "-q", "topic")
    bench.commit(files={"a b.txt": "topic"})
    assert "No merge or rebase has stopped" in bench.macro("conflicts")
    bench.git(operation, "main", check=False)
    output = bench.macro("conflicts")
    assert said in output
    assert "**Unmerged**: `a b.txt`\n" in output


def test_a_stopped_git_am_is_not_called_a_rebase(bench):
    bench.commit(files={"a.txt": "base\n"})
    bench.commit(files={"a.txt": "patch\n"})
    patch = bench.git("format-patch", "-1", "-o", str(bench.outside))
    bench.commit(files={"a.txt": "other\n"})
    bench.git("am", "-3", patch, check=False)
    assert bench.macro("conflicts").startswith("**`git am` in progress**")


def test_a_release_starts_from_the_last_tag(bench):
    bench.commit(
        files={
            "package.json": '{"name": "x", "version": "1.2.0"}',
            "Cargo.toml": '[package]\nversion = "0.3.1"\n',
            "CHANGELOG.md": "",
            ".changeset/config.json": "",
            ".github/workflows/ship.yml": "on:\n  push:\n    tags: ['v*']\n",
            ".github/workflows/test.yml": "on: push\n",
        }
    )
    assert "no version tag" in bench.macro("release")
    bench.git("tag", "v1.2.0")
    bench.commit("feat!: drop the old flag")
    bench.commit("fix: typo")
    output = bench.macro("release")
    assert "`v1.2.0`; commits since: 2" in output
    assert line_with(output, "breaking").endswith(": `feat!: drop the old flag`")
    assert "`package.json 1.2.0`, `Cargo.toml 0.3.1`" in output
    assert "`CHANGELOG.md`" in output
    assert "`.changeset`" in output
    assert line_with(output, "Workflows").endswith(": `.github/workflows/ship.yml`")


def test_publishing_compares_the_tag_the_version_and_the_tree(bench):
    bench.commit(files={"pyproject.toml": '[project]\nversion = "2.0.0"\n'})
    bench.git("tag", "v2.0.0")
    assert (
        bench.macro("publish") == "**Declared version**: `pyproject.toml 2.0.0`\n**Tags on HEAD**: `v2.0.0`\n"
    )
    bench.git("switch", "-qc", "topic")
    bench.commit()
    bench.write({"stray.py": ""})
    output = bench.macro("publish")
    assert "**Tags on HEAD**: none" in output
    assert "not on the default branch" in output
    assert "`stray.py`" in line_with(output, "Warning")


@pytest.mark.parametrize(
    ("marker", "tool", "merged", "new"),
    [
        ("manage.py", "Django", "shop/migrations/0001_initial.py", "shop/migrations/0002_due.py"),
        ("alembic.ini", "Alembic", "alembic/versions/a1b2_initial.py", "alembic/versions/c3d4_due.py"),
        ("bin/rails", "Rails", "db/migrate/20240101_initial.rb", "db/migrate/20240202_due.rb"),
        ("flyway.conf", "flyway.conf", "db/migration/V9__initial.sql", "db/migration/V10__due.sql"),
        (
            "prisma/schema.prisma",
            "Prisma",
            "prisma/migrations/01_a/up.sql",
            "prisma/migrations/02_due/up.sql",
        ),
    ],
)
def test_only_unmerged_migrations_are_called_editable(bench, marker, tool, merged, new):
    bench.commit(files={marker: "", merged: "", "shop/migrations/__init__.py": ""})
    bench.push()
    assert "none may be edited" in bench.macro("migrations")
    bench.write({new: ""})
    output = bench.macro("migrations")
    assert tool in output
    name = new.removesuffix("/up.sql")
    assert (f"in each folder**: `{name}`\n" in output) == (tool != "Alembic")  # whose names have no order
    assert line_with(output, "editable").endswith(f": `{name}`")


@pytest.mark.parametrize(
    ("names", "latest"),
    [
        (["V1_9__a.sql", "V1_10__b.sql"], ["V1_10__b.sql"]),
        (["123456789012_a.py", "ab12cd34ef56_b.py"], []),
    ],
)
def test_the_latest_migration_is_told_by_every_part_of_its_number(bench, names, latest):
    bench.commit(files={f"migrations/{name}": "" for name in names})
    output = bench.macro("migrations")
    assert [name for name in names if name in output] == latest


def test_merged_migrations_stay_merged_after_the_default_branch_is_renamed(bench):
    bench.commit(files={"migrations/1_a.sql": ""})
    bench.push()
    bench.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/master")
    assert "none may be edited" in bench.macro("migrations")


def test_a_branch_pushed_without_an_upstream_counts_as_pushed(bench):
    bench.commit()
    bench.push()
    bench.git("switch", "-qc", "topic")
    bench.commit("More")
    bench.git("push", "origin", "topic")
    assert "pushed" not in bench.macro("pull-request")


def test_a_shallow_clone_is_not_called_a_solo_project(bench):
    bench.commit(by="other")
    bench.commit()
    bench.write({".git/shallow": bench.git("rev-parse", "HEAD") + "\n"})
    assert "solo or team is unknown" in bench.macro("github")


def test_a_dependencys_version_is_not_the_projects(bench):
    manifest = '[package]\nversion.workspace = true\n\n[dependencies.serde]\nversion = "1.0.5"\n'
    bench.write({"Cargo.toml": manifest})
    assert "1.0.5" not in bench.macro("release")


def test_a_stash_that_conflicts_has_nothing_to_continue(bench):
    bench.commit(files={"a.txt": "base"})
    bench.write({"a.txt": "stashed"})
    bench.git("stash")
    bench.commit(files={"a.txt": "committed"})
    bench.git("stash", "pop", check=False)
    assert "nothing to `--continue`" in bench.macro("conflicts")


def test_ci_reports_pinning_and_privileged_triggers(bench):
    assert "No CI configuration" in bench.macro("ci")
    pinned = f"      - uses: actions/checkout@{'a' * 40} # v4\n"
    bench.write(
        {
            ".github/workflows/test.yml": f"# not pull_request_target\n{pinned * 2}",
            ".github/workflows/label.yaml": "on: pull_request_target\n      - uses: actions/labeler@v5\n",
        }
    )
    output = bench.macro("ci")
    assert "by hash (2 of 3 by hash)" in output
    assert line_with(output, "forks").endswith(": `.github/workflows/label.yaml`")
