"""Trust, packs and versions through branch switches and pulls."""

import pytest


@pytest.fixture
def team(box):
    box.way("x", "pattern: go\nmacro: append", layer="project")
    return box


def write(box, word, helper):
    box.write(".claude/ways/x/macro.sh", f'echo RAN {word}; . "$(dirname "$0")/lib.sh"\n')
    box.write(".claude/ways/x/lib.sh", f"echo {helper}\n")


def runs(box):
    return "RAN" in box.ways("show", "way", "x").stdout


def test_each_trusted_version_runs_but_no_mix_of_two_and_none_after_untrust(team):
    for version in ("one", "two"):
        write(team, version, version)
        team.ways("trust")
    write(team, "one", "one")
    assert runs(team)
    write(team, "one", "two")
    assert not runs(team)
    write(team, "two", "two")
    team.ways("untrust")
    team.ways("trust")
    write(team, "one", "one")
    assert not runs(team)


def test_a_new_test_case_needs_no_trust(team):
    write(team, "one", "one")
    team.ways("trust")
    team.write(".claude/ways/x/x.golden.jsonl", '{"prompt": "go"}\n')
    assert runs(team)


def test_trust_shows_what_is_new_as_text_and_within_bounds(team):
    write(team, "one", "one")
    assert "Changed since" not in team.ways("trust").stdout
    write(team, "one", "\x1b[2Jtwo" + "\necho more" * 500)
    team.way("x", "pattern: went\nmacro: append", "New prose.", layer="project")
    team.write(".claude/ways/x/key", "").unlink()
    (team.project / ".claude/ways/x/key").symlink_to(team.write(team.home / "key", "SECRET"))
    said = team.ways("trust").stdout
    assert "-echo one" in said and "+echo \\x1b[2Jtwo" in said and "+pattern: went" in said
    assert "more lines" in said and said.count("\n") < 100
    assert "New prose" not in said and "SECRET" not in said


def test_a_bumped_pack_serves_its_last_commit_and_says_so_once(box):
    source = box.root / "pack"
    box.write(source / "ways/x/x.md", "---\npattern: go\n---\nFirst text.\n")
    box.git("init", cwd=source)
    box.git("add", "-A", cwd=source)
    box.git("commit", "-m", "First", cwd=source)
    box.write(box.home / ".gitconfig", "[init]\ndefaultObjectFormat = sha256\n")
    box.ways("pack", "add", source)
    first = box.git("rev-parse", "HEAD", cwd=source).strip()
    box.write(source / "ways/x/x.md", "---\npattern: go\n---\nSecond text.\n")
    box.git("commit", "-am", "Second", cwd=source)
    record = box.project / ".claude/ways.yaml"
    record.write_text(record.read_text().replace(first, box.git("rev-parse", "HEAD", cwd=source).strip()))
    answers = [box.start(), box.prompt("go"), box.prompt("go on")]
    assert "First text." in answers[1].context
    assert sum(f"{first[:7]} serves for now" in answer.notice for answer in answers) == 1
    box.ways("pack", "sync")
    assert "Second text." in box.ways("show", "way", "x").stdout


def test_an_older_release_says_how_to_upgrade_and_not_to_remove_keys(box):
    box.write(".claude/ways.yaml", "min_version: 0.1\n")
    assert not box.start().notice
    box.write(".claude/ways.yaml", "min_version: 99.10.0\nlater_key: true\n")
    said = box.ways("author", "lint", check=False).stdout
    assert "needs ways 99.10.0" in said and "upgrade ways" in said and "remove it" not in said
    assert "needs ways 99.10.0" in box.start().notice
    [found] = [one for one in box.json("doctor", check=False)["findings"] if "99.10.0" in one["message"]]
    assert "scripts/install" in found["fix"]


def test_gits_own_files_among_the_ways_cost_no_trust(box):
    box.way("x", "pattern: zork\nmacro: append", layer="project", macro="echo RAN")
    box.ways("trust")
    box.write(".claude/ways/.gitattributes", "*.sh text eol=lf\n")
    assert box.prompt("zork").context.endswith("RAN")
