# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this read what it sets
# Names what an operation acts on. An ordinary change has its target alone at stake, and a loss also what is lost.
# A script sets PLACE to a folder if the target's name means something else in another folder.
#
# ways passes a script only the variables that its own text names, so each lists those read on its behalf.
# shellcheck source-path=SCRIPTDIR source=../_lib.sh
. "${BASH_SOURCE[0]%/*}/../_lib.sh" || return
# shellcheck source-path=SCRIPTDIR source=../_call.sh
. "${BASH_SOURCE[0]%/*}/../_call.sh" || return

TARGET='' TARGET_NAMES=() VALUES=() UNSETTLED='' PLACE='' PROJECT_ROOT=$PWD

# setting NAME...: set VALUE to the first of these variables that the command will see. Fails if none is set.
setting() {
  local name in_command
  for name; do
    in_command=WAYS_VAR_$name
    VALUE=${!in_command-${!name-}}
    [[ $VALUE ]] && return
  done
  return 1
}

# set_by_command NAME...: whether the call's own text sets or unsets any of them.
set_by_command() {
  local name in_command
  for name; do
    in_command=WAYS_VAR_$name
    [[ ${!in_command+set} ]] && return
  done
  return 1
}

# load_tool QUOTED_WORDS [VALUED]: load_command, past a package manager that runs the tool, as in `pnpm cdk`.
load_tool() {
  load_command "$@" || return
  [[ $PROGRAM =~ ^(pnpm|yarn|bun)$ ]] || return 0
  WORDS=("${WORDS[@]:1}")
  PROGRAM=${WORDS[0]}
  parse_options "${2-}"
}

shown() {
  if is_unknown "$1"; then printf unknown; else code "$1"; fi
}

# name_target LABEL NAME: add `LABEL NAME` to TARGET, unless NAME is empty.
name_target() {
  [[ $2 ]] || return 0
  if is_unknown "$2"; then UNSETTLED=yes; fi
  TARGET+="${TARGET:+, }$1 $(shown "$2")"
  TARGET_NAMES+=("$2")
}

# folder_name FOLDER: from the project's root if it is inside, and short enough that its end shows.
folder_name() {
  local name=${1:-$PROJECT_ROOT}
  if [[ $name -ef $PROJECT_ROOT ]]; then name=${PROJECT_ROOT##*/}; fi
  name=${name#"$PROJECT_ROOT"/}
  if ((${#name} > 90)); then name=...${name:${#name}-90}; fi
  printf %s "$name"
}

# name_folder LABEL FOLDER
name_folder() {
  PLACE=${2:-$PROJECT_ROOT}
  name_target "$1" "$(folder_name "$2")"
}

# enter_command_folder FOLDER: move there, or else to a folder with no files, so that none is read by mistake.
enter_command_folder() {
  enter_folder "$1" && return
  cd /dev/fd || exit
  return 1
}

# An address with no user, password or query.
without_credentials() {
  local address=${1#*://} secret='[?&;][A-Za-z]*([Pp]assword|pwd|[Tt]oken)=.*'
  if [[ $address =~ $secret ]]; then address=${address%"${BASH_REMATCH[0]}"}; fi
  address=${address##*@}
  printf %s "${address%%[?;]*}"
}

# ini_value FILE SECTION KEY, for the user's own config files.
ini_value() {
  [[ -f $1 && -r $1 ]] || return
  SECTION=$2 KEY=$3 awk '{ sub(/[ \t\r]+$/, "") }
    /^[^#;=]*\[.*\]/ { name = $0; sub(/^[^[]*\[ */, "", name); sub(/ *\].*/, "", name); next }
    name == ENVIRON["SECTION"] && $0 ~ "^" ENVIRON["KEY"] "[ \t]*=" { sub(/^[^=]*=[ \t]*/, ""); print; exit }' <"$1"
}

# target_at_stake [ACTION]. TARGET shortens a long name, so the names are given whole as well.
target_at_stake() {
  local stake="target $TARGET ${TARGET_NAMES[*]} ${1-} ${PLACE:-${UNSETTLED:+$WAYS_COMMAND_DIR}}"
  echo "stake: ${stake//$'\n'/?}" >&2
}

# report_change ACTION. Two unknown targets may differ, so there the action is at stake too.
report_change() {
  local subject=This
  if [[ $UNSETTLED ]]; then subject=$(code "${1//$UNKNOWN/...}"); fi
  echo "$subject changes $TARGET."
  target_at_stake "${UNSETTLED:+$1}"
  warn_of_production "$WAYS_PRODUCTION" "${TARGET_NAMES[@]}"
}

# report_loss ACTION EFFECT
report_loss() {
  echo "$(code "${1//$UNKNOWN/...}") $2${TARGET:+: $TARGET}."
  target_at_stake "$1 $2"
  warn_of_production "$WAYS_PRODUCTION" "${TARGET_NAMES[@]}"
}
