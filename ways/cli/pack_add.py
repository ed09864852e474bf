"""Use a folder of ways from a git repository.

Its URL and exact commit go in the project's .claude/ways.yaml, for you to commit.
"""

import argparse

from ways.authoring import own_config
from ways.authoring.packs import changes, record, store
from ways.base import layer, places
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog.packs import MAX_PACKS, Pack
from ways.cli import pack_output
from ways.cli.output import count, say, warn

EXAMPLE = """\
ways pack add git@example.com:acme/team-ways
ways pack add https://example.com/acme/tools@v2 --path guidance --personal"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL[@REF]", help="a repository, and a branch, tag or commit of it")
    parser.add_argument("--path", default="", metavar="DIR", help="its folder of ways (default: looked for)")
    parser.add_argument("--name", default="", help="what to call it (default: the repository's name)")
    parser.add_argument("--personal", action="store_true", help="for you in every project")


def run(args: argparse.Namespace) -> int:
    project = current_project()
    owner = layer.personal() if args.personal else own_config.owner_at(project, project.nearest)
    pack, warnings = store.newest(record.from_typed(owner, args.url, args.path, args.name))
    warn(warnings)
    _require_room(pack, record.of_owner(owner).packs)
    ways = changes.ways_in(pack)
    if not ways:
        raise WaysError(f'{pack.url} has no ways in "{pack.path}"; name their folder with --path')
    record.save(pack, project)
    file = places.pretty(own_config.file_for(owner, project))
    say(f"Added {pack.name} at {pack.commit[:7]} to {file}: {count(len(ways), 'way')}.")
    if pack.url != pack.url_with_login:
        say("The login in the URL was not recorded; later fetches need git's credential helper.")
    if not args.personal:
        say("Commit that file. Teammates get the same ways with `ways pack sync`.")
    pack_output.say_if_held(pack)
    return 0


def _require_room(pack: Pack, others: list[Pack]) -> None:
    """Adding the same folder of the same repository again moves it to the new ref."""
    for other in others:
        is_same = other.location == pack.location and other.path in ("", pack.path)
        if other.name == pack.name and is_same:
            return
        if other.name == pack.name:
            raise WaysError(f"there is already a pack called {pack.name}; give this one a --name")
    if len(others) >= MAX_PACKS:
        raise WaysError(f"there are already {MAX_PACKS} packs; remove one first")
