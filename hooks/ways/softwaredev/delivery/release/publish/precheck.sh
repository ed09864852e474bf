#!/usr/bin/env bash
# Names what would be published or withdrawn, and where.
# Read by the library: WAYS_COMMAND_CUT
# shellcheck source-path=SCRIPTDIR source=../../../../_call.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../../_call.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../../_lib.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../../_lib.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../_git.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_git.sh" || exit

VALUED='--registry --repository --repository-url --publish-url --index --host --source -r -R --repo --tag --access'
VALUED+=' --otp -w --workspace --filter -F -p --package --manifest-path --token -u --username --password -k --api-key'
VALUED+=' -t --title -n --notes --notes-file --target --version -v --key -s'
[[ $WAYS_COMMAND_WORDS == cargo* ]] && VALUED=${VALUED/ -n / }

note_version_change() {
  local VERB ELSEWHERE
  parse_git && [[ $VERB == tag && ${OPERANDS[0]-} ]] && new_tag=${OPERANDS[0]}
  [[ $PROGRAM != git && ${WORDS[1]-} == version && ${WORDS[2]-} ]] && bumped=${WORDS[2]}
}

check_tags() {
  local tags=() word
  for word in "${OPERANDS[@]:1}"; do
    [[ $word =~ ^(refs/tags/.+|v?[0-9]+\.[0-9][^:]*)$ ]] || continue
    enter_folder "$WAYS_COMMAND_DIR" && git show-ref -q --verify "refs/heads/$word" && continue
    tags+=("${word#refs/tags/}")
  done
  if has_flag --tags --follow-tags; then
    if [[ ! $new_tag ]] && open_repository "$WAYS_COMMAND_DIR"; then
      # With --follow-tags, a tag on a commit that the remote has is taken to have gone with it.
      has_flag --tags && new_tag=$(git for-each-ref --count=1 --sort=-creatordate --format='%(refname:short)' 'refs/tags/*[0-9].[0-9]*')
      [[ $new_tag ]] || new_tag=$(git log --format=%D --decorate-refs='refs/tags/*[0-9].[0-9]*' HEAD --not --remotes -- |
        awk 'sub(/^tag: /, "") { print; exit }')
    fi
    tags+=("${new_tag:-${bumped:+the new $bumped version}}")
  fi
  printf '%s\n' "${tags[@]}" | listed "This would publish a version tag to $(code "${OPERANDS[0]:-origin}")"
}

# `NAME VERSION` from the manifest that the program reads.
manifest_package() {
  local name version file=$1
  if [[ $file == package.json ]]; then
    name=$(first_value "$file" '"name" *: *"([^"]+)')
    version=$(first_value "$file" '"version" *: *"([^"]+)')
  else
    name=$(first_value "$file" "^name *= *[\"']([^\"']+)")
    version=$(first_value "$file" "^version *= *[\"']([^\"']+)")
  fi
  [[ $bumped ]] && version="(after the bump to $bumped)"
  echo "${name:-${PWD##*/}}${version:+ $version}"
}

check_package() {
  local manifest=pyproject.toml registry='' package action=publish word named=''
  case $PROGRAM in
    npm | pnpm | yarn | bun | lerna | changeset | vsce) manifest=package.json ;;
    cargo) manifest=Cargo.toml ;;
  esac
  for word in "${OPERANDS[@]}"; do
    case $word in
      unpublish | yank) action=withdraw ;;
      publish | upload | push | npm | nuget | release | twine) ;;
      *) named+=${named:+ }$word ;;
    esac
  done
  option -w --workspace --filter -p --package --manifest-path && [[ $VALUE && $manifest != pyproject.toml ]] && named=${VALUES[*]}
  option --version && named+=" $VALUE"

  if ! enter_folder "$WAYS_COMMAND_DIR"; then
    package=${named:-an unknown package}
  elif [[ $named && (! -e $manifest || $manifest != pyproject.toml) ]]; then
    package=$named
  else
    package=$(manifest_package $manifest)
  fi
  if option --registry --repository --repository-url --publish-url --index --host --source -s -r && [[ $VALUE ]]; then
    registry=$VALUE
  elif [[ $manifest == package.json ]]; then
    registry=${WAYS_VAR_npm_config_registry:-${WAYS_VAR_NPM_CONFIG_REGISTRY:-$(
      first_value package.json '"registry" *: *"([^"]+)' || first_value .npmrc '^registry *= *([^[:space:]]+)'
    )}}
  else
    registry=${WAYS_VAR_TWINE_REPOSITORY_URL:-${WAYS_VAR_TWINE_REPOSITORY:-$WAYS_VAR_UV_PUBLISH_URL}}
  fi
  # With no registry named, or no package, the folder is what tells two findings apart.
  if [[ $registry ]] && ! is_unknown "$WAYS_COMMAND_DIR$package$registry"; then
    echo "stake: $action ${package//$'\n'/?} at ${registry/\/\/*@///}" >&5
  fi
  if [[ $registry ]]; then
    registry=$(code "${registry/\/\/*@///}")
  else
    registry="the registry that $(code "$PROGRAM") is set up for"
  fi
  echo "This would $action $(code "$package") at $registry, which cannot be taken back."
}

check_publishing() {
  local new_tag='' bumped='' repository=''
  each_earlier "$WAYS_COMMAND_EARLIER" note_version_change
  if parse_git; then
    is_dry_run -n || has_flag -d --delete || check_tags
  elif [[ $PROGRAM == gh || $PROGRAM == glab ]]; then
    has_flag -d --draft && return
    option -R --repo && repository=" of $(code "$VALUE")"
    echo "This would publish the release $(code "${OPERANDS[2]-$UNKNOWN}")$repository."
  elif [[ $PROGRAM != cargo ]] || ! has_flag -n --undo; then
    check_package
  fi
}

load_command "$WAYS_COMMAND_WORDS" "$VALUED" || exit 0
is_rehearsal --snapshot || [[ ${WAYS_VAR_npm_config_dry_run-} == true ]] ||
  run_check check_publishing '' "What this would publish is unknown."
