#!/usr/bin/env bash
# The project's container files, and what a build would copy in. Never contacts the daemon.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

# The one operand of a build command, or this folder if the way came for another reason.
build_context() {
  local word before='' operands=()
  local switches='^(-q|--(quiet|no-cache|pull|load|push|rm|force-rm|check))$'
  eval "set -- $WAYS_COMMAND_WORDS"
  while [[ $1 && $1 != build && $1 != *compose ]]; do shift; done
  [[ $1 == *compose ]] && return 1
  [[ $1 ]] || set -- build .
  for word in "${@:2}"; do
    [[ $word != -* && ($before != -* || $before == *=* || $before =~ $switches) ]] && operands+=("$word")
    before=$word
  done
  ((${#operands[@]} == 1)) && printf %s "${operands[0]}"
}

# The last line that matches decides.
ignores_env() {
  local line glob ignored=''
  while read -r line || [[ $line ]]; do
    glob=${line%$'\r'} && glob=${glob#!} && glob=${glob#./} && glob=${glob#/} && glob=${glob#'**/'}
    # shellcheck disable=SC2053 # a glob
    [[ .env == ${glob%/} ]] || continue
    if [[ $line == !* ]]; then ignored=''; else ignored=1; fi
  done <.dockerignore
  [[ $ignored ]]
}

report_context() (
  context=$(build_context) && enter_folder "$context" || exit
  if [[ ! -e .dockerignore ]]; then
    existing .env .env.local .git node_modules .venv |
      listed "**No \`.dockerignore\`** in $(code "$context"), so in a build of that folder \`COPY . .\` takes in"
  elif [[ -e .env ]] && readable .dockerignore && ! ignores_env; then
    echo "**Warning**: the \`.dockerignore\` in $(code "$context") does not exclude \`.env\`."
  fi
)

enter_folder "$WAYS_COMMAND_DIR" || exit 0

project_files '*Dockerfile*' '*Containerfile' '*compose*.yml' '*compose*.yaml' | listed "**Container files**"
# These take the place of .dockerignore in some builds.
[[ $(project_files ':(glob)**/?*.dockerignore' '*.containerignore') ]] || report_context
existing .nvmrc .node-version .python-version .ruby-version .tool-versions rust-toolchain.toml | listed "**Runtime pinned in**"
installed docker podman hadolint | listed "**Installed**" || echo "Neither docker nor podman is installed, so a build cannot be tried here."
