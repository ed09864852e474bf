"""The signals are the ones that the weights were fitted to.

After a refit, `python -m tests.matching.meaning.test_signals` records them anew.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from fitting import saving
from tests.matching.meaning.test_index import COMMITS, LOOMS, SPEED, way
from ways.catalog.trigger import Trigger
from ways.matching import request
from ways.matching.match import Match
from ways.matching.meaning import gist, model, signals, verdict, weights
from ways.matching.meaning.case import Case
from ways.matching.meaning.profile import Postings
from ways.matching.meaning.vectors import WayKeys, embedder_for

RECORDED = Path(__file__).with_name("signals.json")
BODY = "Read the query plan before adding an index, and measure the latency again afterwards."
QUERIES = way("speed/sql", "slow database queries", "sql index", "examples: [this query is slow]", BODY)
BRANCHES = way("branches", "naming git branches", "git branch checkout slow rebase", body=BODY)
WAYS = (COMMITS, SPEED, QUERIES, BRANCHES, LOOMS)
PROMPTS = (
    "Hello there. Profile the slow sql query, then commit it to a git branch.",
    "the committee wants a warp for the loom",
    "Thanks, that was lovely! Optimize the latency of this slow database index.",
    "Fix the typo in the heading. Rebase the git branch.",
    "Rename this variable. Squash commits. Weave the yarn on a loom.",
)


def signals_for(prompt, model_folder):
    learned = weights.load()
    postings = Postings(WAYS)
    hits = [Match(COMMITS, Trigger.PATTERN)] if "commit" in prompt else []
    case = Case(request.read(prompt).prose, hits, postings, learned.lexicon)
    embedder = embedder_for(model.locate(model_folder))
    for profile in postings.profiles:
        embedder.embed_body(profile)
    keys = WayKeys(postings.profiles, embedder)
    by_model = signals.by_model(case, gist.embed(case.sentences, embedder.encoder), keys, learned)
    return case, {"model": by_model, "lexical": signals.by_words(case, keys.ready)}


def values_by_column(model_folder):
    values = {}
    for prompt in PROMPTS:
        for method, found in signals_for(prompt, model_folder)[1].items():
            for name, column in zip(found.columns, found.rows().T, strict=True):
                by_way = sorted(zip(found.positions, column.tolist(), strict=True))
                values.setdefault(f"{method} {name}", []).extend(round(value, 3) for _, value in by_way)
    return values


@pytest.mark.parametrize("method", weights.METHODS)
def test_the_weights_name_the_columns_in_order(model_folder, method):
    network = weights.load().networks[method]
    assert tuple(signals_for(PROMPTS[0], model_folder)[1][method].columns) == network.columns
    assert len(network.columns) == len(network.hidden) - 1


def test_columns_in_another_order_are_refused(model_folder):
    case, found = signals_for(PROMPTS[0], model_folder)
    first, second, *rest = found["model"].columns.items()
    swapped = replace(found["model"], columns=dict([second, first, *rest]))
    with pytest.raises(ValueError, match="fitted to other signals"):
        verdict.score(case, swapped, weights.load().networks["model"], "normal")


def test_each_column_holds_what_its_name_held_at_the_fit(model_folder):
    """The quantised model's output differs a little with the processor."""
    recorded = json.loads(RECORDED.read_text())
    for name, values in values_by_column(model_folder).items():
        assert values == pytest.approx(recorded[name], abs=0.04), name


def test_saved_weights_keep_their_column_names(tmp_path):
    learned = weights.load()
    saving.save(learned, tmp_path / "weights.npz")
    for method, network in weights.load(tmp_path / "weights.npz").networks.items():
        assert network.columns == learned.networks[method].columns
        assert (network.hidden == learned.networks[method].hidden).all()


if __name__ == "__main__":
    lines = [
        f"{json.dumps(name)}: {json.dumps(row)}" for name, row in values_by_column(model.fetch()).items()
    ]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
