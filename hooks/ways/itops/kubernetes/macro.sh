#!/usr/bin/env bash
# The context and namespace that a command would reach. Never contacts the cluster.
# shellcheck source-path=SCRIPTDIR source=../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

[[ $(installed kubectl) ]] || { echo "\`kubectl\` is not installed, so the context is unknown."; exit 0; }

# A version manager's shim would obey the project's files, so kubectl starts from /.
if [[ $KUBECONFIG ]]; then
  IFS=: read -r -a configs <<<"$KUBECONFIG"
  KUBECONFIG=
  for config in "${configs[@]}"; do
    [[ $config && $config != /* ]] && config=$PWD/$config
    KUBECONFIG+=${KUBECONFIG:+:}$config
  done
fi
cd / || exit

chooses='--kubeconfig|KUBECONFIG=|--(kube-)?context|use-context|kubectx'
if context=$(option_in "$WAYS_COMMAND" '--context|--kube-context'); then
  context_from="named in the command"
elif [[ $WAYS_COMMAND =~ $chooses ]]; then
  echo "The command chooses its own context or kubeconfig; check which cluster that is."
  exit 0
elif context=$(bounded 2 kubectl config current-context) && [[ $context ]]; then
  context_from="the current one"
else
  echo "No Kubernetes context is set, or \`kubectl\` did not answer."
  exit 0
fi
namespace=$(option_in "$WAYS_COMMAND" '-n|--namespace' ||
  bounded 2 kubectl config view --minify "--context=$context" -o 'jsonpath={..namespace}')

echo "**Context**: $(code "$context") ($context_from), namespace $(code "${namespace:-default}")"
warn_of_production "$WAYS_PRODUCTION" "$context" "$namespace"
