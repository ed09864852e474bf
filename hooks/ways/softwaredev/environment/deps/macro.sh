#!/usr/bin/env bash
# Which package manager and lock file the project uses.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

# uses MANAGER ADD_COMMAND LOCK_FILE...
uses() {
  local where=''
  [[ $start -ef . ]] || where=" at the workspace's root"
  printf %s "**$1**: add with \`$2\`"
  shift 2
  existing "$@" | listed "; lock file$where" || echo "; no lock file${where:- here}"
}

for_node() (
  node_manager || { enter_workspace pnpm-workspace.yaml package.json && node_manager; }
  case $manager in
    npm) uses npm "npm install NAME" package-lock.json npm-shrinkwrap.json ;;
    ?*) uses "$manager" "$manager add NAME" "$manager"{-lock.yaml,.lock,.lockb} ;;
    *) ((${#candidates[@]})) || echo "Nothing here says which manager \`package.json\` is for." ;;
  esac
  ((${#candidates[@]} > 1)) && echo "**Warning**: lock files of several managers. See which one CI uses."
  if [[ $start -ef . && $(member_patterns pnpm-workspace.yaml; member_patterns package.json) ]]; then
    echo "This is a workspace: add to the package that needs it, not to the root."
  fi
)

for_python() (
  python_manager || { [[ -e pyproject.toml ]] && enter_workspace pyproject.toml && python_manager; }
  if [[ $manager == pipenv ]]; then
    uses pipenv "pipenv install NAME" Pipfile.lock
  elif [[ $manager ]]; then
    uses "$manager" "$manager add NAME" "$manager.lock"
  elif ((${#candidates[@]})); then
    echo "**Warning**: files of several Python managers. See which one CI uses."
  elif [[ -e requirements.in ]]; then
    echo "**pip-tools**: edit \`requirements.in\`, then compile \`requirements.txt\` from it"
  else
    existing pyproject.toml setup.py requirements*.txt | listed "**Python**: install in a virtual environment, and declare it in"
  fi
)

managers() {
  [[ -e package.json ]] && for_node
  for_python
  [[ -e Cargo.toml ]] && (
    [[ -e Cargo.lock ]] || enter_workspace Cargo.toml
    uses cargo "cargo add NAME" Cargo.lock
  )
  [[ -e go.mod ]] && uses go "go get NAME && go mod tidy" go.sum
  [[ -e Gemfile ]] && uses bundler "bundle add NAME" Gemfile.lock
  [[ -e composer.json ]] && uses composer "composer require NAME" composer.lock
  existing pom.xml build.gradle{,.kts} gradle/libs.versions.toml mix.exs Package.swift ./*.csproj environment.y*ml deno.json{,c} |
    listed "**Declared in**"
}

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
start=$PWD
report=$(managers)
echo "${report:-No package manifest was found in this folder.}"
project_files '*/package-lock.json' '*/pnpm-lock.yaml' '*/*.lock' '*/go.sum' |
  awk '!/(^|\/)(fixtures?|testdata|examples?|vendor|node_modules)\//' | listed "**Lock files in subfolders**" 4
exit 0
