# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this read what it sets
# The context and namespace that a kubectl or helm command would reach. Never contacts the cluster.
# shellcheck source-path=SCRIPTDIR source=../_target.sh
. "${BASH_SOURCE[0]%/*}/../_target.sh" || return

CLUSTER_OPTIONS='-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --kube-apiserver'
CLUSTER_OPTIONS+=' --token --as --as-group -v --v --request-timeout -f --filename -k --kustomize -l --selector'
CLUSTER_OPTIONS+=' --field-selector -o --output -p --patch --type -c --container --timeout --grace-period'
CLUSTER_OPTIONS+=' --values --set --set-string --version --replicas --image --from-literal'

# Sets CONFIGS to the kubeconfig files, and CONFIG_CHOSEN if the call picks them.
find_configs() {
  local paths=$HOME/.kube/config path listed
  CONFIGS=() CONFIG_CHOSEN=''
  if option --kubeconfig || setting KUBECONFIG; then paths=$VALUE; fi
  if option --kubeconfig || set_by_command KUBECONFIG; then CONFIG_CHOSEN=$paths; fi
  IFS=: read -r -a listed < <(lines "$paths")
  for path in "${listed[@]}"; do
    [[ $path == /* ]] || path=$PWD/$path
    if [[ -f $path && -r $path ]]; then CONFIGS+=("$path"); fi
  done
}

# from_configs [CONTEXT]: its namespace, or with no argument the current context. The first file that says wins.
from_configs() {
  ((${#CONFIGS[@]})) || return
  WANTED=$1 awk '
    function value(text) { sub(/^[^:]*: */, "", text); sub(/ +#.*/, "", text); gsub(/["\047\r ]/, "", text); return text }
    function close_item() {
      if (answer == "" && name != "" && name == ENVIRON["WANTED"] && !inline) answer = space == "" ? "default" : space
      name = space = inline = ""
    }
    FNR == 1 || /^[A-Za-z]/ { close_item(); listing = /^contexts:/; depth = 0 }
    /^current-context:/ && ENVIRON["WANTED"] == "" && answer == "" { answer = value($0) }
    !listing { next }
    match($0, /^ *- +/) && (!depth || RLENGTH == depth) { close_item(); depth = RLENGTH; sub(/-/, " ") }
    /context: *\{/ { inline = 1 }
    match($0, /^ *name:/) && RLENGTH == depth + 5 { name = value($0) }
    /^ *namespace:/ { space = value($0) }
    END { close_item(); if (answer == "") exit 1; print answer }' "${CONFIGS[@]}"
}

# For a config that is not plain YAML, or that only this kubectl knows of. One that the call picks is never
# handed to kubectl. It starts from / because a version manager's shim would obey the project's files.
from_kubectl() (
  [[ ! $CONFIG_CHOSEN ]] || exit
  if [[ $KUBECONFIG ]] && ((${#CONFIGS[@]})); then KUBECONFIG=$(IFS=: && echo "${CONFIGS[*]}"); fi
  cd / && bounded 2 kubectl config "$@"
)

# For each_earlier: follows a command that switches the context or its namespace.
follow_switch() {
  parse_options "$CLUSTER_OPTIONS"
  case "$PROGRAM ${OPERANDS[*]}" in
    'kubectl config use-context '* | 'kubectl config use '* | 'kubectl config set current-context '* | 'kubectx '?* | 'kubectl ctx '?*)
      SWITCHED_CONTEXT=${OPERANDS[${#OPERANDS[@]} - 1]} SWITCHED_NAMESPACE=''
      if [[ $SWITCHED_CONTEXT == - ]] || option --kubeconfig; then SWITCHED_CONTEXT=$UNKNOWN; fi
      ;;
    'kubectl config set-context')
      if option -n --namespace; then SWITCHED_NAMESPACE=$VALUE; fi
      ;;
    'kubectl config set-context '* | 'kubens -' | 'kubectl ns -') SWITCHED_NAMESPACE=$UNKNOWN ;;
    'kubens '?* | 'kubectl ns '?*) SWITCHED_NAMESPACE=${OPERANDS[${#OPERANDS[@]} - 1]} ;;
    aws*' update-kubeconfig'* | gcloud*' get-credentials'* | az*' get-credentials'* | doctl*' kubeconfig save'* | \
      'kind create '* | 'kind export '* | 'k3d cluster create'* | 'minikube start'* | 'eksctl create cluster'* | \
      eksctl*write-kubeconfig* | 'oc login'* | 'tsh kube login'*)
      SWITCHED_CONTEXT=$UNKNOWN SWITCHED_NAMESPACE=''
      ;;
  esac
}

# find_context EARLIER: set CONTEXT.
find_context() {
  SWITCHED_CONTEXT='' SWITCHED_NAMESPACE=''
  find_configs
  each_earlier "$1" follow_switch
  if option --context --kube-context || { [[ $PROGRAM == helm ]] && setting HELM_KUBECONTEXT; }; then
    CONTEXT=$VALUE
    if [[ $SWITCHED_NAMESPACE && $CONTEXT != "$SWITCHED_CONTEXT" ]]; then SWITCHED_NAMESPACE=$UNKNOWN; fi
  else
    CONTEXT=${SWITCHED_CONTEXT:-$(from_configs || from_kubectl current-context)}
  fi
  CONTEXT=${CONTEXT:-$UNKNOWN}
}

# The namespace for whatever names none of its own.
default_namespace() {
  local namespace
  if option -n --namespace || { [[ $PROGRAM == helm ]] && setting HELM_NAMESPACE; }; then
    echo "${VALUE:-default}"
  elif [[ $SWITCHED_NAMESPACE ]]; then
    echo "$SWITCHED_NAMESPACE"
  elif is_unknown "$CONTEXT"; then
    echo "$UNKNOWN"
  elif namespace=$(from_configs "$CONTEXT" || from_kubectl view --minify "--context=$CONTEXT" -o 'jsonpath={..namespace}'); then
    echo "${namespace:-default}"
  else
    echo "$UNKNOWN"
  fi
}

name_cluster() {
  name_target 'Kubernetes context' "$CONTEXT"
  if [[ $CONFIG_CHOSEN == [!/]* ]]; then PLACE=$PWD; fi
  if [[ $CONFIG_CHOSEN ]]; then name_target kubeconfig "$(folder_name "$CONFIG_CHOSEN")"; fi
  if option --cluster; then name_target cluster "$VALUE"; fi
  if option -s --server --kube-apiserver; then name_target server "$(without_credentials "$VALUE")"; fi
}
