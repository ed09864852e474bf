#!/usr/bin/env bash
# Names the stack that CDK, SAM or Pulumi changes or destroys.
# Read by the library: AWS_PROFILE WAYS_VAR_AWS_PROFILE AWS_DEFAULT_PROFILE WAYS_VAR_AWS_DEFAULT_PROFILE
# AWS_ACCESS_KEY_ID WAYS_VAR_AWS_ACCESS_KEY_ID AWS_CONFIG_FILE WAYS_VAR_AWS_CONFIG_FILE AWS_REGION WAYS_VAR_AWS_REGION
# AWS_DEFAULT_REGION WAYS_VAR_AWS_DEFAULT_REGION WAYS_PRODUCTION PULUMI_STACK WAYS_VAR_PULUMI_STACK
# shellcheck source-path=SCRIPTDIR source=../aws/_account.sh
. "${BASH_SOURCE[0]%precheck.sh}../aws/_account.sh" || exit

OPTIONS='-s --stack -C --cwd -m --message -t --target -c --config --context -a --app -o --output -O --outputs-file'
OPTIONS+=' --profile --region --parameters --require-approval -r --role-arn --concurrency --method --tags --progress'
OPTIONS+=' --stack-name --config-env --parallel'

# For each_earlier: follows Pulumi's choice of stack in the command's folder.
# shellcheck disable=SC2317,SC2329
follow_switch() {
  parse_options "$OPTIONS"
  [[ "$PROGRAM ${OPERANDS[*]}" =~ ^pulumi\ stack\ (select|init) && $FOLDER == "$WAYS_COMMAND_DIR" ]] || return 0
  option -s --stack || VALUE=${OPERANDS[2]:-$UNKNOWN}
  stack=$VALUE
}

name_pulumi_stack() {
  local stack=$UNKNOWN
  each_earlier "$WAYS_COMMAND_EARLIER" follow_switch
  if option -s --stack || setting PULUMI_STACK; then stack=$VALUE; fi
  if [[ $verb == stack && ${OPERANDS[2]} ]]; then stack=${OPERANDS[2]}; fi
  name_target 'Pulumi stack' "$stack"
}

name_cdk_stacks() {
  if has_flag --all; then
    TARGET='every CDK stack'
  elif [[ ${OPERANDS[1]} ]]; then
    name_target 'CDK stack' "${OPERANDS[*]:1}"
  else
    TARGET="the CDK app's stack"
  fi
  option -c --context
  for pair in "${VALUES[@]}"; do
    if [[ $pair =~ ^(env|environment|stage|account)= ]]; then name_target context "$pair"; fi
  done
  name_credentials
}

# samconfig.toml can hold the stack and the profile, so neither is assumed.
name_sam_stack() {
  option --stack-name || VALUE=$UNKNOWN
  name_target 'SAM stack' "$VALUE"
  if option --config-env; then name_target configuration "$VALUE"; fi
  if option --profile; then name_credentials; fi
  if option --region; then name_target region "$VALUE"; fi
}

load_tool "$WAYS_COMMAND_WORDS" "$OPTIONS" || exit 0
is_rehearsal --preview-only --no-execute --no-execute-changeset --show-template && exit 0
option --method -m && [[ $VALUE == prepare-change-set ]] && exit 0
verb=${OPERANDS[0]}
case $PROGRAM in
  pulumi) name_pulumi_stack ;;
  sam) name_sam_stack ;;
  cdktf) name_target 'CDKTF stack' "${OPERANDS[1]:-$UNKNOWN}" ;;
  *) name_cdk_stacks ;;
esac
name_folder folder "$WAYS_COMMAND_DIR"

case $verb in
  destroy | down | dn | delete) report_loss "$PROGRAM $verb" "destroys the stack's resources" ;;
  stack | state) report_loss "$PROGRAM $verb ${OPERANDS[1]}" 'discards state' ;;
  *) report_change "$PROGRAM $verb" ;;
esac
