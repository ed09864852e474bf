#!/usr/bin/env bash
# Names the volumes that a command removes. Never contacts the daemon.
# Read by the library: COMPOSE_PROJECT_NAME WAYS_VAR_COMPOSE_PROJECT_NAME COMPOSE_FILE WAYS_VAR_COMPOSE_FILE
# DOCKER_HOST WAYS_VAR_DOCKER_HOST DOCKER_CONTEXT WAYS_VAR_DOCKER_CONTEXT WAYS_PRODUCTION
# shellcheck source-path=SCRIPTDIR source=../../../../itops/_target.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../../itops/_target.sh" || exit

OPTIONS='-H --host -c --context --config --log-level --filter'
COMPOSE_OPTIONS='-f --file -p --project-name --project-directory --profile --env-file --rmi -t --timeout --ansi --progress'

name_compose_project() {
  if option -p --project-name || setting COMPOSE_PROJECT_NAME; then
    name_target 'Compose project' "$VALUE"
  else
    name_folder 'the Compose project in' "$WAYS_COMMAND_DIR"
  fi
  if option --project-directory; then name_target folder "$VALUE"; fi
  if option -f --file; then
    name_target file "${VALUES[*]}"
  elif setting COMPOSE_FILE; then
    name_target file "$VALUE"
  fi
}

# Only a daemon other than the default one is worth a mention.
name_daemon() {
  local current='"currentContext": *"([^"]+)"' config=${DOCKER_CONFIG:-$HOME/.docker}/config.json
  if option -c --context || { ! option -H --host && setting DOCKER_CONTEXT; }; then
    name_target 'Docker context' "$VALUE"
  elif option -H --host || setting DOCKER_HOST; then
    name_target 'Docker host' "$(without_credentials "$VALUE")"
  elif [[ $switched ]]; then
    name_target 'Docker context' "$switched"
  elif [[ $PROGRAM == docker* && -f $config && $(<"$config") =~ $current ]]; then
    name_target 'Docker context' "${BASH_REMATCH[1]}"
  fi
}

# shellcheck disable=SC2317,SC2329 # called by each_earlier
follow_switch() {
  if [[ "$PROGRAM ${WORDS[*]:1:2}" == 'docker context use' ]]; then switched=${WORDS[3]}; fi
}

load_command "$WAYS_COMMAND_WORDS" "$OPTIONS" || exit 0
switched='' removing=''
each_earlier "$WAYS_COMMAND_EARLIER" follow_switch
if [[ $PROGRAM == *-compose || ${OPERANDS[0]} == compose ]]; then
  # After `rm`, -f means force.
  for at in "${!WORDS[@]}"; do
    if [[ $removing && ${WORDS[at]} =~ ^-[fsv]+$ ]]; then WORDS[at]=${WORDS[at]//f/s}; fi
    [[ ${WORDS[at]} == rm ]] && removing=yes
  done
  parse_options "$OPTIONS $COMPOSE_OPTIONS"
  [[ ${OPERANDS[0]} == compose ]] && shift_operands
  name_compose_project
  PROGRAM="${PROGRAM%-compose} compose"
fi
is_rehearsal && exit 0
name_daemon

action="$PROGRAM ${OPERANDS[*]}"
case "${OPERANDS[*]} " in
  'volume rm '* | 'volume remove '*)
    TARGET_NAMES+=("${OPERANDS[@]:2}")
    report_loss "$action" 'deletes the data in those volumes'
    ;;
  'volume prune '*)
    has_flag -a --all && action+=' --all'
    if option --filter; then name_target filter "${VALUES[*]}"; fi
    report_loss "$action" 'deletes unused volumes, whichever project they belong to'
    ;;
  'system prune '*)
    has_flag --volumes || exit 0
    report_loss "$action --volumes" 'deletes unused volumes, whichever project they belong to'
    ;;
  'system reset '*) report_loss "$action" 'deletes every volume, container and image' ;;
  'down '*)
    has_flag -v --volumes --volume || exit 0
    report_loss "$action -v" "deletes the project's volumes and the data in them"
    ;;
  *)
    has_flag -v --volumes || exit 0
    report_loss "$action -v" "deletes the containers' anonymous volumes"
    ;;
esac
