"""The check `pull-request`: one that would lack the work that it is meant to carry."""

from ways.checks import repository, wording
from ways.checks.tally import Tally
from ways.shell import SimpleCommand, options

_BASE = ("-B", "--base", "--target-branch")
_VALUED = (*_BASE, "-t", "--title", "-b", "--body", "-F", "--body-file", "--description")
_ELSEWHERE = ("-H", "--head", "-s", "--source-branch", "-R", "--repo")
_NOT_YET = ("-h", "--help", "--dry-run", "-w", "--web")


def looks_at_command(command: SimpleCommand) -> bool:
    noun = {"gh": "pr", "glab": "mr"}.get(command.program)
    return noun is not None and command.words[1:3] in ((noun, "create"), (noun, "new"))


def look(tally: Tally) -> None:
    checkout = repository.around(tally.call, tally.call.command.folder)
    if not checkout:
        return
    arguments, branch = options.parse(tally.call.command.words[3:], _VALUED), checkout.branch()
    verbs = [git.verb for git in checkout.steps()]
    if not branch or arguments.has(*_ELSEWHERE, *_NOT_YET) or "branch" in verbs:
        return
    named = arguments.values(*_BASE)
    base = named[0] if named else repository.short_name(checkout.default_branch() or "")
    last = next((verb for verb in reversed(verbs) if verb in ("commit", "push")), "")
    if branch == base and len(checkout.read("remote").split()) < 2:  # in a fork it is another repository's
        name = wording.code(branch)
        line = f"The branch {name} is also the base of this pull request. Create a branch first."
        tally.add(line, [f"{line} {checkout.top}"])
    elif not arguments.has("--push") and last != "push":
        pushed = f"refs/remotes/origin/{branch}"
        commits = checkout.commits(f"refs/heads/{branch}", "--not", pushed, "--remotes")
        if "push" not in verbs:
            tally.add_commits("This pull request would lack commits that are not pushed yet", commits)
        if "commit" in verbs and checkout.ask("rev-parse", "-q", "--verify", pushed):
            line = "This pull request would lack the commit that this call makes, which is not pushed."
            tally.add(line, [f"{line} {tally.call.event.call.command}"])
