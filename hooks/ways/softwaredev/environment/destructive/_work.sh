# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # shares its variables with _git.sh and the precheck
# Which work exists only here, once the earlier commands of the call have run.

# Paths whose names say that they can be made again, or were never meant to last.
DISPOSABLE='(^|/)(node_modules|bower_components|dist|build|_build|out|target|obj|coverage|htmlcov|DerivedData|Pods'
DISPOSABLE+='|[.]?venv|__pycache__|[^/]*[.]egg-info|[.](next|nuxt|turbo|svelte-kit|gradle|tox|nox|terraform|npm|coverage)'
DISPOSABLE+='|([^/]*[._-])?[Cc]aches?|test-results|playwright-report|logs|[.]DS_Store|[.]Trash'
DISPOSABLE+='|([^/]*[._-])?(tmp|temp|scratch)([._-][^/]*)?|[^/]*[.](py[co]|o|so|a|class|log|orig|rej|swp|tsbuildinfo))(/|$)'

# Each holds paths from the top of the work tree, one a line.
ADDED='' SAVED=''
# The branch that an earlier command switches to, and whether one keeps HEAD's commits or uses or makes a stash.
SWITCHED='' COMMITS_KEPT='' STASH_APPLIED='' STASHED=''

# Regexes on the two letters of `git status`. A deletion loses nothing, nor does redoing a conflict.
UNSTAGED='^[^?][MT]|^ A'
TRACKED='^[MAT][^AU]|^[^?][MT]|^ A'
UNTRACKED='^[?]'

# with_status REGEX PATHSPEC...: the paths in such a state.
with_status() {
  local states=$1 untracked=no
  shift
  [[ '??' =~ $states ]] && untracked=all
  {
    git -c status.renames=false status --porcelain -z --untracked-files=$untracked --ignore-submodules=all -- "$@" ||
      cut_short "git could not list the changes"
  } | tr '\0\n' '\n?' | STATES=$states awk 'substr($0, 1, 2) ~ ENVIRON["STATES"] { print substr($0, 4) }'
}

# Of the paths on stdin, those that no earlier command saves.
unsaved() {
  awk 'listing { if (!($0 in saved)) print; next } $0 == "/" { listing = 1 } { saved[$0] }' <(printf '%s\n/\n' "$SAVED") -
}

not_disposable() {
  DISPOSABLE=$DISPOSABLE awk '$0 !~ ENVIRON["DISPOSABLE"]'
}

# Tracked changes and untracked files under the pathspecs that exist nowhere else.
uncommitted_work() {
  {
    with_status "$TRACKED" "$@"
    with_status "$UNTRACKED" "$@" | not_disposable
  } | unsaved | files_at_stake
}

replay_stash() {
  local states=$TRACKED
  case ${OPERANDS[0]-} in
    pop | apply | branch)
      [[ $DASHES_AT == 0 ]] || { SAVED=${SAVED%"$STASHED"} STASHED='' STASH_APPLIED=yes && return; }
      ;;
    push) shift_operands ;;
    save) OPERANDS=() ;;
    ?*) [[ $DASHES_AT == 0 ]] || return ;;
  esac
  has_flag -u --include-untracked -a --all && states+="|$UNTRACKED"
  has_flag -S --staged && states='^[MAT] '
  STASHED=$(with_status "$states" "${OPERANDS[@]}")$'\n'
  SAVED+=$STASHED
}

replay_saving() {
  local VERB ELSEWHERE states=$TRACKED
  parse_git && ! is_rehearsal && enter_folder "$FOLDER" && cd -P . && in_work_tree || return
  case $VERB in
    add | stage)
      has_flag -u --update || states+="|$UNTRACKED"
      has_flag -n || ADDED+=$(with_status "$states" "${OPERANDS[@]}")$'\n'
      ;;
    commit)
      if ((${#OPERANDS[@]})) || has_flag -a --all; then
        SAVED+=$(with_status "$TRACKED" "${OPERANDS[@]}")$'\n'
      fi
      ((${#OPERANDS[@]})) || SAVED+=$ADDED$(with_status '^[MAT] ')$'\n'
      ;;
    stash) replay_stash ;;
    branch | tag) ((${#OPERANDS[@]})) && ! has_flag -d -D --delete && COMMITS_KEPT=yes ;;
    push | merge) COMMITS_KEPT=yes ;;
    checkout | switch)
      if has_flag -b -B -c -C --create; then
        COMMITS_KEPT=yes
      elif [[ ! $DASHES_AT ]] && is_commit "${OPERANDS[0]-}"; then
        SWITCHED=${OPERANDS[0]}
      fi
      ;;
  esac
}

# Take the call's earlier commands into account, for the repository that is open.
replay_earlier() {
  local here=$PWD
  ADDED='' SAVED=''
  each_earlier "$EARLIER" replay_saving
  cd -- "$here" || return
}

# each_submodule FUNCTION [PATHSPEC...]: call it inside each one that is checked out, nested ones included.
each_submodule() {
  local visit=$1 path
  shift
  [[ -e $work_tree/.gitmodules ]] || return 0
  while IFS= read -r path; do
    [[ -e $path/.git ]] || continue
    (open_repository "$PWD/$path" && replay_earlier && { "$visit"; each_submodule "$visit"; })
  done < <(git ls-files --stage -- "${@:-:/}" | awk -F '\t' '/^160000/ { print $2 }')
}
