#!/usr/bin/env bash
# The selected workspace and backend, read from files: running terraform would load the project's providers.
# shellcheck source-path=SCRIPTDIR source=../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

# The current folder if it is a module; otherwise those below it that have been initialised.
modules() {
  local file
  for file in ./*.tf; do echo . && return; done
  project_files '*.tf' | awk '{ sub(/\/[^\/]*$/, "") } !seen[$0]++' | while IFS= read -r file; do
    if [[ -d $file/.terraform ]]; then printf '%s\n' "$file"; fi
  done | awk 'NR <= 4'
}

follow_command "$WAYS_COMMAND"
forced=$(option_in "$WAYS_COMMAND" 'TF_WORKSPACE|workspace select') || forced=$TF_WORKSPACE
variables=$(option_in "$WAYS_COMMAND" '-?-var-file')

found=$(modules)
if [[ ! $found && ! $forced && ! -d .terraform ]]; then
  echo "No initialised module was found in this folder or below it, so the workspace is unknown."
  exit 0
fi
while IFS= read -r module; do
  data=$module/${TF_DATA_DIR:-.terraform}
  workspace=${forced:-$(first_value "$data/environment" '^([0-9A-Za-z_.-]+)')}
  backend=$(first_value "$data/terraform.tfstate" '"type": *"([a-z0-9]+)"')
  place=${PWD##*/}
  [[ $module == . ]] || place=$module
  line="**Workspace** in $(code "$place"): $(code "${workspace:-default}")"
  if [[ -d $data ]]; then echo "$line, backend $(code "${backend:-local}")"; else echo "$line, not initialised"; fi
  warn_of_production "$WAYS_PRODUCTION" "$workspace" "$place" "$variables"
done <<<"${found:-.}"
