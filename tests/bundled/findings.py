"""What a bundled way's script is told of a shell call. It is matched as under the hook, but never run."""

from tests.bundled.workbench import way_id
from tests.matching.catalogs import event_of
from ways.catalog import layers
from ways.matching import triggers
from ways.scripts import call_data


def data_of(bench, name, command):
    """The variables for each of its simple commands that the way matches."""
    event = event_of("pre", bench.project, tool="Bash", command=command)
    found = triggers.find(event, layers.load(event.project), ("agent",))
    matches = [match for match in found.matches if match.way.id == way_id(name)]
    return [call_data.of_part(event, *part) for match in matches for part in match.parts()]
