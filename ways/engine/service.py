"""One question to one answer, in the daemon or in the asking process alike."""

import json

from ways.base.errors import WaysError, log_unexpected
from ways.engine.request import Request


def answer(request: Request) -> bytes:
    if request.operation == "hook":
        from ways.engine import pipeline

        return pipeline.hook(request)
    from ways.engine import queries

    try:
        return json.dumps({"result": queries.run(request)}).encode()
    except ConnectionError:
        raise
    except Exception as error:
        return json.dumps(
            {"error": str(error) if isinstance(error, WaysError) else log_unexpected(error)}
        ).encode()
