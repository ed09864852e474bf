"""Measure the fitted weights through the real pipeline: python -m fitting.measure CORPORA"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fitting import real, samples
from fitting.samples import CORPUS, DATA, UNSEEN_CORPUS
from ways.authoring import routing
from ways.authoring.labels import NONE, LabelledPrompt, read_table
from ways.authoring.routing import RoutedPrompt
from ways.base.layer import Layer
from ways.base.project import project_around
from ways.catalog.config import Config
from ways.catalog.layers import Catalog
from ways.catalog.way import Triggers, Way
from ways.matching.meaning import model

Run = tuple[Sequence[Way], Sequence[LabelledPrompt]]


def sets(corpora: Path) -> Iterator[tuple[str, list[Run]]]:
    ways = samples.corpus_ways(corpora, CORPUS)
    held = read_table(DATA / "agent-ways.held-out.tsv")
    every = [row for path in sorted(DATA.glob("agent-ways.*.tsv")) for row in read_table(path)]
    fitted = set(read_table(DATA / "agent-ways.fit.tsv"))
    unfitted = [row for row in every if row not in fitted]
    bundled = samples.bundled_ways()
    yield "development prompts", [(ways, read_table(DATA / "agent-ways.dev.tsv"))]
    yield "held-out prompts", [(ways, held)]
    yield "second held-out set", [(ways, read_table(DATA / "agent-ways.second-held-out.tsv"))]
    spoken = [row for row in unfitted if samples.hits_own(row, ways)]
    yield "on-topic pattern hits", [(ways, spoken)]
    yield "held-out ways", [(ways, [row for row in every if samples.is_held_out(row.expected)])]
    unseen = samples.corpus_ways(corpora, UNSEEN_CORPUS)
    yield "held-out corpus", [(unseen, read_table(DATA / "knowledge-graph.held-out.tsv"))]
    yield "over the bundled ways", [([*bundled, *ways], held)]
    for size in (3, 30):
        yield f"catalogs of {size}", list(_smaller(ways, held, size))
    yield "catalog of 1,000", [(_larger(ways), held)]


def _smaller(ways: Sequence[Way], rows: Sequence[LabelledPrompt], size: int) -> Iterator[Run]:
    """The corpus dealt into small catalogs, each with its own prompts and all the `none` ones."""
    dealt = random.Random(0).sample(ways, len(ways))
    for start in range(0, len(dealt), size):
        chosen = dealt[start : start + size]
        ids = {NONE, *(way.id for way in chosen)}
        yield chosen, [row for row in rows if row.expected in ids]


def _larger(ways: Sequence[Way]) -> list[Way]:
    """The corpus among made-up ways, each about three trades or things that no prompt mentions."""
    chance = random.Random(0)
    subjects = (DATA / "padding.txt").read_text().splitlines()
    padding = []
    for number in range(1000 - len(ways)):
        chosen = chance.sample(subjects, 3)
        about = f"rules for {chosen[0]}, {chosen[1]} and {chosen[2]}"
        way = Way(
            f"padding/{number}",
            Layer("shipped", DATA),
            Path(),
            triggers=Triggers(
                description=about,
                vocabulary=" ".join(chosen),
            ),
        )
        padding.append(way)
    return [*ways, *padding]


def routed(ways: Sequence[Way], rows: Sequence[LabelledPrompt], config: Config) -> list[RoutedPrompt]:
    live = {way.id: way for way in ways}
    catalog = Catalog(project_around(DATA, DATA), config, live, live, {}, (), (), own_config=config)
    return routing.run_table(rows, catalog).outcomes


def print_real_turns(clones: Path, config: Config) -> None:
    """The weights were fitted on these turns, so this flatters them."""
    turns = real.load(clones)
    outcomes = routed(samples.bundled_ways(), [turn.row for turn in turns], config)
    for fold in range(real.FOLDS):
        own = [outcome for outcome, turn in zip(outcomes, turns, strict=True) if turn.fold == fold]
        print(f"fold {fold}, {len(own)} turns: {real.quality(own)}")
    print(f"all {len(outcomes)} turns: {real.quality(outcomes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"the folder that holds {CORPUS} and {UNSEEN_CORPUS}")
    parser.add_argument("--method", choices=("model", "lexical", "pattern"), default="model")
    parser.add_argument("--sensitivity", choices=("low", "normal", "high"), default="normal")
    parser.add_argument("--clones", type=Path, help="measure the real turns in these repositories too")
    args = parser.parse_args()
    folder = model.fetch() if args.method == "model" else DATA  # which holds no model
    config = replace(Config(), model=folder, sensitivity=args.sensitivity, semantic=args.method != "pattern")
    print(f"{'':24}prompts  recall  strays  noisy")
    for name, runs in sets(args.corpora):
        outcomes = [outcome for ways, rows in runs for outcome in routed(ways, rows, config)]
        shown = ("     -" if n is None else f"{n:6.3f}" for n in vars(routing.figures(outcomes)).values())
        print(f"{name:24}{len(outcomes):7}", *shown, sep="  ")
    if args.clones:
        print_real_turns(args.clones, config)


if __name__ == "__main__":
    main()
