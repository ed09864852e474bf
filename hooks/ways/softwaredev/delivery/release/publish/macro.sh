#!/usr/bin/env bash
# Whether the version, the tag and the work tree agree.
. "${BASH_SOURCE[0]%macro.sh}../../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }

declared_versions | listed "**Declared version**"
if git rev-parse -q --verify HEAD >/dev/null; then
  git tag --points-at HEAD --no-column | listed "**Tags on HEAD**" || echo "**Tags on HEAD**: none"
  branch=$(current_branch) base=$(branch_of "$(default_ref)")
  if [[ $branch && $base && $branch != "$base" ]]; then
    echo "**Note**: on $(code "$branch"), not on the default branch"
  fi
  changed_paths | listed "**Warning: uncommitted, so in a local build but not in the tag**"
fi
report_publishing_workflows
exit 0
