#!/usr/bin/env bash
# What the pull request would and would not contain.
. "${BASH_SOURCE[0]%macro.sh}../../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
enter_repo || exit 0

if named=$(option_value "$WAYS_COMMAND_WORDS" --base -B --target-branch); then
  base=refs/remotes/origin/$named
  git show-ref -q --verify "$base" || base=refs/heads/$named
else
  base=$(default_ref)
fi

if [[ $base && $(current_branch) == "$(branch_of "$base")" ]]; then
  echo "**Warning**: $(code "$(branch_of "$base")") is both the current branch and the base. Create a branch first."
elif [[ $base ]]; then
  git log --no-merges --format=%s "$base..HEAD" -- | listed "**Commits since $(code "$(branch_of "$base")")**" 8
fi

# A push has run by the time that this is read. One without -u sets no upstream.
if [[ /${WAYS_COMMAND_WORDS%% *} != */git ]] && unpushed=$(git rev-list --count HEAD --not --remotes --) && ((unpushed)); then
  git rev-parse '@{upstream}' >/dev/null || unpushed+="; the branch has no upstream"
  echo "**Commits not pushed yet**: $unpushed"
fi
changed_paths | listed "**Uncommitted, so not in the PR**"
exit 0
