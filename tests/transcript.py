"""A conversation in a box: each hook event, and then the rows that the client would have written for it."""

import json
from uuid import uuid4


class Conversation:
    """Under Claude Code. It goes on from the transcript's last row, if there is one."""

    def __init__(self, box):
        self.box = box
        self.last = None
        if box.transcript.exists():
            self.last = json.loads(box.transcript.read_text().splitlines()[-1])["uuid"]

    def prompt(self, text):
        prompt_id = uuid4().hex
        answer = self.box.prompt(text, prompt_id=prompt_id)
        self._row("user", promptId=prompt_id, message={"content": text})
        self._attach(answer)
        return answer

    def bash(self, command):
        call = f"toolu_{uuid4().hex}"
        self._response({"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}})
        answer = self.box.bash(command, tool_use_id=call)
        self._attach(answer)
        result = {"type": "tool_result", "tool_use_id": call, "content": answer.refusal}
        self._row("user", message={"content": [result | {"is_error": bool(answer.refusal)}]})
        return answer

    def stop(self):
        self._response({"type": "text", "text": "Done."})
        answer = self.box.send("Stop", stop_hook_active=False)
        self._attach(answer)
        return answer

    def rewind_to(self, row):
        """`row` is what `last` was at the time."""
        self.last = row

    def _response(self, block):
        usage = {"input_tokens": 1000, "output_tokens": 7}
        self._row("assistant", message={"id": f"msg_{uuid4().hex}", "usage": usage, "content": [block]})

    def _attach(self, answer):
        if answer.context:
            self._row(
                "attachment", attachment={"type": "hook_additional_context", "content": [answer.context]}
            )

    def _row(self, kind, **fields):
        row = {"parentUuid": self.last, "type": kind, "uuid": uuid4().hex, **fields}
        self.last = row["uuid"]
        self.box.transcript.parent.mkdir(exist_ok=True)
        with self.box.transcript.open("a") as file:
            print(json.dumps(row), file=file)
