#!/usr/bin/env bash
# Names the app and environment that a hosting service's tool changes, and what it deletes.
# Read by the library: FLY_APP WAYS_VAR_FLY_APP HEROKU_APP WAYS_VAR_HEROKU_APP NETLIFY_SITE_ID
# WAYS_VAR_NETLIFY_SITE_ID CLOUDFLARE_ENV WAYS_VAR_CLOUDFLARE_ENV VERCEL_PROJECT_ID WAYS_VAR_VERCEL_PROJECT_ID
# WAYS_PRODUCTION
# shellcheck source-path=SCRIPTDIR source=../_target.sh
. "${BASH_SOURCE[0]%precheck.sh}../_target.sh" || exit

OPTIONS='-a --app -c --config -e --env --environment --name --project-name --project -P --project-ref -s --site --stage'
OPTIONS+=' --service -r --remote --region -t --token --access-token --auth --scope --target --cwd --only -m --message'
OPTIONS+=' -d --dir --destination --branch --confirm --command --file -C'
DELETES='(^|[ :])(destroy|delete|drop|remove|rm|reset|terminate|down|disable)( |$)'

# configured FILE KEY MOST_INDENT: a plain value in TOML, YAML or JSON. Unknown if there is none.
configured() {
  first_value "$1" "^[{[:space:]]{0,$3}[\"']?$2[\"']? *[:=] *[\"']?([0-9A-Za-z_][0-9A-Za-z_.-]*)[\"',[:space:]}]*(#.*)?\$" ||
    printf %s "$UNKNOWN"
}

name_vercel() {
  if [[ ${OPERANDS[0]} =~ ^(rm|remove|promote|rollback)$ && ${OPERANDS[1]} ]]; then
    name_target 'Vercel project or deployment' "${OPERANDS[*]:1}"
  elif setting VERCEL_PROJECT_ID; then
    name_target 'Vercel project' "$VALUE"
  elif option --cwd || [[ -d ${OPERANDS[0]} || -d ${OPERANDS[1]} ]]; then
    PLACE=$WAYS_COMMAND_DIR
    name_target 'the Vercel project in' "${VALUE:-${OPERANDS[${#OPERANDS[@]} - 1]}}"
  else
    VALUE=$(first_value .vercel/project.json '"projectName": *"([^"]+)"' ||
      first_value .vercel/project.json '"projectId": *"([^"]+)"')
    name_target 'Vercel project' "${VALUE:-$UNKNOWN}"
  fi
  if has_flag --prod --production || [[ ${OPERANDS[0]} =~ ^(promote|rollback)$ ]]; then
    name_target environment production
  elif option --target; then
    name_target environment "$VALUE"
  fi
}

name_fly() {
  local config=fly.toml
  if option -c --config; then config=$VALUE; fi
  if [[ ${OPERANDS[0]} == deploy && ${OPERANDS[1]} ]]; then config=${OPERANDS[1]}/$config; fi
  if [[ ${OPERANDS[0]} =~ ^(apps?|destroy)$ ]]; then
    VALUE=${OPERANDS[${#OPERANDS[@]} - 1]}
  else
    option -a --app || setting FLY_APP || VALUE=$(configured "$config" app 0)
  fi
  name_target 'Fly app' "$VALUE"
}

name_netlify() {
  option -s --site || setting NETLIFY_SITE_ID || VALUE=$(first_value .netlify/state.json '"siteId": *"([^"]+)"')
  if [[ ${OPERANDS[0]} == sites:delete && ${OPERANDS[1]} ]]; then VALUE=${OPERANDS[1]}; fi
  name_target 'Netlify site' "${VALUE:-$UNKNOWN}"
  if [[ ${OPERANDS[0]} == deploy ]]; then name_target environment production; fi
}

name_wrangler() {
  local configs=(wrangler.json* wrangler.tom[l]) indent=4
  if option -c --config; then configs=("$VALUE"); fi
  [[ ${configs[0]} == *.toml ]] && indent=0
  if [[ ${OPERANDS[0]} =~ ^(d1|r2|kv) ]]; then
    name_target "Cloudflare ${OPERANDS[0]} store" "${OPERANDS[${#OPERANDS[@]} - 1]}"
  else
    option --name --project-name || VALUE=$(configured "${configs[0]}" name "$indent")
    if [[ ${OPERANDS[0]} == delete && ${OPERANDS[1]} ]]; then VALUE=${OPERANDS[1]}; fi
    name_target 'Cloudflare project' "$VALUE"
  fi
  if option -e --env --branch || setting CLOUDFLARE_ENV; then name_target environment "$VALUE"; fi
}

# shellcheck disable=SC2317,SC2329 # called by each_earlier
follow_firebase_use() {
  if [[ $PROGRAM == firebase && ${WORDS[1]} == use ]]; then project=${WORDS[2]/#-*/$UNKNOWN}; fi
}

# `firebase use` is remembered by folder in the user's config, and wins over the default in .firebaserc.
name_firebase() {
  local project='' aliased store=${XDG_CONFIG_HOME:-$HOME/.config}/configstore/firebase-tools.json
  if [[ -f $store && $(<"$store") =~ \""$PWD"\":\ *\"([^\"]+)\" ]]; then project=${BASH_REMATCH[1]}; fi
  each_earlier "$WAYS_COMMAND_EARLIER" follow_firebase_use
  if option -P --project; then project=$VALUE; fi
  if [[ ${project:-default} =~ ^[0-9A-Za-z_-]+$ ]]; then
    aliased=$(first_value .firebaserc "\"${project:-default}\": *\"([^\"]+)\"")
  fi
  TARGET_NAMES+=("$project")
  name_target 'Firebase project' "${aliased:-${project:-$UNKNOWN}}"
}

name_serverless() {
  local config=serverless.yml
  if option -c --config; then config=$VALUE; fi
  name_target 'Serverless service' "$(configured "$config" service 0)"
  option -s --stage || VALUE=$UNKNOWN
  name_target stage "$VALUE"
  if option -r --region; then name_target region "$VALUE"; fi
}

name_heroku() {
  if [[ ${OPERANDS[0]} =~ ^(apps:)?destroy$ && ${OPERANDS[1]} ]]; then
    name_target 'Heroku app' "${OPERANDS[1]}"
  elif option -a --app --confirm || setting HEROKU_APP; then
    name_target 'Heroku app' "$VALUE"
  elif option -r --remote; then
    PLACE=$WAYS_COMMAND_DIR
    name_target 'the Heroku app of remote' "$VALUE"
  else
    name_target 'Heroku app' "$UNKNOWN"
  fi
}

name_other() {
  case $PROGRAM in
    cap) VALUE=${OPERANDS[0]} ;;
    eb) VALUE=${OPERANDS[1]} ;;
    *) option -e --environment --stage -d --destination --project-ref ;;
  esac
  PLACE=$WAYS_COMMAND_DIR
  name_target "$PROGRAM environment" "${VALUE:-$UNKNOWN}"
}

load_tool "$WAYS_COMMAND_WORDS" || exit 0
case $PROGRAM in
  wrangler*) OPTIONS=${OPTIONS/ --remote/} ;;
  railway) OPTIONS=${OPTIONS/ -d / } ;;
esac
parse_options "$OPTIONS"
is_rehearsal --build-only --noDeploy --local && exit 0
[[ ($PROGRAM == git || $PROGRAM == cap) ]] && has_flag -n && exit 0
[[ $PROGRAM == vercel* && ${OPERANDS[0]} =~ ^(build|pull|dev|ls|list|logs|inspect)$ ]] && exit 0
[[ $PROGRAM == vercel* && ${OPERANDS[1]} == status ]] && exit 0
enter_command_folder "$WAYS_COMMAND_DIR"

PROGRAM=${PROGRAM%@*}
case $PROGRAM in
  vercel) name_vercel ;;
  fly | flyctl) name_fly ;;
  netlify | netlify-cli | ntl) name_netlify ;;
  wrangler) name_wrangler ;;
  firebase | firebase-tools) name_firebase ;;
  serverless | sls) name_serverless ;;
  heroku) name_heroku ;;
  git) name_target 'the app behind the git remote' "${OPERANDS[1]}" ;;
  *) name_other ;;
esac
if [[ $UNSETTLED || $PROGRAM == git ]]; then name_folder folder "$WAYS_COMMAND_DIR"; fi

# Operands past the subcommand can be secrets, as in `config:set KEY=value`.
if [[ ${OPERANDS[*]:0:3} =~ $DELETES && ${OPERANDS[*]} != *=* && ! ${OPERANDS[0]} =~ ^(env|secret|config) ]]; then
  report_loss "$PROGRAM ${OPERANDS[*]}" 'cannot be undone'
else
  report_change "$PROGRAM ${OPERANDS[0]:-deploy}"
fi
