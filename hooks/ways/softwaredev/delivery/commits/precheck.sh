#!/usr/bin/env bash
# Secrets and conflict markers in what would be committed, and a message that breaks the log's convention.
# shellcheck source-path=SCRIPTDIR source=../../../_call.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_call.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_lib.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../_git.sh
. "${BASH_SOURCE[0]%precheck.sh}../../_git.sh" || exit
# shellcheck source-path=SCRIPTDIR source=_style.sh
. "${BASH_SOURCE[0]%precheck.sh}_style.sh" || exit

MOST_FILES=10000 # that can be read in the time
NO_ROOM='a scratch index could not be written'

# The call's staging is rehearsed on a copy of the index.
scratch_git() {
  use_scratch_index && git -c core.splitIndex=false "$@"
}

# only_names PATHS REASON
only_names() {
  named_only+=$1$'\n'
  cut_short "$2, so only names were looked at"
}

# stage LS_FILES_ARGUMENT...: each file gets a hash that stands for whatever the work tree has.
stage() {
  local adding large
  [[ ${!#} == :/ || (${!#} == . && . -ef $work_tree) ]] && stages_all=yes
  adding=$(git ls-files --full-name --modified "$@") || cut_short "git could not list what is added"
  [[ $adding ]] || return 0
  if ((${#adding} > MOST_FILES)) && (($(lines "$adding" | awk 'END { print NR }') > MOST_FILES)); then
    only_names "$adding" "over $MOST_FILES files are new or changed"
    return
  fi
  large=$(huge "$adding")
  [[ $large ]] && named_only+=$large$'\n' && too_large "$large"
  stage_all_but "$large" < <(lines "$adding") || only_names "$adding" "$NO_ROOM"
}

# stage_all_but PATHS: of those on stdin.
stage_all_but() {
  use_scratch_index || return
  in_work_tree_hash=$(lines 'as in the work tree' | git hash-object -w --stdin) || return
  SKIP=$'\n'$1$'\n' awk -v hash="$in_work_tree_hash" '!index(ENVIRON["SKIP"], "\n" $0 "\n") { print "100644 " hash "\t" $0 }' |
    scratch_git update-index --index-info
}

too_large() {
  cut_short "$(lines "$1" | listed "files over $MOST_MEGABYTES MB were not read" 3)"
}

# Git then compares the work tree only for the files that the call stages, and the index for the rest.
settle_staging() {
  from=(--cached)
  [[ $GIT_INDEX_FILE ]] || return 0
  from=()
  [[ $stages_all && ! $named_only ]] && return
  git diff-files -0 --ignore-submodules | awk -F '\t' -v hash="$in_work_tree_hash" '
    { split($1, facts, " ") } facts[3] != hash "" && facts[5] != "U" { print $2 }' |
    scratch_git -C "$work_tree" update-index --assume-unchanged --stdin || cut_short "$NO_ROOM"
}

replay_add() {
  local path untracked=(--others --exclude-standard)
  has_flag -f --force && untracked=(--others)
  has_flag -u --update && untracked=()
  if ((${#OPERANDS[@]})); then
    stage "${untracked[@]}" -- "${OPERANDS[@]}"
  elif has_flag -A --all -u --update; then
    stage "${untracked[@]}" -- :/
  fi
  # An earlier command may be about to write it.
  for path in "${OPERANDS[@]}"; do
    if [[ $writes_first && ! -e $path && $path != *[*?:]* && ! $(git ls-files -- "$path") ]]; then
      named_only+=$(git rev-parse --show-prefix)$path$'\n'
    fi
  done
}

replay_staging() {
  local VERB ELSEWHERE
  if ! parse_git; then
    [[ $WAYS_COMMAND_CUT && $PROGRAM$FOLDER == "$UNKNOWN$UNKNOWN" ]] && cut_short "the call has too many commands"
    [[ $PROGRAM == cd ]] || writes_first=yes
    return
  fi
  case $VERB in add | stage | rm | mv | reset | restore) ;; *) return ;; esac
  is_rehearsal -n && return
  if is_unknown "$FOLDER" || has_unknown_operand || has_flag --pathspec-from-file -p --patch; then
    gap "what an earlier \`git $VERB\` takes is unknown"
    return
  fi
  enter_folder "$FOLDER" && cd -P . && in_work_tree || return
  case $VERB in
    add | stage) replay_add ;;
    rm) scratch_git rm -rqf --cached --ignore-unmatch -- "${OPERANDS[@]}" ;;
    mv) named_only+=$(git rev-parse --show-prefix)${OPERANDS[1]-}$'\n' ;;
    reset) has_flag --soft || unstage ;;
    restore) has_flag -S --staged && unstage ;;
  esac
}

# Always with a path, since without one `git reset` would write to the repository.
unstage() {
  stages_all=''
  if [[ $VERB == reset && $DASHES_AT != 0 ]] && is_commit "${OPERANDS[0]-}"; then shift_operands; fi
  scratch_git reset -q -- "${OPERANDS[@]:-:/}"
}

note_init() {
  local VERB ELSEWHERE
  parse_git && [[ $VERB == init && $FOLDER -ef . && ${OPERANDS[0]:-.} -ef . ]] && starts_repository=yes
}

# committed OPTION...
committed() {
  git -c diff.autoRefreshIndex=false diff "${from[@]}" --no-ext-diff --no-textconv --ignore-submodules \
    --diff-filter=d "$@" "$base" -- "${only[@]}" || cut_short "git could not read the commit"
}

# A .pem file is as often a public certificate, so its content decides.
check_names() {
  local suspects
  names=$(committed --name-only --no-renames)
  suspects=$(lines "$names"$'\n'"$named_only" | secret_names)
  [[ $suspects ]] || return 0
  lines "$suspects" | awk '!/\.pem$/ && !seen[$0]++' | files_at_stake |
    listed "This commit would include a file named like a secret" 10
}

# Only added lines count, so that what is already in the history is not raised at every commit.
check_content() {
  local suspects large path
  [[ $names ]] || return 0
  large=$(huge "$names")
  if [[ $large ]]; then
    too_large "$large"
    ((${#only[@]})) || only=(:/)
    while IFS= read -r path; do only+=(":(top,literal,exclude)$path"); done < <(lines "$large")
  fi
  suspects=$(
    committed -M --text -U0 --no-prefix --output-indicator-new='>' | tr -d '\0' |
      grep -aE -e '^\+\+\+ |^>(<<<<<<<|>>>>>>>) ' -e "$SECRET_TEXT" | awk '
        /^\+\+\+ / { file = substr($0, 5); sub(/\t$/, "", file); next }
        !/^>/ { next }
        /^>(<<<<<<<|>>>>>>>) / { if (!marked[file]++) print "marker " file; next }
        /[A-Z0-9]EXAMPLE|:(password|PASSWORD)@|xxxxxxxxxxxx|XXXXXXXXXXXX/ { next }
        !leaks[file]++ { print "secret " file }'
  )
  [[ $suspects ]] || return 0
  lines "$suspects" | awk 'sub(/^secret /, "")' | files_at_stake |
    listed "This commit would add what looks like a secret, in" 10
  lines "$suspects" | awk 'sub(/^marker /, "")' | files_at_stake |
    listed "This commit would add a conflict marker, in" 10
}

# Sets subject. Fails if the command does not settle it.
read_subject() {
  subject=''
  if option -m --message; then
    subject=${VALUES[0]}
  elif option -F --file && [[ $VALUE == - ]]; then
    subject=${WAYS_COMMAND_INPUT-}
  elif [[ $VALUE && ! $writes_first ]] && readable "$VALUE"; then
    IFS= read -r subject <"$VALUE"
  fi
  subject=${subject#$'\357\273\277'}
  subject=${subject#"${subject%%[![:space:]]*}"}
  subject=${subject%%[$'\r\n']*}
  [[ $subject ]] && ! is_unknown "$subject"
}

# The log has a convention if nine in ten of at least five subjects keep to it. Case alone breaks none.
check_message() {
  local subject convention
  has_flag --fixup --squash && return
  read_subject || return
  convention=$(git log -n 30 --no-merges --format='%an%x02%s' HEAD -- | SUBJECT=$subject awk -F '\002' "$STYLES"'
    function family_of(subject, style) {
      style = style_of(subject)
      return style == "typed" ? "area" : style == "lower" ? "plain" : style
    }
    function generated(subject) { return subject ~ /^((fixup|squash|amend)! |(Merge|Revert|Reapply) |Initial commit)/ }
    $1 !~ /\[bot\]/ && !generated($2) { total++; families[family_of($2)]++; styles[style_of($2)]++ }
    END {
      mine = ENVIRON["SUBJECT"]
      if (total < 5 || generated(mine)) exit
      for (family in families) if (families[family] * 10 >= total * 9) usual = family
      if (!usual || usual == family_of(mine)) exit
      if (usual == "plain" && (style_of(mine) != "typed" || styles["typed"])) exit
      if (usual == "area" && styles["typed"] > styles["area"]) usual = "typed"
      if (usual == "plain" && styles["lower"] > styles["plain"]) usual = "lower"
      print name[usual]
    }')
  if [[ $convention ]]; then found "The message $(code "$subject") breaks this log's convention: $convention."; fi
}

check_commit() {
  local about_message base=HEAD from only=() names named_only='' in_work_tree_hash='' stages_all='' writes_first='' starts_repository=''
  unset GIT_INDEX_FILE
  if enter_folder "$WAYS_COMMAND_DIR" && [[ ! -e .git ]]; then each_earlier "$WAYS_COMMAND_EARLIER" note_init; fi
  if [[ $starts_repository ]]; then make_view --new || cut_short "$NO_ROOM"; fi
  open_repository "$WAYS_COMMAND_DIR" "$WAYS_VAR_GIT_DIR$WAYS_VAR_GIT_WORK_TREE$WAYS_VAR_GIT_INDEX_FILE" || return
  each_earlier "$WAYS_COMMAND_EARLIER" replay_staging
  enter_folder "$WAYS_COMMAND_DIR"

  if has_unknown_operand || has_flag --pathspec-from-file; then
    gap "which paths are committed is unknown"
  elif ((${#OPERANDS[@]})); then
    stage -- "${OPERANDS[@]}"
    has_flag -i --include || only=("${OPERANDS[@]}")
  elif has_flag -a --all; then
    stage -- :/
  elif has_flag -o --only; then
    stages_all=''
    scratch_git read-tree HEAD
  fi
  has_flag --amend && base=HEAD^
  base=$(git rev-parse -q --verify "$base" || git hash-object -t tree /dev/null)
  exec 6< <(check_message) # at the same time as the files
  settle_staging
  check_names
  check_content
  IFS= read -r -u 6 about_message && lines "$about_message"
}

load_command "$WAYS_COMMAND_WORDS" && parse_git && [[ $VERB == commit ]] || exit 0
is_rehearsal --short --porcelain && exit 0
run_check check_commit '' "This commit could not be checked for secrets."
