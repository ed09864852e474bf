#!/usr/bin/env bash
# Where a new branch would start, and how this repository names branches.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
enter_repo || exit 0

base=$(default_ref)
if [[ $base ]] && read -r behind ahead < <(git rev-list --left-right --count "$base...HEAD" --); then
  branch=$(current_branch)
  echo "**Starting point** (without a fetch): $(code "${branch:-HEAD}"), $ahead ahead of and $behind behind $(code "${base#refs/*/}")"
fi

git for-each-ref --count=60 --sort=-committerdate --format='%(refname)' refs/heads refs/remotes | awk '
  { sub(/^refs\/(heads|remotes\/[^\/]+)\//, "") }
  !/^(HEAD|main|master|trunk|gh-pages)$|^(dependabot|renovate)\// && !seen[$0]++ && ++shown <= 5' |
  listed "**Recent branch names**"
exit 0
