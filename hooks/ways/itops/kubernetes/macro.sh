#!/usr/bin/env bash
# The session's context and namespace, and the context that the command names. Never contacts the cluster.
# Read by kubectl: KUBECONFIG
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

# Its paths may be relative to the folder that we are about to leave.
[[ $KUBECONFIG ]] && IFS=: read -r -a paths < <(lines "$KUBECONFIG") && KUBECONFIG=''
for path in "${paths[@]}"; do
  [[ $path == /* ]] || path=$PWD/$path
  KUBECONFIG+=${KUBECONFIG:+:}$path
done
cd / || exit # a version manager's shim would obey the project's files
if context=$(bounded 2 kubectl config current-context) && [[ $context ]]; then
  namespace=$(bounded 2 kubectl config view --minify -o 'jsonpath={..namespace}')
  echo "**The session's context before this call**: $(code "$context")${namespace:+, namespace $(code "$namespace")}"
else
  echo "The session's context is unknown: \`kubectl config current-context\` names none."
fi
if named=$(option_value "$WAYS_COMMAND_WORDS" --context --kube-context --kubeconfig) || named=$WAYS_VAR_KUBECONFIG && [[ $named ]]; then
  echo "The command chooses its own context or kubeconfig: $(code "$named")"
fi
warn_of_production "$WAYS_PRODUCTION" "${named:-$context}" "${named:-$namespace}"
