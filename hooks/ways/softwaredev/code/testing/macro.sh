#!/usr/bin/env bash
# The project's test command, read from its files and never run.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

test_commands
if ((${#commands[@]})); then
  echo "**Test command**: $(code "${commands[0]}")"
  printf '%s\n' "${commands[@]:1}" | listed "**Also**" 4
else
  echo "No test command is certain from the files at the project's root; see its README or CI."
fi
package_scripts | grep '^test:' | listed "**Other test scripts in package.json**"

project_files . | awk '
  /(^|\/)test_[^\/]*\.py$|_(test|spec)\.[a-z]+$|\.(test|spec)\.[a-z]+$|[a-z]Tests?\.(java|kt|cs|php|swift)$/ {
    folder = $0
    sub(/[^\/]*$/, "", folder)
    if (++count[folder] > most) { most = count[folder]; example = $0 }
  }
  END { print example }' | listed "**A test to follow**"
exit 0
