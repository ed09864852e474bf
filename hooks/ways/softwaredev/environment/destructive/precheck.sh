#!/usr/bin/env bash
# The work that a discarding command would take for good.
# Read by the library: WAYS_COMMAND_CUT
# shellcheck source-path=SCRIPTDIR source=../../../_call.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_call.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_lib.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../_git.sh
. "${BASH_SOURCE[0]%precheck.sh}../../_git.sh" || exit
# shellcheck source-path=SCRIPTDIR source=_work.sh
. "${BASH_SOURCE[0]%precheck.sh}_work.sh" || exit
# shellcheck source-path=SCRIPTDIR source=_rm.sh
. "${BASH_SOURCE[0]%precheck.sh}_rm.sh" || exit

EARLIER=$WAYS_COMMAND_EARLIER
FINDS_DISPOSABLE=''

# report_changes STATES PATHSPEC...
report_changes() {
  with_status "$@" | unsaved | files_at_stake | listed "\`git $VERB\` would discard uncommitted changes to" 8
}

report_submodule() {
  local states=$TRACKED
  [[ ${OPERANDS[0]-} == deinit || ${OPERANDS[*]-} == *clean* ]] && states+="|$UNTRACKED"
  with_status "$states" | unsaved | files_at_stake | listed "\`git $VERB\` would discard work in the submodule $(code "${work_tree##*/}")" 8
}

recurses() {
  [[ -e $work_tree/.gitmodules ]] && ! has_flag --no-recurse-submodules || return
  has_flag --recurse-submodules || [[ $(git config --bool noted.submodule.recurse) == true ]]
}

# report_whole_tree [COMMIT]: also the untracked files that the commit's own would replace.
report_whole_tree() {
  local path
  report_changes "$TRACKED"
  if recurses; then each_submodule report_submodule; fi
  is_commit "${1-}" || return 0
  git diff-index --cached --name-only --diff-filter=D "$1" -- | while IFS= read -r path; do
    if [[ -f $work_tree/$path ]]; then echo "$path"; fi
  done | unsaved | files_at_stake | listed "\`git $VERB\` would overwrite untracked files"
}

# Whether the files that TIP changed already read the same in BASE, as after a squash merge or a rebase.
is_absorbed() {
  local tip=$1 base=$2 path paths=()
  while IFS= read -r -d '' path; do
    paths+=(":(top,literal)$path")
  done < <(git diff --name-only -z --no-renames "$base...$tip" --)
  ((${#paths[@]})) && git diff --quiet "$base" "$tip" -- "${paths[@]}"
}

# only_on TIP BASE BRANCH...: TIP's commits that have no copy in BASE and are on no ref but those branches.
only_on() {
  local tip=$1 base=$2 branch others=() commits
  shift 2
  for branch; do others+=("--exclude=$branch"); done
  commits=$(git log -n 50 --format='%h %s' --cherry-pick --right-only "$base...$tip" \
    --not "${others[@]}" --branches --remotes --tags --)
  [[ $commits ]] && ! is_absorbed "$tip" "$base" && lines "$commits" | commits_at_stake
}

check_reset() {
  local target=${OPERANDS[0]-}
  has_flag --hard || return
  report_whole_tree "$target"
  [[ ! $COMMITS_KEPT ]] && is_commit "$target" || return
  only_on "${SWITCHED:-HEAD}" "$target" "${SWITCHED:-$(current_branch)}" |
    listed "\`git reset\` would drop commits that are on no other branch or remote" 3
}

check_checkout() {
  local source=''
  if [[ $DASHES_AT == 1 ]] || { [[ ! $DASHES_AT ]] && is_commit "${OPERANDS[0]-}"; }; then
    source=${OPERANDS[0]}
    shift_operands
  fi
  if ((${#OPERANDS[@]} == 0)) || { [[ ! $source$DASHES_AT && ! -e ${OPERANDS[0]} ]] && has_flag -f --force; }; then
    has_flag -f --force && report_whole_tree "$source"
  elif [[ $source ]]; then
    report_changes "$TRACKED" "${OPERANDS[@]}"
  else
    SAVED+=$ADDED
    report_changes "$UNSTAGED" "${OPERANDS[@]}"
  fi
}

check_restore() {
  ((${#OPERANDS[@]})) || return
  if ! has_flag -S --staged; then
    SAVED+=$ADDED
    report_changes "$UNSTAGED" "${OPERANDS[@]}"
  elif has_flag -W --worktree; then
    report_changes "$TRACKED" "${OPERANDS[@]}"
  fi
}

# Git's own dry run says what goes. Its folders are opened up, so that what is saved in them can be left out.
check_clean() {
  local flags=(-n) flag pattern path prefix
  has_flag -n -i --interactive && return
  for flag in -d -x -X; do has_flag $flag && flags+=("$flag"); done
  option -f --force && ((${#VALUES[@]} > 1)) && flags+=(-ff)
  option -e --exclude
  for pattern in "${VALUES[@]}"; do flags+=("--exclude=$pattern"); done
  prefix=$(git rev-parse --show-prefix)
  SAVED+=$ADDED
  { git clean "${flags[@]}" -- "${OPERANDS[@]}" || cut_short "git could not list what it would delete"; } |
    PREFIX=$prefix awk 'sub(/^Would remove (\.\/)?/, "") { print ENVIRON["PREFIX"] $0 }' |
    not_disposable | while IFS= read -r path; do
    if [[ $path == */ ]]; then git ls-files --others --full-name -- ":(top,literal)$path"; else echo "$path"; fi
  done | not_disposable | unsaved | files_at_stake | listed "\`git clean\` would delete files that git cannot restore" 8
}

# Whether the work tree already has all that a stash holds.
is_applied() {
  local path paths=()
  is_commit "$1^3" && return 1
  while IFS= read -r -d '' path; do
    paths+=(":(top,literal)$path")
  done < <(git diff --name-only -z --no-renames "$1^" "$1" --)
  [[ ! $(git diff-index -p "$1" -- "${paths[@]}") ]]
}

check_stash() {
  local wanted=${OPERANDS[1]:-0} name hash subject
  [[ $wanted == *[!0-9]* ]] || wanted="stash@{$wanted}"
  case ${OPERANDS[0]-} in
    clear) wanted='' ;;
    drop) [[ $STASH_APPLIED ]] && return ;;
    *) return ;;
  esac
  if [[ ${STASHED//$'\n'/} && ${wanted:-"stash@{0}"} == 'stash@{0}' ]]; then
    lines "$STASHED" | files_at_stake | listed "\`git stash\` would put aside and then delete the changes to"
    [[ $wanted ]] && return
  fi
  git log -g --format='%gd %h %s' refs/stash -- | while read -r name hash subject; do
    if [[ ${wanted:-$name} == "$name" ]] && ! is_applied "$hash"; then echo "$name $hash $subject"; fi
  done | commits_at_stake 2 | listed "\`git stash ${OPERANDS[0]}\` would delete stashed work that is not in the work tree"
}

check_branch() {
  local branch base
  has_flag -D || { has_flag -d --delete && has_flag -f --force; } || return
  [[ $COMMITS_KEPT ]] || has_flag -r --remotes && return
  base=$(default_ref)
  for branch in "${OPERANDS[@]}"; do
    [[ $base == "refs/heads/$branch" ]] && base=HEAD
    only_on "refs/heads/$branch" "${base:-HEAD}" "${OPERANDS[@]}" |
      listed "Deleting $(code "$branch") would drop commits that are on no other branch or remote" 3
  done
}

# Git also takes the end of a worktree's path for its name.
check_worktree() {
  local path=${OPERANDS[1]-}
  [[ ${OPERANDS[0]-} == remove && $path ]] && has_flag -f --force || return
  if [[ ! -e $path/.git ]]; then
    path=$(git worktree list --porcelain | NAME=/$path awk '
      sub(/^worktree /, "") && substr($0, length($0) - length(ENVIRON["NAME"]) + 1) == ENVIRON["NAME"]')
  fi
  [[ $path ]] && open_repository "$path" && replay_earlier || return
  uncommitted_work | listed "Removing the worktree $(code "${work_tree##*/}") would delete uncommitted work" 8
  each_submodule report_submodule
}

check_submodule() {
  if [[ ${OPERANDS[0]-} == foreach ]]; then
    each_submodule report_submodule
  else
    each_submodule report_submodule "${OPERANDS[@]:1}"
  fi
}

check_git() {
  open_repository "$WAYS_COMMAND_DIR" "$WAYS_VAR_GIT_DIR$WAYS_VAR_GIT_WORK_TREE$WAYS_VAR_GIT_INDEX_FILE" || return
  replay_earlier
  if has_unknown_operand || has_flag --pathspec-from-file; then
    gap "a path or name in the command is unknown"
    [[ $VERB == reset ]] || return
  fi
  case $VERB in
    reset) check_reset ;;
    checkout) check_checkout ;;
    switch) has_flag -f --force --discard-changes && report_whole_tree "${OPERANDS[0]-}" ;;
    restore) check_restore ;;
    rm) has_flag --cached -n || report_changes "$TRACKED" "${OPERANDS[@]}" ;;
    clean) check_clean ;;
    stash) check_stash ;;
    branch) check_branch ;;
    worktree) check_worktree ;;
    submodule) check_submodule ;;
  esac
}

check_files() {
  check_rm "$WAYS_COMMAND_DIR"
}

# What is unknown after `mktemp` is most likely the call's own scratch folder: that is noted, but not held.
# What `find` picks by a disposable name needs no note either.
note_scratch() {
  local at
  [[ $PROGRAM == mktemp ]] && if_unknown=''
  [[ $PROGRAM == find ]] || return
  for ((at = 1; at < ${#WORDS[@]}; at++)); do
    [[ ${WORDS[at - 1]} == -name || ${WORDS[at - 1]} == -iname ]] || continue
    [[ ${WORDS[at]} =~ $DISPOSABLE ]] || { FINDS_DISPOSABLE='' && return; }
    FINDS_DISPOSABLE=yes
  done
}

load_command "$WAYS_COMMAND_WORDS" || exit 0
if parse_git; then
  check=check_git if_unknown="What \`git $VERB\` would discard is unknown."
else
  check=check_files if_unknown="What \`rm\` would delete is unknown."
fi
has_flag --help -h --dry-run -p --patch && exit 0
if_cut=$if_unknown
each_earlier "$EARLIER" note_scratch
run_check $check "$if_unknown" "$if_cut"
