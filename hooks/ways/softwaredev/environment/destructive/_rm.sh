# shellcheck shell=bash
# shellcheck disable=SC2154 # shares its variables with _git.sh and the precheck
# What a recursive `rm` would take for good.

# is_within PATH FOLDER: the folder itself counts.
is_within() {
  [[ $2 && $1/ == "${2%/}"/* ]]
}

physical() {
  cd -P -- "$1" 2>/dev/null && pwd
}

is_temporary() {
  is_within "$1" "$project" && return 1
  is_within "$1" "$home" && return 1
  [[ $1 =~ ^(/private)?(/tmp|/var/tmp|/var/folders|/dev/shm)/ ]] || is_within "$1" "${TMPDIR-}"
}

# Whether the path is in the same temporary folder as the project, as when the whole workspace is there.
is_beside_project() {
  [[ ${project%/*} =~ ^(/private)?(/var)?/tmp/ ]] && is_within "$1" "${project%/*}"
}

has_disposable_name() {
  local path=${1#"$project"/}
  path=${path#"$home"/}
  is_temporary "$1" && path=${1##*/}
  [[ $path =~ $DISPOSABLE ]]
}

paths_at_stake() {
  printf 'stake: %s\n' "${@//$'\n'/?}" >&5
}

report_repository() {
  local name
  name=$(code "${work_tree##*/}")
  uncommitted_work | listed "\`rm\` would delete uncommitted work in the repository $name" 8
  # A linked worktree's or a submodule's history is kept elsewhere.
  [[ -d $work_tree/.git ]] || return 0
  git log -n 50 --format='%h %s' --all --not --remotes -- | commits_at_stake |
    listed "\`rm\` would delete commits of $name that are on no remote" 3
}

report_outside_git() {
  local path lost=()
  for path; do
    is_temporary "$path" || has_disposable_name "$path" && continue
    [[ $path == "$home"/.*/* ]] && ! is_within "$path" "$project" && continue # a program's own data
    [[ $(shopt -s dotglob && [[ -d $path ]] && echo "$path"/*) || -f $path ]] && lost+=("$path")
  done
  ((${#lost[@]})) || return 0
  printf '%s\n' "${lost[@]}" | listed "\`rm\` would delete what is in no git repository, so nothing can restore it"
  paths_at_stake "${lost[@]}"
  command -p find "${lost[@]}" -mindepth 1 -type f | awk '{ print "stake: " $0 }' >&5
}

# report_in_folder FOLDER PATH...: for paths directly in that folder.
report_in_folder() (
  folder=$1 paths=()
  shift
  (($#)) || return 0
  open_repository "$folder" || { report_outside_git "$@"; return; }
  replay_earlier
  for path; do paths+=(":(literal)${path##*/}"); done
  uncommitted_work "${paths[@]}" | listed "\`rm\` would delete work that git cannot restore" 8
  ignored=$(git ls-files --others --ignored --exclude-standard --full-name -- "${paths[@]}" | not_disposable)
  if [[ $ignored ]]; then
    { lines "$ignored" | secret_names && lines "$ignored" | awk '/[.](db|sqlite3?)$/'; } | files_at_stake |
      listed "\`rm\` would delete ignored files that hold keys, settings or a database"
  fi
  each_submodule report_repository "${paths[@]}"
)

# Reports a path that is dangerous whatever it holds. Fails for any other.
report_vital() {
  if [[ $1 == / ]]; then
    echo "\`rm\` would delete the whole file system."
  elif is_within "$home" "$1"; then
    echo "\`rm\` would delete your home folder: $(code "$1")."
  elif is_within "$project" "$1"; then
    echo "\`rm\` would delete this whole project: $(code "$1")."
  elif [[ $1 =~ ^/(bin|boot|etc|lib|opt|sbin|srv|usr|var|Applications|Library|System)$ ]]; then
    echo "\`rm\` would delete a system folder: $(code "$1")."
  else
    return 1
  fi
}

# Sets targets to the physical paths that exist. Removing a link loses nothing.
find_targets() {
  local word path matches IFS=''
  for word in "${OPERANDS[@]}"; do
    if is_unknown "$word" || { [[ $word != /* ]] && is_unknown "$1"; }; then
      [[ $FINDS_DISPOSABLE ]] || gap "a path that \`rm\` deletes is unknown"
      continue
    fi
    [[ $word ]] || continue
    [[ $word == /* ]] || { enter_folder "$1" || continue; }
    # shellcheck disable=SC2206 # the glob is meant to expand
    matches=($word)
    [[ -e $word ]] && matches=("$word")
    if [[ $word == */\* || $word == \* ]]; then
      path=$(physical "${word%\*}.")
      if [[ $path == / || $path == "$home" ]]; then matches=("$path"); fi
    fi
    for path in "${matches[@]}"; do
      [[ -e $path && ! -L $path ]] || continue
      if [[ -d $path ]]; then
        targets+=("$(physical "$path")")
      else
        [[ $path == */* ]] || path=./$path
        targets+=("$(physical "${path%/*}/")/${path##*/}")
      fi
    done
  done
}

# check_rm FOLDER
check_rm() {
  local project home path targets=() folder='' siblings=()
  project=$(physical "${CLAUDE_PROJECT_DIR:-.}") home=$(physical "$HOME")
  find_targets "$1"
  for path in "${targets[@]}"; do
    report_vital "$path" && paths_at_stake "$path" && continue
    is_temporary "$path" && ! is_beside_project "$path" && continue
    if [[ $path =~ /\.git(/(objects|refs|modules))?$ ]]; then
      has_disposable_name "${path%/.git*}/" && continue
      echo "\`rm\` would delete a repository's history: $(code "$path")."
      paths_at_stake "$path"
    elif [[ $path == */.git/* ]]; then
      continue
    elif [[ -e $path/.git ]]; then
      has_disposable_name "$path" && continue
      (open_repository "$path" && replay_earlier && { report_repository; each_submodule report_repository; })
    elif [[ ${path%/*}/ == "$folder" ]]; then
      siblings+=("$path")
    else
      report_in_folder "$folder" "${siblings[@]}"
      folder=${path%/*}/ siblings=("$path")
    fi
  done
  report_in_folder "$folder" "${siblings[@]}"
}
