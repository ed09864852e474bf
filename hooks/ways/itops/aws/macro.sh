#!/usr/bin/env bash
# The account and region that a command would reach, with a warning for production.
# shellcheck source-path=SCRIPTDIR source=../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

[[ $(installed aws) ]] || { echo "The \`aws\` CLI is not installed, so the account is unknown."; exit 0; }
cd / || exit # a version manager's shim would obey the project's files

if profile=$(option_in "$WAYS_COMMAND" --profile || option_in "$WAYS_COMMAND" AWS_PROFILE); then
  export AWS_PROFILE=$profile
  # Unlike the variable, the option also wins over keys in the environment.
  [[ $WAYS_COMMAND == *--profile* ]] && chosen=(--profile "$profile")
fi
export AWS_PAGER='' AWS_MAX_ATTEMPTS=1

exec 3< <(bounded 3 aws iam list-account-aliases --query 'AccountAliases[0]' --output text "${chosen[@]}")
exec 4< <(
  option_in "$WAYS_COMMAND" --region || option_in "$WAYS_COMMAND" 'AWS_REGION|AWS_DEFAULT_REGION' ||
    if [[ $AWS_REGION$AWS_DEFAULT_REGION ]]; then
      echo "${AWS_REGION:-$AWS_DEFAULT_REGION}"
    else
      bounded 3 aws configure get region "${chosen[@]}"
    fi
)
account=$(bounded 3 aws sts get-caller-identity --query Account --output text "${chosen[@]}")
read -r alias <&3
read -r region <&4
[[ $alias == None ]] && alias=

where="region $(code "${region:-not set}"), profile $(code "${AWS_PROFILE:-default}")"
if [[ $account ]]; then
  echo "**AWS**: account $(code "$account")${alias:+ ($(code "$alias"))}, $where"
else
  echo "**AWS**: account unknown, since credentials are missing or expired or AWS did not answer; $where"
fi
warn_of_production "$WAYS_PRODUCTION" "$account" "$alias" "$AWS_PROFILE"
