import pytest

from ways.base import tree

MACRO = "steps:\n  - {action: run_command, params: {command: echo one}}\n"


@pytest.fixture
def linked(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real/file").touch()
    (tmp_path / "real/up").symlink_to(tmp_path)
    (tmp_path / "alias").symlink_to("real")
    (tmp_path / "self").symlink_to("self")
    return tmp_path


def names(top, **options):
    return [folder.prefix + child.name for folder in tree.walk(top, 100, **options) for child in folder.files]


def test_a_folder_with_two_names_is_met_under_its_own(linked):
    assert names(linked) == ["self", "real/file"]


def test_every_name_is_met_on_request_and_loops_still_end(linked):
    assert names(linked, every_name=True) == ["self", "real/file", "alias/file"]


def test_a_walk_stops_at_its_limit(linked):
    with pytest.raises(tree.TooLarge, match="more than 3 files"):
        list(tree.walk(linked, 3))


def test_a_macro_with_a_capital_suffix_is_listed_and_pinned(box):
    box.write(".claude/macros/m.YAML", MACRO)
    assert "These can now run, with your permissions:\n  .claude/macros/m.YAML" in box.ways("trust").stdout
    box.write(".claude/macros/m.YAML", MACRO.replace("one", "two"))
    assert "(.claude/macros/m.YAML changed)" in box.ways("trust").stdout


def test_doctor_finds_a_held_macro_in_a_subfolder(box):
    box.write(".claude/macros/team/m.yaml", MACRO)
    box.ways("trust")
    box.write(".claude/macros/team/m.yaml", MACRO.replace("one", "two"))
    assert ".claude/macros/team/m.yaml is not trusted" in box.ways("doctor", check=False).stdout
