#!/usr/bin/env bash
# What exists only in this work tree, read before the command runs.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
enter_repo || { echo "This folder is not in a git repository, so git can restore nothing."; exit 0; }

when=${WAYS_COMMAND_WORDS:+ before this command}
if uncommitted=$(changes) && [[ ! $uncommitted ]]; then
  echo "Nothing was uncommitted${when:- just now}, ignored files and submodules aside."
fi
awk '/^[^?]/ { print substr($0, 4) }' < <(lines "$uncommitted") | listed "**Uncommitted changes$when**" 8
awk '/^\?/ { print substr($0, 4) }' < <(lines "$uncommitted") | listed "**Untracked files$when**" 8
if head=$(git rev-parse -q --verify --short HEAD); then
  echo "**HEAD$when**: \`$head\`; commits on no remote: $(git rev-list --count HEAD --not --remotes --)"
fi
