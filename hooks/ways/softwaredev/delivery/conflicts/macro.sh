#!/usr/bin/env bash
# Which operation stopped, what ours and theirs mean in it, and the unmerged files.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
enter_repo || exit 0

state=$(git rev-parse --git-dir)
if [[ -f $state/rebase-apply/applying ]]; then
  echo "**\`git am\` in progress**: \"ours\" is the current branch; \"theirs\" is the patch. Go on with \`git am --continue\`."
elif [[ -d $state/rebase-merge || -d $state/rebase-apply ]]; then
  echo "**Rebase in progress**: the sides are swapped. \"Ours\" is the branch being rebased onto; \"theirs\" is the user's own commit."
elif [[ -f $state/MERGE_HEAD ]]; then
  echo "**Merge in progress**: \"ours\" is $(code "$(current_branch)"); \"theirs\" is what is being merged in."
elif [[ -f $state/CHERRY_PICK_HEAD ]]; then
  echo "**Cherry-pick in progress**: \"ours\" is the current branch; \"theirs\" is the picked commit."
elif [[ -f $state/REVERT_HEAD ]]; then
  echo "**Revert in progress**: \"ours\" is the current branch; \"theirs\" is the code without the reverted commit."
elif [[ $(git ls-files --unmerged) ]]; then
  echo "**No merge or rebase is in progress**, as after \`stash pop\` or \`merge --squash\`: \"theirs\" is the change being applied, and there is nothing to \`--continue\`."
else
  echo "No merge or rebase has stopped here yet. In a rebase the sides are swapped: \"theirs\" is the user's own commit."
fi
git ls-files --unmerged | awk -F '\t' '!seen[$2]++ { print $2 }' | listed "**Unmerged**" 10
exit 0
