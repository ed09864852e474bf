#!/usr/bin/env bash
# The commits on the remote that the push would drop.
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

follow_command "$WAYS_COMMAND"
enter_repo || exit 0

remote='' spec='' deletes=''
push='git( +-[Cc] +[^ ]+)* +push +([^;&|]*)' quotes="[\"']"
if [[ $WAYS_COMMAND =~ $push ]]; then
  read -r -a words <<<"${BASH_REMATCH[2]//$quotes/}"
  for word in "${words[@]}"; do
    case $word in
      -d | --delete) deletes=yes ;;
      -* | *'>'*) ;;
      *) if [[ $remote ]]; then spec=${spec:-${word#+}}; else remote=$word; fi ;;
    esac
  done
fi
[[ $spec == :* ]] && deletes=yes
mine=${spec%%:*} target=${spec#*:}
[[ ${target:-HEAD} == HEAD ]] && target=$(current_branch)
target=${target#refs/heads/}

if [[ $remote ]] || ! theirs=$(git rev-parse --symbolic-full-name '@{push}'); then
  theirs=refs/remotes/${remote:-origin}/$target
fi
if ! tip=$(git rev-parse -q --verify --short "$theirs"); then
  echo "No fetched copy of $(code "${target:-HEAD}") on the remote is known here, so what would be lost is unknown."
  exit 0
fi

echo "**Remote tip, as last fetched**: $(code "${theirs#refs/remotes/}") at \`$tip\`"
base=$(default_ref)
if [[ $target == "$(branch_of "$base")" ]]; then echo "**Warning**: this is the default branch."; fi

# What survives a deletion is what the default branch has.
[[ $deletes ]] && mine=$base
lost=$(git log -n 200 --format='%h %aN: %s' "$theirs" "^${mine:-HEAD}" --) || exit 0
listed "**Commits that would be dropped or replaced**" 5 <<<"$lost" || echo "No fetched commit would be dropped."
git log -n 200 --format='%aE %aN' "$theirs" "^${mine:-HEAD}" -- | ME=$(git config user.email) awk '
  tolower($1) != tolower(ENVIRON["ME"]) && !seen[$1]++ { print substr($0, length($1) + 2) }' |
  listed "**Warning: some are other people's**"
exit 0
