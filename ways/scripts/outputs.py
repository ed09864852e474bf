"""Running the macros of the ways that are about to be shown."""

from dataclasses import dataclass

from ways.base import places
from ways.base.process import Result
from ways.base.trust import Refusal
from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.scripts import call_data, kept, preparing
from ways.scripts.job import Job, Runner
from ways.scripts.variables import Occasion
from ways.session.claims import Claim

MAX_OUTPUT = 6_000  # characters
CUT_NOTE = "Note: this way's macro output was cut short."


@dataclass(frozen=True)
class Output:
    text: str = ""
    status: str = ""  # ok, reused, cut, failed, timeout, missing, untrusted or held
    notice: str | None = None
    job: Job | None = None
    result: Result | None = None


def produce(claims: list[Claim], occasion: Occasion, config: Config, run: Runner) -> dict[str, Output]:
    """Each macro's output by way id. Those that have to run do so side by side."""
    outputs: dict[str, Output] = {}
    to_run: list[tuple[Way, Job]] = []
    session = occasion.event.session
    for claim in claims:
        way = claim.way
        if not way.macro or way.is_check:
            continue
        if not way.script:
            where = f"{places.pretty(way.path)}:{way.fields['macro'].line}"
            outputs[way.id] = Output(
                "", "missing", f"{where}: macro: has no script beside it; add one or remove the key"
            )
            continue
        earlier = kept.get(session, claim.kept)
        trigger = earlier.get("trigger") or call_data.of_match(occasion.event, claim.match)
        prepared = preparing.prepare(way, way.script, occasion, config, trigger)
        if isinstance(prepared, Refusal):
            outputs[way.id] = Output(prepared.note, prepared.state, prepared.notice)
            continue
        if earlier.get("digest") == way.digest:
            outputs[way.id] = Output(earlier["text"], "reused")
        else:
            to_run.append((way, prepared))
    results = run([job for _, job in to_run]) if to_run else []
    for (way, job), result in zip(to_run, results, strict=True):
        outputs[way.id] = Output(*_read(way, job, result), job, result)
    return outputs


def keep_for_later(waiting: list[Claim], produced: dict[str, Output], occasion: Occasion) -> dict[str, str]:
    """Where each waiting way's output is kept or, if its macro has not run yet, what triggered it."""
    session = occasion.event.session
    names = {}
    for claim in waiting:
        way, output = claim.way, produced.get(claim.way.id, Output())
        if output.result:
            names[way.id] = kept.put(session, {"text": output.text, "digest": way.digest})
        elif way.macro and not way.is_check and not claim.kept:
            names[way.id] = kept.put(session, {"trigger": call_data.of_match(occasion.event, claim.match)})
    return names


def _read(way: Way, job: Job, result: Result) -> tuple[str, str, str | None]:
    assert way.script
    if problem := preparing.failure(result, job):
        status = "timeout" if result.ended == "timeout" else "failed"
        return (
            f"Note: this way's macro {problem}.",
            status,
            preparing.notice(way.script, way, problem, result),
        )
    text = preparing.printed(result)
    if result.ended or len(text) > MAX_OUTPUT:
        notice = f"{places.pretty(way.script)} printed over {MAX_OUTPUT:,} characters; make it say less"
        return preparing.qualified(f"{text[:MAX_OUTPUT]}\n{CUT_NOTE}", job), "cut", notice
    return preparing.qualified(text, job), "ok", None
