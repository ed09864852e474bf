#!/usr/bin/env bash
# The files that state the API's contract.
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

project_files ':(icase)*openapi*.y*ml' ':(icase)*openapi*.json' ':(icase)*swagger*.y*ml' ':(icase)*swagger*.json' \
  '*schema.graphql' '*.proto' | listed "**API contracts**" 4
exit 0
