"""One question to one answer, in the daemon or in the asking process alike."""

import json

from ways.errors import WaysError, log_unexpected
from ways.request import Request


def answer(request: Request) -> bytes:
    if request.operation == "hook":
        from ways import engine

        return engine.hook(request)
    from ways import queries

    try:
        return json.dumps({"result": queries.run(request)}).encode()
    except ConnectionError:
        raise
    except Exception as error:
        return json.dumps(
            {"error": str(error) if isinstance(error, WaysError) else log_unexpected(error)}
        ).encode()
