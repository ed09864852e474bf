#!/usr/bin/env bash
# Names the profile and region that a command changes, and a delete that takes data with it.
# Read by the library: AWS_PROFILE WAYS_VAR_AWS_PROFILE AWS_DEFAULT_PROFILE WAYS_VAR_AWS_DEFAULT_PROFILE
# AWS_ACCESS_KEY_ID WAYS_VAR_AWS_ACCESS_KEY_ID AWS_CONFIG_FILE WAYS_VAR_AWS_CONFIG_FILE AWS_REGION WAYS_VAR_AWS_REGION
# AWS_DEFAULT_REGION WAYS_VAR_AWS_DEFAULT_REGION WAYS_PRODUCTION AWS_ENDPOINT_URL WAYS_VAR_AWS_ENDPOINT_URL
# shellcheck source-path=SCRIPTDIR source=../_account.sh
. "${BASH_SOURCE[0]%precheck.sh}../_account.sh" || exit

ONLY_LOCAL='^(configure |sso |history |eks update-kubeconfig|cloudformation (create|delete)-change-set|deploy (get|list|batch-get)-)'
LOSES_DATA='^(terminate-|purge-|schedule-key-deletion|close-account|batch-delete-image|delete-(db-.*|.*cluster|.*snapshot'
LOSES_DATA+='|table|bucket|objects|stack|volume|file-system|secret|repository|hosted-zone|user-pool|queue|stream|domain'
LOSES_DATA+='|log-group|backup.*|function|user|role|replication-group)$)'

# The values of the options that identify what is acted on.
resources() {
  local word naming='' identifies='^--(.*-(ids?|names?|identifier|arn|url)|bucket|name|id|cluster)(=(.*))?$'
  for word in "${WORDS[@]}"; do
    if [[ $word =~ $identifies && $word != --endpoint-url* ]]; then
      naming=yes
      printf %s "${BASH_REMATCH[4]:+ ${BASH_REMATCH[4]}}"
    elif [[ $word == -* ]]; then
      naming=''
    elif [[ $naming ]]; then
      printf ' %s' "$word"
    fi
  done
}

load_command "$WAYS_COMMAND_WORDS" "$AWS_OPTIONS" || exit 0
is_rehearsal --generate-cli-skeleton --no-execute-changeset && exit 0
[[ ${OPERANDS[2]} == help || ${OPERANDS[*]} =~ $ONLY_LOCAL ]] && exit 0
service=${OPERANDS[0]} operation=${OPERANDS[1]} place=${OPERANDS[2]}
if [[ $service == s3 && $operation =~ ^(cp|sync)$ ]]; then
  place=${OPERANDS[3]}
  # Of a download to an unknown folder, the source is what shows that it is one.
  [[ $place == s3://* ]] || { is_unknown "$place" && [[ ${OPERANDS[2]} != s3://* ]]; } || exit 0
fi

enter_command_folder "$WAYS_COMMAND_DIR"
name_credentials
find_region
name_target region "$REGION"
if { option --endpoint-url || setting AWS_ENDPOINT_URL; } && [[ $VALUE != "$UNKNOWN" || ! $UNSETTLED ]]; then
  name_target endpoint "$(without_credentials "$VALUE")"
fi

action="aws $service $operation"
if [[ $service != s3 ]]; then
  if [[ $operation =~ $LOSES_DATA ]]; then
    report_loss "$action$(resources)" 'cannot be undone'
  else
    report_change "$action"
  fi
elif [[ $operation == rb ]] || has_flag --recursive --delete && [[ $operation =~ ^(rb|rm|sync)$ ]]; then
  TARGET_NAMES+=("$place")
  report_loss "$action $place" 'deletes objects in bulk'
elif [[ $operation == rm ]]; then
  bucket=${place#s3://}
  name_target bucket "${bucket%%/*}"
  report_loss "$action" 'deletes an object'
else
  report_change "$action"
fi
