#!/usr/bin/env bash
# Tracked files over 800 and over 500 lines.
# Changing scan_exclude means copying this way, and the copy may have no _lib.sh above it.
library=${BASH_SOURCE[0]%macro.sh}../../../_lib.sh
[[ -f $library ]] || library=$(ways macro shell-library)
. "$library" || exit

scan_exclude() {
  local way
  for way in "${BASH_SOURCE[0]%macro.sh}"{quality,way}.md; do
    [[ -f $way ]] && awk '
      { sub(/\r$/, "") }
      /^---/ && ++fences == 2 { exit }
      sub(/^scan_exclude:[ \t]*/, "") {
        sub(/[ \t]+(# .*)?$/, "")
        if (/^".*"$/) gsub(/\\\\/, "\\")
        print (/^["\047].*["\047]$/ ? substr($0, 2, length - 2) : $0)
      }' "$way"
  done
}

if [[ $(git rev-parse --is-inside-work-tree) != true ]]; then
  echo "File lengths were not scanned: this folder is not in a git repository."
  exit 0
fi

EXCLUDE=$(scan_exclude)
export EXCLUDE
if ! awk 'BEGIN { exit "" ~ ENVIRON["EXCLUDE"] && 0 }' 2>/dev/null; then
  echo "scan_exclude is not a valid extended regex, so nothing was excluded."
  EXCLUDE=
fi

# git grep skips binaries and links, and reads on every core.
git grep -I -c -e '' | awk -F : '
  $NF > 500 {
    path = substr($0, 1, length - length($NF) - 1)
    if (ENVIRON["EXCLUDE"] == "" || path !~ ENVIRON["EXCLUDE"]) print $NF, path
  }' | sort -rn | awk '
  function report(title, group, most,    at) {
    if (!count[group]) return
    print title
    for (at = 1; at <= count[group] && at <= most; at++) print row[group, at]
    if (count[group] > most) print "- and " count[group] - most " more"
  }
  {
    path = substr($0, length($1) + 2)
    gsub(/[`<\001-\037]/, "?", path)
    if (length(path) > 120) path = "..." substr(path, length(path) - 116)
    group = $1 > 800
    row[group, ++count[group]] = "- `" path "` (" $1 " lines)"
  }
  END {
    if (!NR) print "No tracked source file is over 500 lines."
    report("**Priority (over 800 lines)**, likely to need splitting:", 1, 8)
    report("**Review (over 500 lines)**, worth watching:", 0, 5)
  }'
