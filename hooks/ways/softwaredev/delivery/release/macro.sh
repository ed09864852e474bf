#!/usr/bin/env bash
# The last release, what has come since, and how releases are made here.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }

if tag=$(git describe --tags --abbrev=0 --match '*[0-9].[0-9]*'); then
  echo "**Last tag**: $(code "$tag"); commits since: $(git rev-list --count "refs/tags/$tag..HEAD" --)"
  git log --no-merges -E --grep='^[a-z]+(\(.*\))?!:' --grep='^BREAKING[ -]CHANGE' --format=%s "refs/tags/$tag..HEAD" -- |
    listed "**Marked as breaking**" 4
elif git rev-parse -q --verify HEAD >/dev/null; then
  echo "**Last tag**: no version tag on this branch in this clone"
fi

declared_versions | listed "**Declared version**"
existing CHANGE{LOG,S}{,.md,.rst} HISTORY.{md,rst} NEWS{,.md} {,docs/}RELEAS{E,ING}.md | listed "**Changelog and procedure**"
existing .changeset release-please-config.json .releaserc* release.config.* .release-it.* .goreleaser.y*ml \
  .bumpversion.* release-plz.toml release.toml cliff.toml towncrier.toml changelog.d scripts/release* |
  listed "**Release tooling**"
report_publishing_workflows
exit 0
