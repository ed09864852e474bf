"""A rewind takes back the ways that came after its point, and no others."""

import json
import time

import pytest

from tests.transcript import Conversation


@pytest.fixture(autouse=True)
def _ways(box):
    box.way("early", "pattern: early\ncommands: ^early")
    box.way("late", "pattern: late\ncommands: ^late")


class TestClaudeCode:
    @pytest.fixture
    def talk(self, box):
        """Two turns, of which the second has been rewound."""
        talk = Conversation(box)
        assert talk.prompt("early").ids == ["early"]
        talk.stop()
        point = talk.last
        self.between = time.time()
        assert talk.prompt("late").ids == ["late"]
        talk.stop()
        talk.rewind_to(point)
        return talk

    def test_a_later_match_brings_the_way_again(self, talk):
        talk.prompt("something else")
        assert talk.bash("early; late").ids == ["late"]
        assert talk.bash("early; late").ids == []

    def test_the_way_of_the_next_prompt_comes_with_its_first_call(self, talk):
        assert talk.prompt("early and late").ids == []
        assert talk.bash("ls").ids == ["late"]

    def test_after_a_typed_rewind_it_comes_with_the_prompt(self, box, talk):
        typed = [
            {"display": text, "timestamp": int(self.between * 1000), "sessionId": box.session}
            for text in ("late", "/rewind")
        ]
        box.write(box.claude / "history.jsonl", "".join(f"{json.dumps(row)}\n" for row in typed))
        assert talk.prompt("late").ids == ["late"]


class TestCodex:
    """It goes on in a new rollout, whose first row says how many rows of the old one it keeps."""

    @pytest.mark.parametrize(("kept", "again"), [(5, []), (3, ["late"]), (0, ["early", "late"])])
    def test_the_ways_of_dropped_rows_come_again(self, box, kept, again):
        rows = [("session_meta", {})]
        first = self.rollout(box, "first", rows)
        for word in ("early", "late"):
            said = box.prompt(word, transcript_path=first, turn_id=word).context
            message = {"type": "message", "role": "developer", "content": [{"text": said}]}
            rows += [("response_item", message), ("token_usage_record", {"usage": {"input_tokens": 9}})]
            self.rollout(box, "first", rows)
        assert box.bash("early; late", transcript_path=first).ids == []
        header = {"history_base": {"end_ordinal_exclusive": kept}} if kept else {}
        second = self.rollout(box, "second", [("session_meta", header)])
        assert sorted(box.prompt("early and late", transcript_path=second, turn_id="next").ids) == again

    def rollout(self, box, name, rows):
        lines = [
            json.dumps({"ordinal": ordinal, "type": kind, "payload": payload}) + "\n"
            for ordinal, (kind, payload) in enumerate(rows)
        ]
        return str(box.write(box.home / f"rollout-{name}.jsonl", "".join(lines)))
