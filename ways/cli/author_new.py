"""Start a new way that fires as it is.

It goes in the project's .claude/ways/ and fires on the words of its name, unless you give a trigger.
Nothing is ever overwritten.
"""

import argparse
from shlex import quote

from ways.authoring import scaffold, writing
from ways.base import layer, places
from ways.base.project import current_project
from ways.catalog import layers
from ways.cli import output
from ways.trust import gate

EXAMPLE = """\
ways author new db/migrations --macro
ways author new deploys --commands '^make deploy' --personal"""

_TRIGGERS = {
    "pattern": ("REGEX", "fire on prompts that match"),
    "commands": ("REGEX", "fire on shell commands that match"),
    "globs": ("GLOBS", "fire when these files are read or edited"),
}
_TRIED_WITH = {"pattern": "PROMPT", "commands": "--command CMD", "globs": "--file PATH"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a name, or names joined by /")
    parser.add_argument("--personal", action="store_true", help="for you in every project")
    parser.add_argument("--macro", action="store_true", help="add a macro.sh that reports the current state")
    for key, (metavar, about) in _TRIGGERS.items():
        parser.add_argument(f"--{key}", metavar=metavar, help=about)
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = current_project()
    root = layer.personal() if args.personal else gate.project_layer(project.nearest)
    given = {key: value for key in _TRIGGERS if (value := getattr(args, key))}
    way_id, made = scaffold.new_way(root, args.id, given, args.macro)
    if args.json:
        output.print_json({"id": way_id, "layer": root.name, "files": made})
        return 0
    for path in made:
        output.say(f"Created {writing.shown(path)}")
    if root.folder == places.home():
        output.say("Only sessions started in your home folder get it. For every project, use --personal.")
    catalog = layers.load(project)
    if hidden := catalog.shadowed.get(way_id):
        winner = catalog.winners[way_id].layer.label
        output.say(f"The {winner} way {way_id} replaces the {hidden[0].layer.label} one.")
    if reason := catalog.config.why_off(way_id):
        output.say(f"It is turned off: {reason}.")
    steps = [("ways author lint", "check it once you have written the guidance")]
    if args.macro and not args.personal:
        steps.append(("ways trust", "let the project's macros run; again after each change to one"))
    steps.append((f"ways show way {way_id}", "read it as Claude will"))
    if not given:
        steps.append((f"ways match {quote(f'help with {scaffold.topic_of(way_id)}')}", "see it fire"))
    for key in given:
        steps.append((f"ways match {_TRIED_WITH[key]} --way {way_id}", "see whether it fires, and why"))
    output.say("", "Next:")
    output.table((f"  {command}", output.paint(why, "dim")) for command, why in steps)
    return 0
