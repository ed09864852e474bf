#!/usr/bin/env bash
# Solo or team, likely reviewers and the pull request template.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

# People other than the user in `git log ARGS`, most commits first.
other_authors() {
  git log --no-merges --format='%aE%x09%aN' "$@" |
    ME="$(git config user.email)" MY_NAME="$(git config user.name)" awk -F '\t' '
      tolower($1) == tolower(ENVIRON["ME"]) || $2 == ENVIRON["MY_NAME"] || /\[bot\]/ { next }
      !commits[$2]++ { names[++total] = $2 }
      END { for (at = 1; at <= total; at++) print commits[names[at]] "\t" at "\t" names[at] }' |
    sort -k 1,1rn -k 2,2n | awk -F '\t' 'NR <= 3 { print $3 }'
}

authors_of_changed_files() {
  local base path paths=()
  base=$(default_ref) || return 0
  while ((${#paths[@]} < 50)) && IFS= read -r -d '' path; do
    paths+=(":(literal)$path")
  done < <(git diff --name-only -z --no-renames "$base...HEAD" --)
  ((${#paths[@]})) && bounded 1 other_authors -n 100 --since=2.years "$base" -- "${paths[@]}"
}

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
enter_repo || { echo "This folder is not in a git repository."; exit 0; }

source="by the git log; \`gh\` is not installed"
if [[ $(installed gh) ]]; then
  source="by the git log; \`gh\` got no answer from GitHub"
  exec 3< <(bounded 2 in_view gh api user --jq .login)
  logins=$(bounded 2 in_view gh api 'repos/{owner}/{repo}/contributors?per_page=100' --jq '.[] | select(.type != "Bot") | .login')
  read -r me <&3
fi

if [[ $logins ]]; then
  source="on GitHub"
  count=$(awk 'END { print NR }' < <(lines "$logins"))
else
  # One person often commits under two names or from two addresses.
  count=$(git log -n 500 --format='%aE%x09%aN' HEAD -- | awk -F '\t' '
    !/\[bot\]/ { people += !(tolower($1) in known || tolower($2) in known); known[tolower($1)]; known[tolower($2)] }
    END { print people + 0 }')
fi

if ((count == 0)); then
  echo "**Context**: no commits yet"
elif [[ ! $logins && $count -le 2 && $(git rev-parse --is-shallow-repository) == true ]]; then
  echo "**Context**: solo or team is unknown, since this clone has only part of the history."
elif ((count <= 2)); then
  echo "**Context**: Solo/pair project (contributors: $count, $source). A PR is optional."
else
  [[ $logins ]] && ((count == 100)) && count="100 or more"
  echo "**Context**: Team project ($count contributors, $source). A PR with a review is recommended."
  authors_of_changed_files | listed "**Likely reviewers, who last worked on these files**"
  if [[ $logins ]]; then
    ME=$me awk '$0 != ENVIRON["ME"] && ++shown <= 3' < <(lines "$logins")
  else
    other_authors -n 200 HEAD --
  fi | listed "**Most active, as possible reviewers**"
fi

existing {.github/,,docs/}CODEOWNERS | listed "**Code owners**"
shopt -s nocaseglob
existing {.github/,,docs/}pull_request_templat[e]{.md,.txt,/*.md} | listed "**PR template to fill in**"
exit 0
