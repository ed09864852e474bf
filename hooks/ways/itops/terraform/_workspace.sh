# shellcheck shell=bash
# The workspace of a module, read from files: running terraform would load the project's providers.
# shellcheck source-path=SCRIPTDIR source=../_target.sh
. "${BASH_SOURCE[0]%/*}/../_target.sh" || return

TERRAFORM_OPTIONS='single-dash -var -var-file --var-file -target -replace -out -state -lock-timeout -parallelism'
TERRAFORM_OPTIONS+=' --working-dir --terragrunt-working-dir'

# For each_earlier: follows a switch of workspace in the folder MODULE.
follow_switch() {
  parse_options "$TERRAFORM_OPTIONS"
  [[ "$PROGRAM ${OPERANDS[*]}" =~ ^(terraform|tofu|terragrunt)\ workspace\ (select|new)\  ]] || return 0
  if is_unknown "$FOLDER$MODULE"; then
    SWITCHED=$UNKNOWN
  elif [[ $FOLDER == "$MODULE" || $FOLDER -ef $MODULE ]]; then
    SWITCHED=${OPERANDS[2]}
  fi
}

# chosen_workspace FOLDER EARLIER: the one that the environment or the call picks. Fails if neither does.
chosen_workspace() {
  local MODULE=$1 SWITCHED=''
  each_earlier "$2" follow_switch
  setting TF_WORKSPACE || VALUE=$SWITCHED
  [[ $VALUE ]] && printf %s "$VALUE"
}

# data_folder MODULE
data_folder() {
  setting TF_DATA_DIR || VALUE=.terraform
  if [[ $VALUE == /* ]]; then printf %s "$VALUE"; else printf %s "$1/$VALUE"; fi
}

# saved_workspace DATA_FOLDER
saved_workspace() {
  if is_unknown "$1"; then
    printf %s "$UNKNOWN"
  elif [[ -e $1/environment ]]; then
    first_value "$1/environment" '^([0-9A-Za-z_.-]+)' || printf %s "$UNKNOWN"
  else
    printf default
  fi
}
