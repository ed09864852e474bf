#!/usr/bin/env bash
# The context and namespace that a command would reach.
# Read by the library: KUBECONFIG WAYS_VAR_KUBECONFIG HELM_KUBECONTEXT WAYS_VAR_HELM_KUBECONTEXT HELM_NAMESPACE
# WAYS_VAR_HELM_NAMESPACE
# shellcheck source-path=SCRIPTDIR source=_cluster.sh
. "${BASH_SOURCE[0]%macro.sh}_cluster.sh" || exit

load_command "$WAYS_COMMAND_WORDS" "$CLUSTER_OPTIONS"
enter_command_folder "$WAYS_COMMAND_DIR"
# The report arrives after the command, so a switch that it makes has happened by then.
own_switch=${WAYS_COMMAND_WORDS:+". $WAYS_COMMAND_WORDS '<end>'"}
find_context "$WAYS_COMMAND_EARLIER $own_switch"
name_cluster
if has_flag -A --all-namespaces; then
  TARGET+=', all namespaces'
else
  name_target namespace "$(default_namespace)"
fi
echo "**Target**: $TARGET"
warn_of_production "$WAYS_PRODUCTION" "${TARGET_NAMES[@]}"
