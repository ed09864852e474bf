#!/usr/bin/env bash
# The parent way's report, read afresh for the command in WAYS_COMMAND.
exec "$BASH" "${BASH_SOURCE[0]%macro.sh}../macro.sh"
