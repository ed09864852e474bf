#!/usr/bin/env bash
# Names the module and workspace that a command changes, and whether it destroys resources or state.
# Read by the library: TF_WORKSPACE WAYS_VAR_TF_WORKSPACE TF_DATA_DIR WAYS_VAR_TF_DATA_DIR AWS_PROFILE
# WAYS_VAR_AWS_PROFILE WAYS_PRODUCTION
# shellcheck source-path=SCRIPTDIR source=../_workspace.sh
. "${BASH_SOURCE[0]%precheck.sh}../_workspace.sh" || exit

load_command "$WAYS_COMMAND_WORDS" "$TERRAFORM_OPTIONS" || exit 0
is_rehearsal && exit 0
folder=${WAYS_COMMAND_DIR:-$PWD}
if option --working-dir --terragrunt-working-dir; then
  if [[ $VALUE == /* ]]; then folder=$VALUE; else folder+=/$VALUE; fi
fi
label='Terraform module'
if [[ ${OPERANDS[0]} =~ ^(run-all|stack)$ ]] || has_flag --all; then label='every Terraform module under'; fi
while [[ ${OPERANDS[0]} =~ ^(run-all|stack|run)$ ]]; do shift_operands; done
name_folder "$label" "$folder"

if workspace=$(chosen_workspace "$folder" "$WAYS_COMMAND_EARLIER"); then
  name_target workspace "$workspace"
elif [[ $PROGRAM == terragrunt ]]; then
  : # it runs in a copy of the module, and the folder is what tells environments apart
elif enter_folder "$folder"; then
  name_target workspace "$(saved_workspace "$(data_folder .)")"
else
  name_target workspace "$UNKNOWN"
fi
VALUES=()
option -var-file --var-file
for file in "${VALUES[@]}"; do name_target variables "$file"; done
if setting AWS_PROFILE && ! is_unknown "$VALUE"; then name_target 'AWS profile' "$VALUE"; fi

verb=${OPERANDS[0]}
if [[ $verb == destroy ]] || has_flag -destroy --destroy; then
  if option -target --target; then
    report_loss "$PROGRAM destroy" "destroys $(shown "${VALUES[*]}") and what depends on it"
  else
    report_loss "$PROGRAM destroy" 'destroys every resource in the state'
  fi
elif [[ $verb == force-unlock ]]; then
  report_loss "$PROGRAM force-unlock" 'breaks a lock that a run may still hold'
elif [[ "${OPERANDS[*]} " =~ ^(state\ (rm|push)|workspace\ delete)\  ]]; then
  report_loss "$PROGRAM ${OPERANDS[*]}" 'discards state'
else
  report_change "$PROGRAM $verb"
fi
