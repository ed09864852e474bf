"""A repository in which plain git, asked whether a file is ignored, fetches and so runs a program."""

WAY = "---\ntrigger: session-start\ninclude: {}\n---\nOWN\n"


def script(marker):
    """Shell text that makes the current folder such a repository. The program creates `marker`."""
    return f"""set -e
git init -q
echo private > .gitignore
git add .gitignore
blob=$(git rev-parse :.gitignore)
git update-index --skip-worktree .gitignore
rm -f .gitignore .git/objects/$(echo $blob | cut -c1-2)/$(echo $blob | cut -c3-)
git config core.repositoryformatversion 1
git config extensions.partialClone origin
git config remote.origin.url .
git config remote.origin.promisor true
git config remote.origin.uploadpack 'touch {marker}; false'
echo NOTES > notes.md
"""


PLAIN_GIT = ["git", "check-ignore", "notes.md"]
