#!/usr/bin/env bash
# How much context is left, and the work that is not committed.
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

if [[ $WAYS_CONTEXT_PCT_REMAINING ]]; then
  echo "**Context left**: $WAYS_CONTEXT_PCT_REMAINING% ($WAYS_CONTEXT_REMAINING tokens)"
fi
enter_repo || exit 0
branch=$(current_branch)
changed_paths | listed "**Uncommitted on $(code "${branch:-HEAD}")**" 10
exit 0
