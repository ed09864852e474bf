"""Plain cosines, for putting ways that have already matched in order."""

import time
from pathlib import Path
from weakref import WeakKeyDictionary

from ways.base.errors import WaysError
from ways.catalog.way import Way
from ways.matching.meaning import model
from ways.matching.meaning.arrays import Floats, np, unit
from ways.matching.meaning.vectors import embedder_for

PATIENCE = 0.5  # seconds for which one event embeds ways that it meets for the first time
_PIECES = 32
_known: WeakKeyDictionary[Way, Floats] = WeakKeyDictionary()


def cosines(subject: str, texts: dict[Way, str], model_folder: Path | None) -> dict[Way, float]:
    """Empty with no model. Ways are embedded in the order given, and those left over get no cosine yet."""
    files = model.look(model_folder)
    if not isinstance(files, model.ModelFiles):
        return {}
    try:
        embedder = embedder_for(files)
    except WaysError:  # the next prompt reports it
        return {}
    deadline = time.monotonic() + PATIENCE
    for way, text in texts.items():
        if way not in _known and time.monotonic() < deadline:
            _known[way] = unit(embedder.rows(text)[0].astype(np.float32))
    pieces = embedder.encoder.pieces(subject[: _PIECES * 20])[:_PIECES]
    vector = unit(embedder.encoder.states(pieces).mean(axis=0))
    return {way: float(_known[way] @ vector) for way in texts if way in _known}
