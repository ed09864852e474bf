#!/usr/bin/env bash
# Names the Google Cloud project or Azure subscription that a command changes, and what it deletes.
# Read by the library: CLOUDSDK_CORE_PROJECT WAYS_VAR_CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME
# WAYS_VAR_CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CONFIG WAYS_VAR_CLOUDSDK_CONFIG AZURE_CONFIG_DIR
# WAYS_VAR_AZURE_CONFIG_DIR WAYS_PRODUCTION
# shellcheck source-path=SCRIPTDIR source=../_target.sh
. "${BASH_SOURCE[0]%precheck.sh}../_target.sh" || exit

OPTIONS='--project --project_id --configuration --account --zone --region --format --filter --subscription -s'
OPTIONS+=' -g --resource-group -n --name --ids -o --output --query --location --password -p'
ONLY_LOCAL='^(config|configure|auth|components|extension|account|login|bicep|cloud|emulators|topic|help)$'
READS='^(list|describe|show|get|read|tail|ls|cat|query|wait|export|download|validate|what-if|ssh|logs?)(-|$)'
DELETES='^(delete|purge|destroy|rm|rb)(-|$)'
CHANGES='^(create|update|deploy|set|add|remove|patch|start|stop|restart|reset|resize|scale|upgrade|enable|disable'
CHANGES+='|import|restore|deallocate|swap|up|upload|submit|replace|cp|mv|rsync|mb)(-|$)'

# For each_earlier: follows a change of project, configuration or subscription.
# shellcheck disable=SC2317,SC2329
follow_switch() {
  parse_options "$OPTIONS"
  case "$PROGRAM ${OPERANDS[*]}" in
    'gcloud config set project '* | 'gcloud config set core/project '*) project=${OPERANDS[3]} ;;
    'gcloud config configurations activate '*) configuration=${OPERANDS[3]} project='' ;;
    'gcloud init'* | 'gcloud config unset '*project | 'gcloud config configurations create '*) project=$UNKNOWN ;;
    'az account set'*) option -s --subscription -n --name && subscription=$VALUE ;;
    'az login'*) subscription=$UNKNOWN ;;
  esac
}

google_project() {
  local folder=$HOME/.config/gcloud
  if option --project --project_id || setting CLOUDSDK_CORE_PROJECT; then
    echo "$VALUE"
    return
  fi
  if setting CLOUDSDK_CONFIG; then folder=$VALUE; fi
  if option --configuration || setting CLOUDSDK_ACTIVE_CONFIG_NAME; then
    configuration=$VALUE
  elif [[ $project ]]; then
    echo "$project"
    return
  elif [[ ! $configuration && -f $folder/active_config ]]; then
    read -r configuration <"$folder/active_config"
  fi
  ini_value "$folder/configurations/config_${configuration:-default}" core project
}

azure_subscription() {
  local owner='^/subscriptions/([^/]+)'
  if option --ids; then
    [[ $VALUE =~ $owner ]] && echo "${BASH_REMATCH[1]}"
  elif option --subscription; then
    echo "$VALUE"
  elif [[ $subscription ]]; then
    echo "$subscription"
  else
    setting AZURE_CONFIG_DIR || VALUE=$HOME/.azure
    [[ -f $VALUE/azureProfile.json ]] || return
    # A subscription's own name follows its id; the names of its user and tenant come later.
    awk 'BEGIN { RS = "," }
      /"id" *:/ { name = "" }
      /"name" *:/ && !/"user"/ && name == "" { name = $0; sub(/.*"name" *: *"/, "", name); sub(/".*/, "", name) }
      /"isDefault" *: *true/ { print name; exit }' <"$VALUE/azureProfile.json"
  fi
}

# Sets verb to the first operand that is one, and verb_at to its place. gcloud's first is always a group.
find_verb() {
  verb_at=1
  [[ $PROGRAM == gsutil || $PROGRAM == bq ]] && verb_at=0
  [[ ${OPERANDS[0]} =~ ^(alpha|beta)$ ]] && shift_operands
  [[ ${OPERANDS[0]} =~ $ONLY_LOCAL ]] && return 1
  for (( ; verb_at < ${#OPERANDS[@]}; verb_at++)); do
    verb=${OPERANDS[verb_at]}
    [[ $verb =~ $DELETES || $verb =~ $CHANGES ]] && return
    [[ $verb =~ $READS && $verb != log* ]] && return 1
  done
  return 1
}

load_command "$WAYS_COMMAND_WORDS" "$OPTIONS" || exit 0
is_rehearsal --what-if --validate-only --preview --dry_run && exit 0
[[ $PROGRAM == gsutil ]] && option -n && exit 0
find_verb || exit 0
last=${OPERANDS[${#OPERANDS[@]} - 1]}
[[ $verb =~ ^(cp|rsync)$ && $last != gs://* ]] && exit 0

enter_command_folder "$WAYS_COMMAND_DIR"
project='' configuration='' subscription=''
each_earlier "$WAYS_COMMAND_EARLIER" follow_switch
action="$PROGRAM ${OPERANDS[*]:0:verb_at+1}"
lost=${OPERANDS[*]:verb_at+1}
if [[ $PROGRAM == az ]]; then
  found=$(azure_subscription)
  name_target 'Azure subscription' "${found:-$UNKNOWN}"
  option -g --resource-group -n --name --ids
  lost=${VALUES[*]}
elif [[ $last == gs://* ]]; then
  bucket=${last#gs://} # its name is global, whatever project is selected
  name_target 'Google Cloud bucket' "${bucket%%/*}"
else
  found=$(google_project)
  [[ ${OPERANDS[0]} == projects ]] && found=${OPERANDS[verb_at + 1]}
  name_target 'Google Cloud project' "${found:-$UNKNOWN}"
fi

if [[ $verb =~ $DELETES ]]; then
  TARGET_NAMES+=("$lost")
  report_loss "$action${lost:+ $lost}" 'cannot be undone'
else
  report_change "$action"
fi
