#!/usr/bin/env bash
# Names the cluster and namespaces that a command changes, and a delete that takes data with it.
# Read by the library: KUBECONFIG WAYS_VAR_KUBECONFIG HELM_KUBECONTEXT WAYS_VAR_HELM_KUBECONTEXT HELM_NAMESPACE
# WAYS_VAR_HELM_NAMESPACE WAYS_PRODUCTION
# shellcheck source-path=SCRIPTDIR source=../_cluster.sh
. "${BASH_SOURCE[0]%precheck.sh}../_cluster.sh" || exit

HOLDS_DATA='ns|namespaces?|pvc?|persistentvolume(claim)?s?|crds?|customresourcedefinitions?|sts|statefulsets?|secrets?'
CLUSTER_WIDE='ns|namespaces?|no|nodes?|pv|persistentvolumes?|crds?|customresourcedefinitions?|clusterrole(binding)?s?'
CLUSTER_WIDE+='|sc|storageclass(es)?'

# `KIND NAMESPACE` for each object on stdin. A kind of `?` stands for text that is not plain YAML.
objects() {
  awk 'function flush() { if (kind != "") print tolower(kind), space; kind = space = "" }
    { gsub(/["\047\r]/, "") }
    /^---/ { flush() }
    /^[^ #]/ { inside = /^metadata:/; depth = 0 }
    /^(\{|items:|metadata: *\{)/ { print "?" }
    /^kind:/ { kind = $2 }
    inside && match($0, /^ +[^ #]/) { if (!depth) depth = RLENGTH; if (RLENGTH == depth && $1 == "namespace:") space = $2 }
    END { flush() }'
}

# The same for all that the command is given with -f and -k.
manifest_objects() {
  local source file files namespace
  if option -k --kustomize; then
    namespace=$(first_value "${VALUE%/}/kustomization.yaml" "^namespace: *[\"']?([0-9a-z-]+)")
    echo "kustomization ${namespace:-$UNKNOWN}"
  fi
  option -f --filename
  for source in "${VALUES[@]}"; do
    files=("$source")
    if [[ -d $source ]] && ! has_flag -R --recursive; then files=("${source%/}"/*.{yaml,yml,json}); fi
    ((${#files[@]} > 0 && ${#files[@]} <= 40)) || files=('')
    for file in "${files[@]}"; do
      if [[ $file == - && $WAYS_COMMAND_INPUT == *kind:* ]]; then
        objects < <(lines "$WAYS_COMMAND_INPUT")
      elif readable "$file"; then
        objects <"$file"
      else
        echo '?'
      fi
    done
  done
}

# name_namespaces OBJECTS: those that the objects go to.
name_namespaces() {
  local kind namespace fallback seen=' '
  fallback=$(default_namespace)
  # kubectl refuses an object whose namespace differs from the option's.
  if option -n --namespace; then set -- ''; fi
  while read -r kind namespace; do
    [[ $kind =~ ^($CLUSTER_WIDE)$ ]] && continue
    [[ $kind == '?' ]] && namespace=$UNKNOWN
    namespace=${namespace:-$fallback}
    [[ $seen == *" $namespace "* ]] || name_target namespace "$namespace"
    seen+="$namespace "
  done < <(lines "$1")
}

# names_data OBJECTS: whether they, or the operands, include a kind that holds data.
names_data() {
  local as_list="(^|,)($HOLDS_DATA)([,.]|\$)" with_name=" ($HOLDS_DATA)/" in_manifest=$'(^|\n)'"($HOLDS_DATA) "
  [[ ${OPERANDS[1]} =~ $as_list || ${OPERANDS[*]} =~ $with_name || $1 =~ $in_manifest ]]
}

load_command "$WAYS_COMMAND_WORDS" "$CLUSTER_OPTIONS" || exit 0
is_rehearsal && exit 0
has_flag --local && exit 0
verb=${OPERANDS[0]}
[[ $verb == apply && ${OPERANDS[1]} == view-last-applied ]] && exit 0
[[ $verb == create && ${OPERANDS[1]} == token ]] && exit 0
[[ $verb == set ]] && has_flag --list && exit 0

enter_command_folder "$WAYS_COMMAND_DIR"
find_context "$WAYS_COMMAND_EARLIER"
name_cluster
shopt -s nocasematch
manifests='' sources=''
if [[ $PROGRAM != helm ]] && option -f --filename -k --kustomize; then
  sources=" -f ${VALUES[*]}"
  if option -k --kustomize; then sources=" -k $VALUE"; fi
  manifests=$(manifest_objects)
fi

if has_flag -A --all-namespaces; then
  TARGET+=', all namespaces'
elif [[ $PROGRAM == helm ]]; then
  name_namespaces ''
elif [[ ! $verb =~ ^(drain|cordon|uncordon|taint)$ && ! ${OPERANDS[1]} =~ ^($CLUSTER_WIDE)(/|$) ]]; then
  name_namespaces "$manifests"
fi

action="$PROGRAM ${OPERANDS[*]}$sources"
# shellcheck disable=SC2034 # the library reads it
if [[ $verb == delete && $sources ]]; then PLACE=$WAYS_COMMAND_DIR; fi
if [[ $PROGRAM == helm && $verb =~ ^(uninstall|delete|del|un)$ ]]; then
  report_loss "$action" 'removes the release and the volume claims that it owns'
elif [[ $verb == delete ]] && names_data "$manifests"; then
  if [[ ${OPERANDS[1]} =~ ^(ns|namespaces?)(/|$) ]]; then TARGET_NAMES+=("${OPERANDS[@]:1}"); fi
  report_loss "$action" 'deletes objects that hold data, which cannot be undone'
elif [[ $verb == delete ]] && has_flag --all; then
  report_loss "$action --all" 'deletes every one of them'
else
  report_change "$PROGRAM $verb$sources"
fi
