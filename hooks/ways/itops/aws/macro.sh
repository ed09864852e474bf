#!/usr/bin/env bash
# The account and region that a command would reach, with a warning for production.
# Read by the library: AWS_PROFILE WAYS_VAR_AWS_PROFILE AWS_DEFAULT_PROFILE WAYS_VAR_AWS_DEFAULT_PROFILE
# AWS_ACCESS_KEY_ID WAYS_VAR_AWS_ACCESS_KEY_ID AWS_CONFIG_FILE WAYS_VAR_AWS_CONFIG_FILE AWS_REGION WAYS_VAR_AWS_REGION
# AWS_DEFAULT_REGION WAYS_VAR_AWS_DEFAULT_REGION WAYS_PRODUCTION AWS_SHARED_CREDENTIALS_FILE
# WAYS_VAR_AWS_SHARED_CREDENTIALS_FILE
# shellcheck source-path=SCRIPTDIR source=_account.sh
. "${BASH_SOURCE[0]%macro.sh}_account.sh" || exit

[[ $(installed aws) ]] || { echo "The \`aws\` CLI is not installed, so the account is unknown."; exit 0; }
cd / || exit # a version manager's shim would obey the project's files
export AWS_PAGER='' AWS_MAX_ATTEMPTS=1

load_command "$WAYS_COMMAND_WORDS" "$AWS_OPTIONS"
find_credentials
find_region
who="profile $(shown "$PROFILE")"
[[ $ACCESS_KEY ]] && who='keys from the environment'

# Keys and config files that the command brings are never handed to aws.
if is_unknown "$PROFILE" || set_by_command AWS_ACCESS_KEY_ID AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE; then
  echo "**AWS**: account unknown, since its credentials are settled only as the command runs; $who"
  warn_of_production "$WAYS_PRODUCTION" "$PROFILE"
  exit 0
fi
chosen=()
if [[ $PROFILE ]] && { option --profile || set_by_command AWS_PROFILE AWS_DEFAULT_PROFILE; }; then
  chosen=("--profile=$PROFILE")
fi

exec 3< <(bounded 3 aws iam list-account-aliases --query 'AccountAliases[0]' --output text "${chosen[@]}")
exec 4< <([[ $REGION ]] || bounded 3 aws configure get region "${chosen[@]}")
account=$(bounded 3 aws sts get-caller-identity --query Account --output text "${chosen[@]}")
read -r alias <&3
read -r configured_region <&4
[[ $alias == None ]] && alias=

where="region $(shown "${REGION:-${configured_region:-not set}}"), $who"
if [[ $account ]]; then
  echo "**AWS**: account $(code "$account")${alias:+ ($(code "$alias"))}, $where"
else
  echo "**AWS**: account unknown, since credentials are missing or expired or AWS did not answer; $where"
fi
warn_of_production "$WAYS_PRODUCTION" "$account" "$alias" "$PROFILE"
