# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # shares its variables with _lib.sh and the scripts that source both
# What the prechecks of git commands share. Source _call.sh and _lib.sh first.

CHECK_SECONDS=3
MOST_MEGABYTES=50

# Sets VERB to the subcommand in WORDS, and parses what follows it. Fails for any other program.
# ELSEWHERE is set if an option points git away from the repository of its folder.
parse_git() {
  local at=1 valued='--pathspec-from-file'
  [[ $PROGRAM == git ]] || return
  ELSEWHERE=''
  while [[ ${WORDS[at]-} == -* ]]; do
    case ${WORDS[at]} in --git-dir* | --work-tree*) ELSEWHERE=yes ;; esac
    case ${WORDS[at]} in -C | -c | --git-dir | --work-tree | --namespace | --config-env) at=$((at + 1)) ;; esac
    at=$((at + 1))
  done
  WORDS=("${WORDS[@]:at}")
  VERB=${WORDS[0]-}
  case $VERB in
    commit)
      valued+=' -m --message -F --file -C --reuse-message -c --reedit-message --fixup --squash'
      valued+=' --author --date -t --template --cleanup --trailer -S? -u?'
      ;;
    checkout | switch) valued+=' -b -B -c -C --create --force-create --orphan' ;;
    restore) valued+=' -s --source' ;;
    clean) valued+=' -e --exclude' ;;
    stash | tag) valued+=' -m --message -F --file' ;;
    push) valued+=' -o --push-option --repo --receive-pack --exec' ;;
  esac
  parse_options "$valued"
}

# gap TEXT: in a check, note something that the command does not tell.
gap() {
  echo "?$1" >&4
}

# cut_short TEXT: in a check, note a limit or a failure that kept it from looking.
cut_short() {
  echo "!$1" >&4
}

# found TEXT: a finding that is its own stake, in the repository that is open.
found() {
  echo "$1"
  echo "stake: $1 in ${git_dir//$'\n'/?}" >&5
}

# files_at_stake: pass on stdin, whose lines are paths from the top of the work tree.
files_at_stake() {
  TOP=${work_tree//$'\n'/?} awk '$0 != "" { print; print "stake: " ENVIRON["TOP"] "/" $0 > "/dev/stderr" }' 2>&5
}

# commits_at_stake [FIELD] [PLACE]: pass on stdin, whose lines have a hash in that field.
commits_at_stake() {
  PLACE="${2-} in ${git_dir//$'\n'/?}" awk -v field="${1:-1}" '
    $0 != "" { print; print "stake: commit " $field " " ENVIRON["PLACE"] > "/dev/stderr" }' 2>&5
}

# open_repository FOLDER [OVERRIDES]: move there and load its view, which sets work_tree and git_dir.
# OVERRIDES joins the call's GIT_DIR, GIT_WORK_TREE and GIT_INDEX_FILE. Fails, noting a gap unless there is no repository.
open_repository() {
  local overrides=${2-}
  # After `source`, every variable is unknown. That is no sign that git is pointed elsewhere.
  [[ $overrides == "$UNKNOWN$UNKNOWN$UNKNOWN" ]] && overrides=''
  if [[ ${ELSEWHERE-}$overrides ]] || is_unknown "$1"; then
    gap "the folder or repository in which it runs is unknown"
    return 1
  fi
  enter_folder "$1" && cd -P . || return
  find_view && return
  if under_dot_git; then cut_short "git could not read this repository"; fi
  return 1
}

# From here on, git works on a copy of the index, beside the views, and keeps new objects out of the repository.
use_scratch_index() {
  local scratch=${view%/*}/scratch.$$
  [[ ! $GIT_INDEX_FILE ]] || return 0
  echo "-$scratch" >&4
  command -p mkdir -p "$scratch/objects" || return
  if [[ -e $view/index ]]; then command -p cp -p "$view/index" "$scratch/index" || return; fi
  export GIT_INDEX_FILE=$scratch/index GIT_OBJECT_DIRECTORY=$scratch/objects
  export GIT_ALTERNATE_OBJECT_DIRECTORIES=$view/objects
}

# huge PATHS: of these lines, which are paths from the top of the work tree, the files too large to read.
huge() (
  set -f
  IFS=$'\n'
  # shellcheck disable=SC2206 # split at newlines only
  paths=($1)
  ((${#paths[@]})) && cd -- "$work_tree" || exit
  command -p find "${paths[@]/#/./}" -prune -type f -size +$((MOST_MEGABYTES * 1024))k |
    while IFS= read -r path; do lines "${path#./}"; done
)

is_commit() {
  [[ $1 != -* ]] && git rev-parse -q --verify "$1^{commit}" >/dev/null
}

# run_check FUNCTION [IF_UNKNOWN [IF_CUT_SHORT]]: print its findings as they come, and say so if it was partial.
# A partial check with no finding holds the call only if it has such a headline to give as the reason.
# The check may print `-FOLDER` for a scratch folder, which is removed even if the check never ends.
run_check() {
  local line any='' gaps='' finished='' scratch='' left deadline=$((SECONDS + CHECK_SECONDS + 1))
  local headline=${2-} if_cut=${3-${2-}}
  [[ ${WAYS_COMMAND_CUT-} ]] && headline=$if_cut
  exec 3< <(
    exec 4>&1 5>&2 </dev/null 2>/dev/null
    ("$1")
    echo .
  )
  while left=$((deadline - SECONDS)) && ((left > 0)) && IFS= read -r -t "$left" -u 3 line; do
    case $line in
      .) finished=yes && break ;;
      -*) scratch=${line:1} ;;
      [?!]*) [[ $gaps == *"${line:1}"* ]] || gaps+="${gaps:+; }${line:1}" ;;
      *) any=yes && echo "$line" ;;
    esac
    [[ $line == '!'* ]] && headline=$if_cut
  done
  if [[ $scratch ]]; then command -p rm -rf -- "$scratch"; fi
  [[ $finished ]] || gaps+="${gaps:+; }it ran out of time" headline=$if_cut
  [[ $gaps ]] || return 0
  printf '\npartial: %s\n' "$gaps" >&2 # a stake may have been half written
  if [[ $any ]]; then
    echo "The check was partial: $gaps."
  elif [[ $headline ]]; then
    echo "$headline The check was partial: $gaps."
  else
    return 2
  fi
}
