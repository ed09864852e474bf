#!/usr/bin/env bash
# The selected workspace and backend.
# Read by the library: TF_WORKSPACE WAYS_VAR_TF_WORKSPACE TF_DATA_DIR WAYS_VAR_TF_DATA_DIR
# shellcheck source-path=SCRIPTDIR source=_workspace.sh
. "${BASH_SOURCE[0]%macro.sh}_workspace.sh" || exit

# The current folder if it is a module; otherwise those below it that have been initialised.
modules() {
  local file
  for file in ./*.tf; do echo . && return; done
  project_files '*.tf' | awk '{ sub(/\/[^\/]*$/, "") } !seen[$0]++' | while IFS= read -r file; do
    if [[ -d $file/.terraform ]]; then printf '%s\n' "$file"; fi
  done | awk 'NR <= 4'
}

load_command "$WAYS_COMMAND_WORDS" "$TERRAFORM_OPTIONS"
if ! enter_folder "$WAYS_COMMAND_DIR"; then
  echo "The command's folder is not settled or not there yet, so the workspace is unknown."
  exit 0
fi
# The report arrives after the command, so a switch that it makes has happened by then.
own_switch=${WAYS_COMMAND_WORDS:+". $WAYS_COMMAND_WORDS '<end>'"}
forced=$(chosen_workspace "$PWD" "$WAYS_COMMAND_EARLIER $own_switch")
option -var-file --var-file
variables=${VALUES[*]}

found=$(modules)
if [[ ! $found && ! $forced && ! -d .terraform ]]; then
  echo "No initialised module was found in this folder or below it, so the workspace is unknown."
  exit 0
fi
while IFS= read -r module; do
  data=$(data_folder "$module")
  workspace=${forced:-$(saved_workspace "$data")}
  backend=$(first_value "$data/terraform.tfstate" '"type": *"([a-z0-9]+)"')
  place=${PWD##*/}
  [[ $module == . ]] || place=$module
  line="**Workspace** in $(code "$place"): $(shown "$workspace")"
  if [[ -d $data ]]; then
    line+=", backend $(code "${backend:-local}")"
  elif ! is_unknown "$data"; then
    line+=", not initialised"
  fi
  echo "$line"
  warn_of_production "$WAYS_PRODUCTION" "$workspace" "$place" "$variables"
done < <(lines "${found:-.}")
