"""The bundled ways as a set."""

import json
import re
from pathlib import Path

from tests.bundled.workbench import ROOT, WAYS


def test_the_library_lints_clean(box):
    assert box.ways("author", "lint", "--strict", ROOT).stdout == f"{len(WAYS)} ways checked: clean.\n"


def test_ways_are_short():
    assert {id: len(way.body) for id, way in WAYS.items() if len(way.body) > 1500} == {}


def test_the_core_lists_the_bundled_ways_that_could_apply_and_the_table_all(box):
    box.use_bundled()
    box.way("mine/one", "pattern: x")
    box.git("init")
    box.write("infra/main.tf", "")
    box.git("add", "infra")
    core = box.ways("show", "core").stdout
    own, bundled = core.split("Bundled with `ways`")
    assert len(core) < 1500
    assert "mine/one" in own
    assert "itops/terraform" in bundled and "delivery/commits" in bundled
    assert [name for name in ("kubernetes", "aws", "docker", "excel") if name in core] == []
    table = box.ways("show", "table").stdout
    assert [id for id in WAYS if id.rpartition("/")[2] not in table] == []


def test_no_way_holds_without_a_finding():
    assert [id for id, way in WAYS.items() if way.delivery.hold or way.delivery.hold_each] == []


def test_each_way_that_matches_by_meaning_has_prompts_and_near_misses():
    lacking = [
        id
        for id, way in WAYS.items()
        if way.by_meaning
        and not (
            len(way.triggers.examples) >= 5
            and way.triggers.not_examples
            and way.path.with_suffix(".golden.jsonl").exists()
        )
    ]
    assert lacking == []


def test_with_the_model_the_ways_meet_most_of_their_own_prompts_and_of_new_ones(box, model_folder):
    box.use_bundled()
    box.config(f"model: {model_folder}\n")
    own = json.loads(box.ways("author", "test", "--bundled", "--json", check=False).stdout)
    assert (own["method"], own["prompts"] > 300) == ("model", True)
    assert own["recall"] >= 0.75
    figures = box.json("author", "test", Path(__file__).with_name("prompts.tsv"))
    assert figures["recall"] >= 0.50
    assert figures["strays"] <= 0.16
    assert figures["noisy"] <= 0.1


def test_a_subject_named_in_any_language_or_its_pasted_error_brings_the_way(box, model_folder):
    box.use_bundled()
    box.config(f"model: {model_folder}\n")
    figures = box.json("author", "test", Path(__file__).with_name("subjects.tsv"))
    assert (figures["recall"], figures["noisy"]) == (1, 0)


def test_the_manual_lists_every_way():
    manual = (ROOT.parents[1] / "docs/bundled-ways.md").read_text()
    assert set(re.findall(r"^\| `(\w+/[\w/-]+)`", manual, re.MULTILINE)) == set(WAYS)
