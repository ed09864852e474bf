# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # shares its variables with _lib.sh and the scripts that source both
# What the prechecks of git commands share. Source _call.sh and _lib.sh first.

CHECK_SECONDS=3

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

# gap TEXT: in a check, note something that it could not look at.
gap() {
  echo "?$1"
}

# open_repository FOLDER [OVERRIDES]: move there and make its view, which sets work_tree and git_dir.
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
  make_view 2>/dev/null && return
  if under_dot_git; then gap "git could not read this repository"; fi
  return 1
}

# From here on, git works on a copy of the index and keeps new objects out of the repository.
use_scratch_index() {
  [[ $GIT_INDEX_FILE != "$view/index" ]] || return 0
  command -p mkdir "$view/new" || return
  if [[ -e $git_dir/index ]]; then command -p cp -p "$git_dir/index" "$view/index" || return; fi
  export GIT_INDEX_FILE=$view/index GIT_OBJECT_DIRECTORY=$view/new GIT_ALTERNATE_OBJECT_DIRECTORIES=$view/objects
}

is_commit() {
  [[ $1 != -* ]] && git rev-parse -q --verify "$1^{commit}" >/dev/null
}

# run_check FUNCTION [HEADLINE]: print its findings, and say so if it was partial or ran out of time.
# A partial check with no finding holds the call only if it has a HEADLINE to give as the reason.
run_check() {
  local line findings='' gaps='' finished='' left deadline=$((SECONDS + CHECK_SECONDS + 1))
  exec 3< <(
    exec </dev/null 2>/dev/null
    ("$1")
    echo .
  )
  while left=$((deadline - SECONDS)) && ((left > 0)) && IFS= read -r -t "$left" -u 3 line; do
    case $line in
      .) finished=yes && break ;;
      \?*) [[ $gaps == *"${line:1}"* ]] || gaps+="${gaps:+; }${line:1}" ;;
      *) findings+=$line$'\n' ;;
    esac
  done
  [[ $finished ]] || gaps+="${gaps:+; }it ran out of time"
  printf %s "$findings"
  if [[ $gaps && $findings ]]; then
    echo "The check was partial: $gaps."
  elif [[ $gaps && ${2-} ]]; then
    echo "$2 The check was partial: $gaps."
  elif [[ $gaps ]]; then
    echo "partial: $gaps" >&2
    return 2
  fi
}
