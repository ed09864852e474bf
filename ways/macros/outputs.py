"""Running the macros of the ways that are about to be shown."""

from dataclasses import dataclass

from ways import places
from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.macros import kept, scripts, variables
from ways.macros.job import Job, Runner
from ways.macros.process import Result
from ways.macros.scripts import Prepared
from ways.macros.trust import Refusal
from ways.macros.variables import Occasion
from ways.session.claims import Claim

MAX_OUTPUT = 6_000  # characters
CUT_NOTE = "Note: this way's macro output was cut short."


@dataclass(frozen=True)
class Output:
    text: str = ""
    status: str = ""  # ok, reused, cut, failed, timeout, missing, untrusted or held
    notice: str | None = None
    kept: str = ""
    job: Job | None = None
    result: Result | None = None


def produce(
    claims: list[Claim], occasion: Occasion, config: Config, run: Runner, keep: bool = True
) -> dict[str, Output]:
    """Each macro's output by way id. Those that have to run do so side by side."""
    outputs: dict[str, Output] = {}
    to_run: list[tuple[Way, Job, str]] = []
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
        trigger = earlier.get("trigger", variables.of_trigger(occasion.event))
        prepared = scripts.prepare(way, way.script, occasion, config, trigger)
        if isinstance(prepared, Refusal):
            outputs[way.id] = Output(prepared.note, prepared.state, prepared.notice)
            continue
        name = _name(way, prepared)
        if earlier.get("digest") == way.digest:
            outputs[way.id] = Output(earlier["text"], "reused", kept=claim.kept)
        # A postcheck leaves new state for its macro each time, so that output is never shared.
        elif claim.first and not way.postcheck and (shared := kept.get(session, name)).get("status") == "ok":
            outputs[way.id] = Output(shared["text"], "reused", kept=name)
        else:
            to_run.append((way, prepared.job, name))
    for (way, job, name), result in zip(
        to_run, run([job for _, job, _ in to_run]) if to_run else [], strict=True
    ):
        text, status, notice = _read(way, job, result)
        if keep:
            kept.put(session, name, {"text": text, "status": status, "digest": way.digest})
        outputs[way.id] = Output(text, status, notice, name, job, result)
    return outputs


def keep_for_later(waiting: list[Claim], produced: dict[str, Output], occasion: Occasion) -> dict[str, str]:
    """Where each waiting way's output is kept or, if its macro has not run yet, what triggered it."""
    names = {claim.way.id: produced.get(claim.way.id, Output()).kept or claim.kept for claim in waiting}
    if unrun := [claim.way.id for claim in waiting if claim.way.macro and not names[claim.way.id]]:
        trigger = variables.of_trigger(occasion.event)
        names |= dict.fromkeys(
            unrun, kept.put(occasion.event.session, kept.name_for(trigger), {"trigger": trigger})
        )
    return names


def _name(way: Way, prepared: Prepared) -> str:
    """Two runs have the same inputs if they agree on every variable that the script reads."""
    read = {name: value for name, value in prepared.job.given.items() if name in prepared.source}
    return kept.name_for(
        str(way.path), way.digest, prepared.source, prepared.job.cwd, read, str(places.state())
    )


def _read(way: Way, job: Job, result: Result) -> tuple[str, str, str | None]:
    assert way.script
    if problem := scripts.failure(result, job):
        status = "timeout" if result.ended == "timeout" else "failed"
        return f"Note: this way's macro {problem}.", status, scripts.notice(way.script, way, problem, result)
    text = result.stdout.replace("\r\n", "\n").replace("\0", "").strip("\n").rstrip()
    if result.ended or len(text) > MAX_OUTPUT:
        notice = f"{places.pretty(way.script)} printed over {MAX_OUTPUT:,} characters; make it say less"
        return f"{text[:MAX_OUTPUT]}\n{CUT_NOTE}", "cut", notice
    return text, "ok", None
