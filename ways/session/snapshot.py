"""A Record as it is stored. An event changes little of it, so only the changed fields are encoded again."""

import json
import marshal
from dataclasses import dataclass
from typing import Any

from ways.session.record import Record


@dataclass(frozen=True)
class _Field:
    member: str  # `"name": value` in JSON
    value: Any  # never handed out
    packed: bytes  # marshal makes a deep copy in half the time of JSON

    def equals(self, value: Any) -> bool:
        if value != self.value:
            return False
        return not isinstance(value, dict) or list(value) == list(self.value)


def _field(name: str, value: Any) -> _Field:
    text = json.dumps(value)
    stored = json.loads(text)
    return _Field(f'"{name}": {text}', stored, marshal.dumps(stored))


@dataclass(frozen=True)
class Snapshot:
    text: str
    fields: dict[str, _Field]  # empty if only the text is known

    def record(self) -> Record:
        """A copy to change. A key that another release has added is passed over."""
        if self.fields:
            return Record(**{name: marshal.loads(field.packed) for name, field in self.fields.items()})
        try:
            stored = json.loads(self.text)
            return Record(**{key: stored[key] for key in stored.keys() & Record.__annotations__})
        except (ValueError, AttributeError):
            return Record()

    def updated(self, record: Record) -> "Snapshot":
        fields = {}
        for name, value in vars(record).items():
            known = self.fields.get(name)
            fields[name] = known if known and known.equals(value) else _field(name, value)
        members = ", ".join([field.member for field in fields.values()])
        return Snapshot(f"{{{members}}}", fields)
