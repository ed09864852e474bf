#!/usr/bin/env bash
# The account that AWS itself reports for the command's profile, with a warning for production.
# Read by aws: AWS_PROFILE AWS_DEFAULT_PROFILE AWS_ACCESS_KEY_ID AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE
# AWS_REGION AWS_DEFAULT_REGION
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

[[ $(installed aws) ]] || { echo "The \`aws\` CLI is not installed, so the account is unknown."; exit 0; }
cd / || exit # a version manager's shim would obey the project's files
export AWS_PAGER='' AWS_MAX_ATTEMPTS=1

export AWS_PROFILE=${WAYS_VAR_AWS_PROFILE-$AWS_PROFILE}
[[ $AWS_PROFILE ]] || unset AWS_PROFILE
option=$(option_value "$WAYS_COMMAND_WORDS" --profile)
profile=${option:-$AWS_PROFILE}
# Keys and config files that the command brings are never handed to aws.
brought=$WAYS_VAR_AWS_ACCESS_KEY_ID$WAYS_VAR_AWS_CONFIG_FILE$WAYS_VAR_AWS_SHARED_CREDENTIALS_FILE$WAYS_VAR_AWS_DEFAULT_PROFILE
if [[ $brought || $profile == *'<unknown>'* ]]; then
  echo "**AWS**: account unknown, since its credentials are settled only as the command runs"
  warn_of_production "$WAYS_PRODUCTION" "$profile" "$WAYS_VAR_AWS_DEFAULT_PROFILE"
  exit 0
fi
chosen=(${option:+"--profile=$option"})

exec 3< <(bounded 3 aws iam list-account-aliases --query 'AccountAliases[0]' --output text "${chosen[@]}")
account=$(bounded 3 aws sts get-caller-identity --query Account --output text "${chosen[@]}")
read -r alias <&3
[[ $alias == None ]] && alias=

asked=${profile:+, asked with profile $(code "$profile")}
if [[ $account ]]; then
  echo "**AWS**: account $(code "$account")${alias:+ ($(code "$alias"))}$asked"
else
  echo "**AWS**: account unknown$asked: credentials are missing or expired, or AWS did not answer"
fi
warn_of_production "$WAYS_PRODUCTION" "$account" "$alias" "$profile"
