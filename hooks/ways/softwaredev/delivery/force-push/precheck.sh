#!/usr/bin/env bash
# What a forced or deleting push would take from the remote, as it was last fetched.
# Read by the library: WAYS_COMMAND_CUT
# shellcheck source-path=SCRIPTDIR source=../../../_call.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_call.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_lib.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../_git.sh
. "${BASH_SOURCE[0]%precheck.sh}../../_git.sh" || exit

# What the earlier commands of the call do to the branch.
note_rewrite() {
  local VERB ELSEWHERE
  parse_git && [[ $FOLDER == "$WAYS_COMMAND_DIR" ]] || return
  case $VERB in
    reset) is_commit "${OPERANDS[0]-}" && [[ ! ${OPERANDS[1]-} ]] && reset_to=${OPERANDS[0]} ;;
    commit) has_flag --amend && rewritten=yes ;;
    rebase | pull) rewritten=yes rebased=yes ;;
    filter-branch | filter-repo) rewritten=yes ;;
    checkout | switch)
      if option -b -B -c -C --create --orphan; then
        branch=$VALUE
      elif [[ ! $DASHES_AT ]] && is_commit "${OPERANDS[0]-}"; then
        branch=${OPERANDS[0]}
      fi
      ;;
  esac
}

# dropped THEIRS MINE: `email hash author: subject` for each commit of THEIRS with no successor in MINE.
# Amending and rebasing keep a commit's author and date, which is how its successor is known.
dropped() {
  git log --no-merges --left-right --format='%m %aE,%at %aE %h %aN: %s' "$1...$2" -- | awk '
    $1 == ">" { successors[$2]++; next }
    { keys[++total] = $2; lines[total] = substr($0, length($2) + 4) }
    END { for (at = total; at; at--) if (successors[keys[at]]-- <= 0) print lines[at] }'
}

# report_commits NAME THEIRS MINE: the user's own commits matter only if nothing here keeps them.
report_commits() {
  local name=$1 theirs=$2 mine=$3 commits me others
  commits=$(dropped "$theirs" "$mine")
  [[ $commits ]] && ! git diff --quiet "$theirs" "$mine" -- || return 0
  me=$(git config user.email)
  others=$(lines "$commits" | ME=$me awk 'tolower($1) != tolower(ENVIRON["ME"])')
  if [[ $others ]]; then
    lines "$commits" | commits_at_stake 2 "$theirs" >/dev/null
    lines "$others" | awk '{ print substr($0, length($1) + 2) }' |
      listed "This push would drop other people's commits from $name" 5
    return
  fi
  [[ $(git for-each-ref --contains "$theirs" --format='%(refname)' refs/heads refs/tags refs/remotes |
    awk -v theirs="$theirs" -v moved="${reset_to:+refs/heads/$branch}" '$0 != theirs && $0 != moved && !/\/HEAD$/') ]] && return
  lines "$commits" | awk '{ print substr($0, length($1) + 2) }' | commits_at_stake 1 "$theirs" |
    listed "This push would drop commits from $name that are on no other branch" 5
}

# check_branch SOURCE TARGET: an empty source deletes the target.
check_branch() {
  local mine=$1 theirs=refs/remotes/$remote/$2 name tip
  name=$(code "$remote/$2")
  tip=$(git rev-parse -q --verify --short "$theirs")
  [[ $reset_to && $mine == "$branch" ]] && mine=$reset_to
  if [[ $2 == "$(branch_of "$base")" ]]; then
    if [[ ! $mine ]]; then
      found "This push would delete the default branch, $name."
      lines "$tip" | commits_at_stake 1 "$theirs" >/dev/null
    elif [[ ! $tip ]]; then
      found "This push forces the default branch, $name, whose commits are unknown here: it has not been fetched."
    elif [[ $rewritten ]] || ! git merge-base --is-ancestor "$theirs" "$mine"; then
      found "This push would rewrite the default branch, $name, now at \`$tip\`."
      git log -n 50 --format='%h %aN: %s' "$theirs" "^$mine" -- | commits_at_stake 1 "$theirs" | listed "Dropped or replaced" 5
    fi
  elif [[ ! $tip && ! $mine ]]; then
    found "This push would delete $name, whose commits are unknown here: it has not been fetched."
  elif [[ $tip && ! ($rebased && $mine) ]]; then
    report_commits "$name" "$theirs" "${mine:-${base:-HEAD}}"
  fi
}

check_refspec() {
  local spec=${1#+} mine target
  mine=${spec%%:*} target=${spec#*:}
  has_flag -d --delete && mine=''
  [[ ! $mine || $1 == +* || $forced ]] || return 0
  [[ $mine == HEAD || $mine == @ ]] && mine=${branch:-HEAD}
  [[ $target == HEAD || $target == @ ]] && target=$branch
  if [[ $target == refs/tags/* || (! $mine && $target =~ ^v[0-9]+\.[0-9]) ]] || git show-ref -q --verify "refs/tags/$target"; then
    found "This push would move or delete the tag $(code "${target#refs/tags/}") on $(code "$remote"), which others may have fetched."
  elif [[ $target == *\** ]]; then
    found "This push forces every ref that matches $(code "$target") on $(code "$remote")."
  else
    check_branch "$mine" "${target#refs/heads/}"
  fi
}

check_push() {
  local branch base remote spec pushed_to forced='' reset_to='' rewritten='' rebased='' specs=("${OPERANDS[@]:1}")
  open_repository "$WAYS_COMMAND_DIR" "$WAYS_VAR_GIT_DIR$WAYS_VAR_GIT_WORK_TREE$WAYS_VAR_GIT_INDEX_FILE" || return
  has_unknown_operand && { gap "its remote or branch is unknown"; return; }
  has_flag -f --force --force-with-lease && forced=yes
  branch=$(current_branch) base=$(default_ref)
  each_earlier "$WAYS_COMMAND_EARLIER" note_rewrite
  read -r remote pushed_to < <(git for-each-ref --format='%(push:remotename) %(push)' "refs/heads/$branch")
  pushed_to=${pushed_to#refs/remotes/"$remote"/}
  remote=${OPERANDS[0]:-${remote:-origin}}

  if has_flag --mirror --prune; then
    found "This push would delete every branch on $(code "$remote") that is not here."
  elif [[ $forced ]] && has_flag --tags; then
    found "This push would move every tag on $(code "$remote") that differs from the one here."
  elif has_flag --all --branches; then
    while IFS= read -r spec; do specs+=("$spec"); done < <(git for-each-ref --format='%(refname)' refs/heads)
  elif ((${#specs[@]} == 0)); then
    specs=("HEAD:${pushed_to:-$branch}")
  fi
  for spec in "${specs[@]}"; do check_refspec "$spec"; done
}

load_command "$WAYS_COMMAND_WORDS" && parse_git || exit 0
is_rehearsal -n || run_check check_push "What this push would overwrite is unknown."
