#!/usr/bin/env bash
# Where ways go, and the project's own.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

echo "**Project ways** go in \`.claude/ways/\`, **personal ways** in $(code "${XDG_CONFIG_HOME:-$HOME/.config}/agent-ways/ways/")."
unlinked .claude/ways || exit 0
existing .claude/ways/{,*/,*/*/,*/*/*/}[!_]*.md | awk '{ print substr($0, 14) }' | listed "**In this project**" 8
exit 0
