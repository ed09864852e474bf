# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this read what it sets
# The credentials and region that an AWS command would use, from the command and the user's config file.
# shellcheck source-path=SCRIPTDIR source=../_target.sh
. "${BASH_SOURCE[0]%/*}/../_target.sh" || return

AWS_OPTIONS='--profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout'
AWS_OPTIONS+=' --cli-connect-timeout --cli-binary-format --exclude --include --acl --storage-class --sse'
AWS_OPTIONS+=' --content-type --content-encoding --cache-control --metadata --metadata-directive --expires'
AWS_OPTIONS+=' --sse-kms-key-id --source-region --request-payer --expected-size'

# Sets PROFILE, or ACCESS_KEY if keys in the environment win over it, as they do unless it is an option.
find_credentials() {
  PROFILE='' ACCESS_KEY=''
  if option --profile; then
    PROFILE=$VALUE
  elif setting AWS_ACCESS_KEY_ID && ! is_unknown "$VALUE"; then
    ACCESS_KEY=$VALUE
  elif setting AWS_ACCESS_KEY_ID || setting AWS_PROFILE AWS_DEFAULT_PROFILE; then
    PROFILE=$VALUE
  else
    PROFILE=default
  fi
}

# profile_value KEY
profile_value() {
  local profile=$PROFILE section
  if [[ ! $profile ]] && setting AWS_PROFILE AWS_DEFAULT_PROFILE; then profile=$VALUE; fi
  section="profile $profile"
  [[ ${profile:-default} == default ]] && section=default
  setting AWS_CONFIG_FILE || VALUE=$HOME/.aws/config
  ini_value "$VALUE" "$section" "$1"
}

find_region() {
  if option --region || setting AWS_REGION AWS_DEFAULT_REGION; then
    REGION=$VALUE
  else
    REGION=$(profile_value region)
  fi
}

name_credentials() {
  local account role='^arn:[^:]*:iam::([0-9]+):'
  find_credentials
  if [[ $ACCESS_KEY ]]; then
    name_target 'the AWS account of the access key ending' "${ACCESS_KEY: -4}"
    return
  fi
  name_target 'AWS profile' "$PROFILE"
  if [[ $(profile_value role_arn) =~ $role ]]; then
    account=${BASH_REMATCH[1]}
  else
    account=$(profile_value sso_account_id)
  fi
  name_target account "$account"
}
