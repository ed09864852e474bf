#!/usr/bin/env bash
# A pull request that would lack the work that it is meant to carry.
# shellcheck source-path=SCRIPTDIR source=../../../../_call.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../../_call.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../../_lib.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../../_lib.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../_git.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_git.sh" || exit

note_step() {
  local VERB ELSEWHERE
  parse_git || return
  case $VERB in
    checkout | switch | branch) switches=yes ;;
    commit) commits=yes pushes='' ;;
    push) pushes=yes ;;
  esac
}

check_pull_request() {
  local switches='' commits='' pushes='' branch base
  each_earlier "$WAYS_COMMAND_EARLIER" note_step
  [[ $switches ]] || has_flag -H --head -s --source-branch -R --repo && return
  open_repository "$WAYS_COMMAND_DIR" && branch=$(current_branch) || return
  option -B --base --target-branch
  base=${VALUE:-$(branch_of "$(default_ref)")}
  # In a fork, the base is another repository's branch of the same name.
  if [[ $branch == "$base" && $(git remote) != *$'\n'* ]]; then
    echo "The current branch, $(code "$branch"), is also the base of this pull request. Create a branch first."
  elif [[ ! $pushes ]] && ! has_flag --push && is_commit "refs/remotes/origin/$branch"; then
    {
      [[ $commits ]] && echo "the commit that this call makes"
      git log -n 50 --format='%h %s' HEAD --not --remotes --
    } | listed "This pull request would lack commits that are not pushed yet" 4
  fi
}

load_command "$WAYS_COMMAND_WORDS" '-B --base --target-branch -t --title -b --body -F --body-file -H --head -R --repo' || exit 0
[[ $PROGRAM == git ]] || is_rehearsal --web -w || run_check check_pull_request
