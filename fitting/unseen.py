"""Measure on ways that the fit has never seen: python -m fitting.unseen CORPORA

The whole fit is run four times, each without a quarter of the corpus's ways and their prompts. Each
measuring prompt is then tried against the full catalog, by the fit that lacked its way.
"""

import argparse
from collections import defaultdict
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from fitting import fit, network, samples
from fitting.samples import CORPUS, DATA, Suite
from ways.authoring import routing
from ways.authoring.routing import NONE, Outcome, Row, read_table

SETS = ("dev", "held-out", "second-held-out")


def fold_of(text: str) -> int:
    return crc32(text.encode()) // 64 % fit.FOLDS


def _fold_of_row(row: Row) -> int:
    return fold_of(row.prompt if row.expected == NONE else row.expected)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"the folder that holds {CORPUS}")
    corpora = parser.parse_args().corpora
    corpus, *others = samples.for_fitting(corpora)
    catalog = tuple(way for way in samples.corpus_ways(corpora, CORPUS) if way.by_meaning)
    embedder = fit.load_embedder()
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    for fold in range(fit.FOLDS):
        ways = tuple(way for way in corpus.ways if fold_of(way.id) != fold)
        rows = tuple(row for row in corpus.rows if row.expected == NONE or fold_of(row.expected) != fold)
        with redirect_stdout(None):
            learned = fit.fit([replace(corpus, ways=ways, rows=rows), *others], embedder)
        for name in SETS:
            tried = tuple(
                row for row in read_table(DATA / f"agent-ways.{name}.tsv") if _fold_of_row(row) == fold
            )
            for trial, _ in fit.trials(name, Suite(name, catalog, tried), learned, embedder):
                outcomes[name].append(network.outcome(trial, learned.networks["model"]))
    outcomes["all"] = [outcome for name in SETS for outcome in outcomes[name]]
    print(f"{'':18}prompts  recall  strays  noisy")
    for name, found in outcomes.items():
        print(
            f"{name:18}{len(found):7}",
            *(f"{n:6.3f}" for n in vars(routing.figures(found)).values()),
            sep="  ",
        )


if __name__ == "__main__":
    main()
