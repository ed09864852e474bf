#!/usr/bin/env bash
# The project's container files, and what a build would copy in. Never contacts the daemon.
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || exit 0

project_files '*Dockerfile*' '*Containerfile' '*compose*.yml' '*compose*.yaml' | listed "**Container files**"
if [[ ! -e .dockerignore ]]; then
  existing .env .env.local .git node_modules .venv | listed "**No \`.dockerignore\`**, so \`COPY . .\` takes in"
elif [[ -e .env ]] && readable .dockerignore && ! contains .dockerignore '^(\*\*/|/)?(\*?\.env|\.?\*+[[:space:]]*$)'; then
  echo "**Warning**: \`.dockerignore\` does not exclude \`.env\`."
fi
existing .nvmrc .node-version .python-version .ruby-version .tool-versions rust-toolchain.toml | listed "**Runtime pinned in**"
installed docker podman hadolint | listed "**Installed**" || echo "Neither docker nor podman is installed, so a build cannot be tried here."
