#!/usr/bin/env bash
# The saved workspace and backend, read from files: running terraform would load the project's providers.
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

# The current folder if it is a module; otherwise those below it.
modules() {
  local file
  for file in ./*.tf; do echo . && return; done
  project_files '*.tf' | awk '{ sub(/\/[^\/]*$/, "") } !seen[$0]++'
}

enter_folder "$WAYS_COMMAND_DIR" || { echo "The command's folder is not settled or not there yet, so the workspace is unknown."; exit 0; }
forced=${WAYS_VAR_TF_WORKSPACE-$TF_WORKSPACE}
names=("$forced" "$(option_value "$WAYS_COMMAND_WORDS" -var-file --var-file)")
shown=0
while IFS= read -r module && ((shown < 4)); do
  [[ -d $module/.terraform ]] || continue
  workspace=$(first_value "$module/.terraform/environment" '^([0-9A-Za-z_.-]+)')
  backend=$(first_value "$module/.terraform/terraform.tfstate" '"type": *"([a-z0-9]+)"')
  [[ $module == . ]] && module=${PWD##*/}
  echo "**Workspace saved before this call** in $(code "$module"): $(code "${workspace:-default}")${backend:+, backend $(code "$backend")}"
  names+=("$module" "$workspace")
  shown=$((shown + 1))
done < <(modules)
((shown)) || echo "No initialised module was found in this folder or below it, so the saved workspace is unknown."
[[ $forced && $forced != '<unknown>' ]] && echo "\`TF_WORKSPACE\` is $(code "$forced")."
warn_of_production "$WAYS_PRODUCTION" "${names[@]}"
