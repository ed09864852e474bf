"""What a script for a database would change, in each language that a table can name under `sends`."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple


class Harm(IntEnum):
    WRITES = 1
    DELETES = 2  # or overwrites some rows, or drops an object that holds none
    ERASES = 3  # all that a table, a column or a database holds


class Change(NamedTuple):
    statement: str  # without its strings, so that no value is ever quoted
    harm: Harm


_SHAPES = {
    "mongo": {
        r"\.(dropDatabase\(\)|drop\(\)|(deleteMany|remove)\( *(\{ *\})? *\))": Harm.ERASES,
        r"\.(delete|remove|update|replaceOne|findOneAnd|findAndModify|bulkWrite|drop)\w*\(": Harm.DELETES,
        r"\.(insert|create|rename)\w*\(": Harm.WRITES,
    },
    "redis": {
        r"(?im)^ *flush(all|db)\b": Harm.ERASES,
        r"(?im)^ *(unlink|[hx]?del)\b": Harm.DELETES,
    },
}


def changes(script: str, language: str) -> Iterator[Change]:
    if language in _SHAPES:
        for shape, harm in _SHAPES[language].items():
            yield from (Change(found[0].strip(), harm) for found in re.finditer(shape, script))
    else:
        from ways.checks import sql  # its libraries are slow to import

        yield from sql.changes(script, can_roll_back=language == "transactional sql")
