#!/usr/bin/env bash
# Which SSH tools, agent and keys are here. No key is opened.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

# shellcheck disable=SC2317,SC2329 # called through `bounded`
agent_state() {
  local keys
  keys=$(ssh-add -l)
  case $? in
    0) awk 'END { print "running, keys loaded: " NR }' < <(lines "$keys") ;;
    1) echo "running, with no keys loaded" ;;
    *) echo "not running" ;;
  esac
}

installed ssh scp sftp rsync sshpass ssh-add ssh-copy-id mosh | listed "**Tools**" 8
[[ $(installed ssh) ]] || echo "\`ssh\` is not installed."
if [[ $(installed ssh-add) ]]; then
  echo "**Agent**: $(bounded 1 agent_state || echo "did not answer")"
fi

for key in "$HOME"/.ssh/{*.pub,id_*,*.pem}; do
  key=${key##*/}
  echo "${key%.pub}"
done | awk '!seen[$0]++' | listed "**Keys in ~/.ssh**" || echo "**Keys in ~/.ssh**: none"

if [[ -f $HOME/.ssh/config ]]; then
  awk '{ gsub(/[\r"]/, "") } tolower($1) == "host" { for (at = 2; at <= NF && $at !~ /^#/; at++) if ($at !~ /[*?!]/) print $at }' "$HOME/.ssh/config" |
    listed "**Host aliases**" 8
fi
exit 0
