"""The one error that is the user's to fix, and the log for all others."""


class WaysError(Exception):
    """An expected failure. Its message says what happened, where, and what to do."""


def message_for(error: BaseException) -> str:
    """What the person is told of any failure. Every boundary at which errors stop calls this."""
    return str(error) if isinstance(error, WaysError | OSError) else log_unexpected(error)


def log_unexpected(error: BaseException) -> str:
    """Keep the traceback for `ways doctor` and return one line for the person."""
    import contextlib
    import os
    import time
    import traceback

    from ways.base import places

    log = places.error_log()
    kind = type(error).__name__
    summary = f"{kind}: {str(error)[:200]}"  # it may quote the user's text, so it is told and not kept
    with contextlib.suppress(OSError):
        log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > 200_000:
            log.replace(log.with_suffix(".old"))
        with open(log, "a", errors="replace", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.write(f"@{int(time.time())} {kind}\n{''.join(traceback.format_tb(error.__traceback__))}")
    return f"internal error ({summary}); the traceback is in {places.pretty(log)}"
