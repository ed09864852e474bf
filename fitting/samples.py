"""The labelled prompts, each set with its catalog, and the part that no fitting may see."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from zlib import crc32

import yaml

from ways.authoring.labels import NONE, LabelledPrompt, read_table
from ways.base import places
from ways.base.layer import Layer
from ways.catalog.discovery import scan
from ways.catalog.parse import Source, parse
from ways.catalog.regex import Text
from ways.catalog.way import Way

DATA = Path(__file__).with_name("data")
CORPUS = "agent-ways-2026-06"
WHOLE = "whole"
REAL = "real turns"
EVERYDAY = "everyday"
UNSEEN_CORPUS = "knowledge-graph-system"


@dataclass(frozen=True)
class Suite:
    name: str
    ways: tuple[Way, ...]
    rows: tuple[LabelledPrompt, ...]


def is_held_out(way_id: str) -> bool:
    """One of the corpus's ways in sixteen, chosen by hash."""
    return way_id != NONE and crc32(way_id.encode()) % 16 == 0


def corpus_ways(corpora: Path, name: str) -> tuple[Way, ...]:
    found = scan(Layer("shipped", corpora / name / "ways")).ways
    if not found:
        raise SystemExit(f"no ways in {corpora / name / 'ways'}; see fitting/README.md")
    return tuple(way for _, way in sorted(found.items()) if not way.broken)


@cache
def bundled_ways() -> tuple[Way, ...]:
    found = scan(Layer("bundled", places.bundled() / "ways")).ways
    return tuple(way for _, way in sorted(found.items()))


def written(name: str) -> Suite:
    """A catalog of our own, which is one file with each way's prompts beside it."""
    ways, rows = [], []
    for way_id, fields in yaml.safe_load((DATA / f"{name}.yaml").read_text()).items():
        body, prompts, also_fine = fields.pop("body"), fields.pop("prompts"), fields.pop("also_fine", ())
        rows += [LabelledPrompt(prompt, way_id, tuple(also_fine)) for prompt in prompts]
        head = "".join(f"{key}: {value}\n" for key, value in fields.items())
        way = parse(
            f"---\n{head}---\n{body}\n", Source(way_id, Layer("project", Path("/")), Path(f"{way_id}.md"))
        )
        assert way and not way.broken, way_id
        ways.append(way)
    return Suite(name, tuple(ways), tuple(rows))


def for_fitting(corpora: Path) -> list[Suite]:
    ways = tuple(way for way in corpus_ways(corpora, CORPUS) if way.by_meaning and not is_held_out(way.id))
    rows = [row for row in read_table(DATA / "agent-ways.fit.tsv") if not is_held_out(row.expected)]
    idle = [row for row in rows if row.expected == NONE]
    engineering, everyday = written("engineering"), written(EVERYDAY)
    # A recipe needs no guidance only until someone writes a way about cooking, so that catalog
    # takes its `none` rows from elsewhere.
    unrelated = [LabelledPrompt(row.prompt) for row in engineering.rows[::2]]
    unrelated += [row for row in idle if len(row.prompt.split()) <= 2]
    return [
        Suite(CORPUS, ways, tuple(rows)),
        replace(engineering, rows=(*engineering.rows, *idle[::4])),
        replace(everyday, rows=(*everyday.rows, *unrelated)),
    ]


def small_talk() -> list[str]:
    return (DATA / "small-talk.txt").read_text().splitlines()


def hits_own(row: LabelledPrompt, ways: Sequence[Way]) -> bool:
    """Whether the pattern of a prompt's own way hits it."""
    own = (
        regex for way in ways if way.id == row.expected for regex in way.triggers.regexes.get("pattern", ())
    )
    return any(regex.span(Text.of(row.prompt)) for regex in own)


def paired(first: LabelledPrompt, second: LabelledPrompt) -> LabelledPrompt:
    """Two requests in one prompt, labelled for the second."""
    joint = random.Random(first.prompt).choice((", then ", " and ", ". After that, ", ". Also "))
    also_fine = (first.expected, *first.also_fine, *second.also_fine)
    return LabelledPrompt(first.prompt.rstrip(".?") + joint + second.prompt, second.expected, also_fine)


def buried(row: LabelledPrompt, talk: Sequence[str]) -> LabelledPrompt:
    """The same request among other sentences."""
    chance = random.Random(row.prompt)
    sentences = chance.sample(talk, chance.choice((1, 2, 2, 3)))
    ending = "" if row.prompt[-1] in ".?!" else "."
    sentences.insert(chance.randint(0, len(sentences)), row.prompt[0].upper() + row.prompt[1:] + ending)
    return replace(row, prompt=" ".join(sentences))
