import pytest

from ways.base import layer, places
from ways.base.project import current_project
from ways.catalog import discovery, layers
from ways.trust import gate


def scanned(disk):
    return discovery.scan(gate.project_layer(disk.project))


def catalog(disk):
    return layers.load(current_project())


@pytest.mark.parametrize("whose", ["mine", "another user's"])
def test_an_unreadable_folder_is_named_and_stops_no_other_way(disk, whose):
    disk.way(".claude/ways/good.md")
    closed = disk.way(".claude/ways/closed/way.md").parent
    if whose == "mine":
        closed.chmod(0)
    else:
        disk.give_away(closed)
    found = scanned(disk)
    assert list(found.ways) == ["good"]
    assert [(problem.path, problem.message) for problem in found.problems] == [(closed, "Permission denied")]


def test_an_unreadable_way_is_broken_and_says_why(disk):
    disk.give_away(disk.way(".claude/ways/a.md"))
    way = scanned(disk).ways["a"]
    assert (way.broken, way.problems[0].message) == (True, "Permission denied")


def test_suffixes_count_in_any_letter_case(disk):
    for name in ("a.MD", "b/WAY.Md", "b/b.CHECK.md"):
        disk.way(f".claude/ways/{name}")
    assert sorted(scanned(disk).ways) == ["a", "b", "b#check"]


def test_rank_decides_between_layers_in_whatever_order_they_were_read(disk):
    roots = [layer.shipped(), layer.personal(), gate.project_layer(disk.project)]
    for root in roots:
        disk.way(root.path / "a.md", root.name)
    known = catalog(disk)
    merged = layers.merge(known.project, known.config, tuple(map(discovery.scan, roots)))
    assert merged.live["a"].body == "project"
    assert [way.body for way in merged.shadowed["a"]] == ["personal", "shipped"]


def test_an_unreadable_layer_and_config_are_named_and_the_rest_still_loads(disk):
    disk.way(layer.personal().path / "a.md", "personal")
    disk.give_away(disk.way(".claude/ways/a.md", "project").parent)
    disk.give_away(places.personal_config())
    found = catalog(disk)
    assert found.live["a"].body == "personal"
    assert [problem.path.name for problem in found.problems] == ["config.yaml", "ways"]
