#!/usr/bin/env bash
# The project's records, and whether ADR tooling is declined, installed or available.
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

CONFIG=docs/architecture/adr.yaml
FIRST_V1_MAJOR=2

# Prints the next number, the folder that holds the records, and the latest one.
records() {
  { project_files '*.md' || existing {,doc/,docs/}{adr,adrs,decisions,architecture}/*.md; } | awk '
    { path = tolower($0) }
    path ~ /(^|\/)(fixtures?|testdata|vendor|node_modules)\// { next }
    path ~ /(^|\/)adr-?[0-9][^\/]*$/ || path ~ /(^|\/)(adrs?|decisions|decision-records|architecture)\/(.*\/)?[0-9]+[-_][^\/]*$/ {
      digits = path
      sub(/.*\//, "", digits)
      if (digits ~ /^20[0-9][0-9]-?[01][0-9]-?[0-3][0-9]/) { dated = $0; next }
      sub(/^adr-?/, "", digits)
      sub(/[^0-9].*/, "", digits)
      if (latest == "" || digits + 0 > highest) { highest = digits + 0; width = length(digits); latest = $0 }
    }
    END {
      if (latest != "") print sprintf("%0" width "d", highest + 1), latest
      else if (dated != "") print "dated", dated
    }'
}

v0_format() {
  echo "**Record format (v0)**: a numbered title, a status and a date, then Context, Decision, Consequences and Alternatives. Existing records win where they differ."
}

installed_guidance() {
  local version contract major
  version=$(first_value "$tool" "^[[:space:]]*TOOL_VERSION *= *[\"']?v?([0-9][0-9.]*)")
  contract=$(first_value "$CONFIG" "^contract: *[\"']?([0-9A-Za-z/._-]+)")
  [[ $contract == adr/v0 ]] && contract=
  major=${version%%.*}
  echo "**ADR tooling is installed**: \`$tool\`, version $(code "${version:-unknown}")"
  if [[ ! $contract ]]; then
    echo "**Commands**: \`$tool new\` starts a record and numbers it, \`$tool list\` shows them, \`$tool lint\` checks them; \`--help\` has the arguments."
    v0_format
    if ((10#0$major >= FIRST_V1_MAJOR)); then
      echo "This tool also supports the adr/v1 contract. Adopting it is a decision for the project: do not add \`contract:\` in passing."
    fi
  elif [[ $contract == adr/v1 ]] && ((10#0$major >= FIRST_V1_MAJOR)); then
    echo "**adr/v1 guide**: \`$CONFIG\` declares the contract, and the tool enforces it."
    echo "- Read that file and a recent record for the fields and values that are allowed."
    echo "- Start a record with \`$tool new\`, not by copying an older one, which may predate the contract."
    echo "- Run \`$tool lint\` before committing. Fix the record, not the contract."
  else
    echo "**Warning**: \`$CONFIG\` declares $(code "$contract"), and this tool cannot enforce that contract. A clean lint proves nothing: follow a recent record, and tell the user that the tool needs updating."
  fi
}

read -r next latest < <(records)
folder=.
[[ $latest == */* ]] && folder=${latest%/*}
if [[ ! $latest ]]; then
  echo "**Records**: none yet; start at \`docs/adr/0001-short-title.md\` unless a tool decides"
elif [[ $next == dated ]]; then
  echo "**Records**: in $(code "$folder/"), named by date like $(code "${latest##*/}")"
else
  echo "**Records**: in $(code "$folder/"); the latest is $(code "${latest##*/}"), so the next number is $(code "$next")"
fi

tool=$WAYS_ADR_TOOL
[[ ! $tool && -f docs/scripts/adr ]] && tool=docs/scripts/adr
if [[ -e .claude/no-adr-tooling ]]; then
  echo "This project has opted out of ADR tooling; write records by hand."
  v0_format
elif [[ $tool ]]; then
  installed_guidance
else
  echo "**ADR tooling is available but not installed.** Offer it once: put an executable \`adr\` tool in \`docs/scripts/\` with its settings in \`$CONFIG\`, or decline with \`touch .claude/no-adr-tooling\`."
  v0_format
fi
