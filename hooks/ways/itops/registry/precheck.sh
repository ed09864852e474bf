#!/usr/bin/env bash
# Names the repository that an image or chart is pushed to, or deleted from.
# Read by the library: WAYS_PRODUCTION
# shellcheck source-path=SCRIPTDIR source=../_target.sh
. "${BASH_SOURCE[0]%precheck.sh}../_target.sh" || exit

OPTIONS='-t --tag -f --file -o --output --platform --build-arg --context -c -H --host --config -p --project-name'
OPTIONS+=' --creds --dest-creds --src-creds --authfile --username -u --password --builder --profile --env-file'

# name_repository IMAGE: without its tag, so that each new version is not a new target.
name_repository() {
  local image=${1#*://} name host
  image=${image%@sha256:*}
  image=${image##*@}
  name=${image##*/}
  image=${image%"$name"}${name%%:*}
  host=${image%%/*}
  if [[ $PROGRAM != podman && $PROGRAM != buildah ]] && ! is_unknown "$image"; then
    [[ $image == */* && ($host == *[.:]* || $host == localhost) ]] || image=docker.io/$image
  fi
  [[ " ${TARGET_NAMES[*]} " == *" $image "* ]] || name_target 'image repository' "${image:-$UNKNOWN}"
}

load_command "$WAYS_COMMAND_WORDS" "$OPTIONS" || exit 0
is_rehearsal --print --check && exit 0
last=${OPERANDS[${#OPERANDS[@]} - 1]}
case "$PROGRAM ${OPERANDS[*]} " in
  *-compose\ * | *' compose '* | *' bake '*)
    name_folder 'the image repositories named by the build files in' "$WAYS_COMMAND_DIR"
    ;;
  *' build '* | *' imagetools create '*)
    option --push && [[ $VALUE == false ]] && exit 0
    option -t --tag || VALUES=("$UNKNOWN")
    for tag in "${VALUES[@]}"; do name_repository "$tag"; done
    ;;
  'oras push '*) name_repository "${OPERANDS[1]}" ;;
  'skopeo copy '*)
    [[ $last == docker://* ]] || is_unknown "$last" || exit 0
    name_repository "$last"
    ;;
  *) name_repository "$last" ;;
esac

if [[ ${OPERANDS[0]} == delete ]]; then
  report_loss "$PROGRAM delete ${last##*/}" 'removes a published image'
else
  report_change "$PROGRAM ${OPERANDS[0]}"
fi
