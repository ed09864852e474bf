"""What the bundled prechecks say of a shell call. It is matched as under the hook, but never run."""

import shutil

from tests.bundled.workbench import ROOT, WAYS, way_id
from tests.matching.catalogs import event_of
from ways.base import process
from ways.catalog import layers
from ways.matching import triggers
from ways.scripts import call_data

PROTOCOL = ("stake: ", "partial: ")


def data_of(bench, name, command):
    """The variables for each of its simple commands that the way matches."""
    event = event_of("pre", bench.project, tool="Bash", command=command)
    found = triggers.find(event, layers.load(event.project), ("agent",))
    matches = [match for match in found.matches if match.way.id == way_id(name)]
    return [call_data.of_part(event, *part) for match in matches for part in match.parts()]


def results(bench, name, command):
    way = WAYS[way_id(name)]
    argv = [shutil.which("bash"), str(ROOT / way.id / "precheck.sh")]
    env = {"HOME": str(bench.home), "PATH": f"{bench.stand_ins}:{bench._tools(way.id)}"}
    return [
        process.run(argv, cwd=bench.project, env=env | data, timeout=20)
        for data in data_of(bench, name, command)
    ]


def finding(bench, name, command):
    """Empty when the call would go ahead."""
    done = results(bench, name, command)
    assert [result.code for result in done] == [0] * len(done)
    assert [line for result in done for line in _remarks(result) if not line.startswith(PROTOCOL)] == []
    return "".join(result.stdout for result in done)


def _remarks(result):
    return filter(None, result.stderr.splitlines())


def marked(bench, name, command, mark="stake: "):
    """What the lines of stderr with that mark say."""
    lines = [line for result in results(bench, name, command) for line in _remarks(result)]
    return {line.removeprefix(mark) for line in lines if line.startswith(mark)}


def assert_finds(bench, name, command, said):
    """An empty `said` means that nothing may be found."""
    text = finding(bench, name, command)
    assert said in text
    assert bool(text) == bool(said), text
