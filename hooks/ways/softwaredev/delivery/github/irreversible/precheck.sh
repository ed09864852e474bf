#!/usr/bin/env bash
# Names what would be deleted, exposed or merged past its checks. It never contacts GitHub.
# shellcheck source-path=SCRIPTDIR source=../../../../_call.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../../_call.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../../_lib.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../../_lib.sh" || exit
# shellcheck source-path=SCRIPTDIR source=../../../_git.sh
. "${BASH_SOURCE[0]%precheck.sh}../../../_git.sh" || exit

# The repository that the command names, else that of its folder. With several remotes, gh has the choice.
repository() {
  local url
  if option -R --repo || VALUE=${WAYS_VAR_GH_REPO-$GH_REPO} && [[ $VALUE ]]; then
    code "$VALUE"
  elif enter_folder "$WAYS_COMMAND_DIR" && url=$(git config --get-regexp '^remote\..*\.url$') && [[ $url != *$'\n'* ]]; then
    [[ ${url%.git} =~ [^/:\ ]+/[^/]+$ ]] && code "${BASH_REMATCH[0]}"
  else
    printf "an unknown repository"
  fi
}

load_command "$WAYS_COMMAND_WORDS" '-R --repo -X --method -b --body -t --subject -F --body-file -A --author-email --match-head-commit --visibility -e --env -o --org -a --app -H --header -f -q --jq ' || exit 0
asks_for_help && exit 0
kind=${OPERANDS[0]-} action=${OPERANDS[1]-} target=''
[[ ${OPERANDS[2]-} ]] && target=$(code "${OPERANDS[2]}")

case "$kind $action" in
  'repo delete' | 'repo archive') echo "This would $action the repository ${target:-$(repository)}." ;;
  'repo edit') option --visibility && echo "This would make the repository ${target:-$(repository)} $(code "$VALUE")." ;;
  'pr merge')
    [[ $target ]] || { enter_folder "$WAYS_COMMAND_DIR" && target="of $(code "$(current_branch)")"; }
    has_flag --admin && echo "This would merge the pull request ${target:-of an unknown branch} in $(repository) past its required reviews and checks."
    ;;
  api\ *) echo "This would delete $(code "$action") through the API." ;;
  *)
    if option -o --org; then owner=$(code "$VALUE"); else owner=$(repository); fi
    [[ $kind == gist || $kind == project ]] && owner="your account"
    [[ $action == delete-asset ]] && kind="asset $(code "${OPERANDS[3]-}") of the release"
    echo "This would delete the $kind ${target:-that is chosen} of $owner for good."
    ;;
esac
exit 0
