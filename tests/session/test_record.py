import json

import pytest

from ways.catalog.trigger import Trigger
from ways.session.ledger import Entry, Hold, HoldState, Ledger, Receipt, Showing, State
from ways.session.record import Record, decoded, encoded

SENT = Entry(
    State.SENT, Trigger.COMMANDS, showing=Showing("digest", 1, 2, 3), receipt=Receipt("x"), stakes=("a",)
)
RECORD = Record(
    Ledger(
        {"x": SENT, "y": Entry(State.WAITING, Trigger.PATTERN)},
        holds=(Hold(HoldState.OPEN, "digest", "call", ("x",), 1, 2.5, "hook"),),
        followed=(("x", "digest"),),
        excuses={"tests": False},
        left_out=(("a", "b"),),
    ),
    told=("notice",),
    is_relayed=False,
)


def test_a_record_comes_back_whole_whatever_a_later_release_has_added():
    stored = json.loads(encoded(RECORD))
    for part in (stored, stored["ledger"], stored["ledger"]["entries"]["x"], stored["ledger"]["holds"][0]):
        part["later"] = [1]
    assert repr(decoded(json.dumps(stored))) == repr(RECORD)


@pytest.mark.parametrize("text", ["", "[]", '{"ledger": {"entries": {"x": {}}}}', '{"ledger": {"holds": 1}}'])
def test_a_damaged_record_is_a_new_one(text):
    assert decoded(text) == Record()
