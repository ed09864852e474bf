# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this read what it sets
# Reads the command that ways has already parsed. A script gets only the WAYS_COMMAND_* variables that its
# own text names, so they come in as arguments. Nothing here starts a process. Written for bash 3.2.
#
#   load_command "$WAYS_COMMAND_WORDS" '-n --namespace --context' || exit 0
#   is_rehearsal && exit 0
#   option -n --namespace && namespace=$VALUE

UNKNOWN='<unknown>'

is_unknown() {
  [[ $1 == *"$UNKNOWN"* ]]
}

# enter_folder FOLDER: move there. Fails if it is unknown or does not exist yet. An empty one means here.
enter_folder() {
  [[ $1 ]] || return 0
  ! is_unknown "$1" && cd -- "$1" 2>/dev/null
}

# load_command QUOTED_WORDS [VALUED]: set WORDS and PROGRAM, then parse_options. Fails if there is no command.
load_command() {
  eval "WORDS=($1)"
  PROGRAM=${WORDS[0]##*/}
  parse_options "${2-}"
  [[ $PROGRAM ]]
}

# parse_options VALUED: sort WORDS into options and OPERANDS, among which are the subcommands.
# VALUED lists the options that take a value. With `-n` in it, `-n x`, `-nx`, `-n=x` and `-An x` all give x.
# A short option marked as `-S?` takes a value only if it is attached. Put `single-dash` in the list for a
# program whose long options have one dash. DASHES_AT is the number of operands before `--`, or empty.
parse_options() {
  local valued=" $1 " at=1 word
  OPTION_NAMES=() OPTION_VALUES=() OPERANDS=() DASHES_AT=''
  while ((at < ${#WORDS[@]})); do
    word=${WORDS[at]}
    at=$((at + 1))
    if [[ $DASHES_AT || $word != -?* ]]; then
      OPERANDS+=("$word")
    elif [[ $word == -- ]]; then
      DASHES_AT=${#OPERANDS[@]}
    elif [[ $word == --* || $valued == *' single-dash '* ]]; then
      parse_long_option
    else
      parse_short_options
    fi
  done
}

# These two are steps of parse_options, and share its word, at and valued.
parse_long_option() {
  OPTION_NAMES+=("${word%%=*}")
  if [[ $word == *=* ]]; then
    OPTION_VALUES+=("${word#*=}")
  elif [[ $valued == *" $word "* ]]; then
    OPTION_VALUES+=("${WORDS[at]-}")
    at=$((at + 1))
  else
    OPTION_VALUES+=('')
  fi
}

parse_short_options() {
  local name rest=${word:1}
  while [[ $rest ]]; do
    name=-${rest:0:1} rest=${rest:1}
    OPTION_NAMES+=("$name")
    if [[ $rest == =* || ($rest && ($valued == *" $name "* || $valued == *" $name? "*)) ]]; then
      OPTION_VALUES+=("${rest#=}")
      return
    elif [[ $valued == *" $name "* ]]; then
      OPTION_VALUES+=("${WORDS[at]-}")
      at=$((at + 1))
    else
      OPTION_VALUES+=('')
    fi
  done
}

# option SPELLING...: set VALUE to the last value given and VALUES to all of them. Fails if it is absent.
option() {
  local at spelling
  VALUE='' VALUES=()
  for ((at = 0; at < ${#OPTION_NAMES[@]}; at++)); do
    for spelling; do
      [[ ${OPTION_NAMES[at]} == "$spelling" ]] || continue
      VALUE=${OPTION_VALUES[at]}
      VALUES+=("$VALUE")
    done
  done
  ((${#VALUES[@]}))
}

# has_flag SPELLING...: whether it is given, and not as `--flag=false`.
has_flag() {
  local VALUE VALUES
  option "$@" && [[ $VALUE != false ]]
}

# shift_operands [COUNT]: drop the first operands, such as a subcommand that has been read.
shift_operands() {
  local count=${1:-1}
  OPERANDS=("${OPERANDS[@]:count}")
  if [[ $DASHES_AT ]]; then DASHES_AT=$((DASHES_AT - count)); fi
}

has_unknown_operand() {
  is_unknown "${OPERANDS[*]-}"
}

# For a program whose -h takes a host, list -h among the valued options.
asks_for_help() {
  local VALUE VALUES
  has_flag --help -help || [[ ${OPERANDS[0]-} == help ]] || { option -h && [[ ! $VALUE ]]; }
}

# is_dry_run [SPELLING...]: the usual spellings, and those given.
is_dry_run() {
  local VALUE VALUES
  option --dry-run --dryrun -dry-run "$@" && [[ $VALUE != false && $VALUE != none ]]
}

# is_rehearsal [DRY_RUN_SPELLING...]: whether the command changes nothing.
is_rehearsal() {
  asks_for_help || is_dry_run "$@"
}

# each_earlier QUOTED_LIST FUNCTION: call it for each earlier command, in order, with that command's own
# FOLDER, WORDS and PROGRAM. It may call parse_options: the matched command is back in place afterwards.
each_earlier() {
  local visit=$2 earlier_words earlier_word
  local FOLDER='' WORDS=() PROGRAM OPTION_NAMES OPTION_VALUES OPERANDS DASHES_AT
  eval "earlier_words=($1)"
  for earlier_word in ${earlier_words[@]+"${earlier_words[@]}"}; do
    if [[ ! $FOLDER ]]; then
      FOLDER=$earlier_word
    elif [[ $earlier_word != '<end>' ]]; then
      WORDS+=("$earlier_word")
    else
      PROGRAM=${WORDS[0]-}
      PROGRAM=${PROGRAM##*/}
      "$visit"
      FOLDER='' WORDS=()
    fi
  done
}
