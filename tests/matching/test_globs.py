import pytest

from tests.matching.test_triggers import fires


def test_a_glob_may_start_at_home_or_at_the_root(box):
    note = box.home / "notes/a/b.md"
    for project in (box.project, box.home / "notes", box.home):
        for glob in ("~/notes/**", f"{box.home}/notes/**"):
            assert fires(f"globs: {glob}", project=project, file=str(note))
            assert not fires(f"globs: {glob}", project=project, file=str(box.project / "notes/b.md"))
        assert not fires("globs: ~/notes/**, !~/notes/a/**", project=project, file=str(note))


def test_a_leading_slash_prefers_the_projects_own_folder(box):
    top = box.project.parts[1]
    box.write(f"{top}/a.py", "")
    assert fires(f"globs: /{top}/**", project=box.project, file=str(box.project / top / "a.py"))
    assert not fires(f"globs: /{top}/**", project=box.project, file=str(box.project / "b.py"))


def test_a_personal_glob_fires_in_an_added_folder(box):
    box.way("mine", "globs: src/**/*.vue, !src/made/**")
    box.way("theirs", "globs: src/**/*.vue", layer="project")
    (box.root / "src/checkout/.git").mkdir(parents=True)
    assert box.read(str(box.root / "src/checkout/a.vue")).ids == []
    assert box.read(str(box.root / "added/src/made/a.vue")).ids == []
    assert box.read(str(box.root / "added/src/ui/a.vue")).ids == ["mine"]


@pytest.mark.parametrize("name", ["[id]", "[...slug]", "[[...slug]]", "[user-id]"])
def test_a_route_folder_is_matched_by_its_name(name):
    assert fires(f"globs: app/**/{name}/**", file=f"/project/app/shop/{name}/page.tsx")
    assert not fires(f"globs: app/**/{name}/**", file="/project/app/shop/other/page.tsx")


def test_a_class_of_letters_is_still_one():
    assert fires("globs: *.[ch]", file="/project/a.h")
