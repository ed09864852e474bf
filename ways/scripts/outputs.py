"""Running the macros of the ways that are about to be shown."""

from dataclasses import dataclass, replace

from ways.base import places
from ways.base.process import Result
from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.scripts import call_data, preparing
from ways.scripts.job import Job, Runner
from ways.scripts.variables import ScriptCaller
from ways.session.claims import Claim
from ways.session.ledger import Kept
from ways.trust.gate import Refusal

MAX_OUTPUT = 6_000  # characters
CUT_NOTE = "Note: this way's macro output was cut short."


@dataclass(frozen=True)
class Output:
    text: str = ""
    status: str = ""  # ok, reused, cut, failed, timeout, missing, untrusted or changed
    notice: str | None = None
    job: Job | None = None
    result: Result | None = None


def produce(claims: list[Claim], caller: ScriptCaller, config: Config, run: Runner) -> dict[str, Output]:
    """Each macro's output by way id. Those that have to run do so side by side."""
    outputs: dict[str, Output] = {}
    to_run: list[tuple[Way, Job]] = []
    for claim in claims:
        way = claim.way
        if not way.scripts.macro:
            continue
        if not way.scripts.macro_file:
            where = f"{places.pretty(way.path)}:{way.fields['macro'].line}"
            notice = f"{where}: macro: has no script beside it; add one or remove the key"
            outputs[way.id] = Output("", "missing", notice)
            continue
        kept = for_later(claim, caller)
        prepared = preparing.prepare(way, way.scripts.macro_file, caller, config, kept.call)
        if isinstance(prepared, Refusal):
            outputs[way.id] = Output(prepared.note, prepared.state, prepared.notice)
        elif kept.output is not None and kept.digest == way.digest:
            outputs[way.id] = Output(kept.output, "reused")
        else:
            to_run.append((way, prepared))
    results = run([job for _, job in to_run]) if to_run else []
    for (way, job), result in zip(to_run, results, strict=True):
        outputs[way.id] = replace(_read(way, job, result), job=job, result=result)
    return outputs


def for_later(claim: Claim, caller: ScriptCaller, output: Output | None = None) -> Kept:
    """What a way's macro needs if the way has to wait: the call that triggered it, and any output."""
    if not claim.way.scripts.macro:
        return Kept({})
    kept = claim.kept or Kept(call_data.of_part(caller.event, *claim.match.parts()[0]))
    return Kept(kept.call, output.text, claim.way.digest) if output and output.result else kept


def _read(way: Way, job: Job, result: Result) -> Output:
    script = way.scripts.macro_file
    assert script
    if problem := preparing.failure(result, job):
        status = "timeout" if result.ended == "timeout" else "failed"
        notice = preparing.notice(script, way, problem, result)
        return Output(f"Note: this way's macro {problem}.", status, notice)
    text = preparing.printed(result)
    if result.ended or len(text) > MAX_OUTPUT:
        notice = f"{places.pretty(script)} printed over {MAX_OUTPUT:,} characters; make it say less"
        return Output(preparing.qualified(f"{text[:MAX_OUTPUT]}\n{CUT_NOTE}", job), "cut", notice)
    return Output(preparing.qualified(text, job), "ok")
