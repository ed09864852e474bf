#!/usr/bin/env bash
# Which package manager and lock file the project uses.
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

# uses MANAGER ADD_COMMAND LOCK_FILE...
uses() {
  printf %s "**$1**: add with \`$2\`"
  shift 2
  existing "$@" | listed "; lock file" || echo "; no lock file here"
}

managers() {
  local manager verb=add
  if [[ -e package.json ]]; then
    manager=$(node_manager)
    [[ $manager == npm ]] && verb=install
    uses "$manager" "$manager $verb NAME" package-lock.json pnpm-lock.yaml yarn.lock bun.lock{,b}
    if [[ $(existing package-lock.json pnpm-lock.yaml yarn.lock bun.lock) == *$'\n'* ]]; then
      echo "**Warning**: lock files of several managers. See which one CI uses."
    fi
    if [[ -e pnpm-workspace.yaml ]] || contains package.json '"workspaces"'; then
      echo "This is a workspace: add to the package that needs it, not to the root."
    fi
  fi
  manager=$(python_manager)
  if [[ $manager == pipenv ]]; then
    uses pipenv "pipenv install NAME" Pipfile.lock
  elif [[ $manager ]]; then
    uses "$manager" "$manager add NAME" "$manager.lock"
  elif [[ -e requirements.in ]]; then
    echo "**pip-tools**: edit \`requirements.in\`, then compile \`requirements.txt\` from it"
  else
    existing pyproject.toml setup.py requirements*.txt | listed "**pip**: install in a virtual environment, and declare it in"
  fi
  [[ -e Cargo.toml ]] && uses cargo "cargo add NAME" Cargo.lock
  [[ -e go.mod ]] && uses go "go get NAME && go mod tidy" go.sum
  [[ -e Gemfile ]] && uses bundler "bundle add NAME" Gemfile.lock
  [[ -e composer.json ]] && uses composer "composer require NAME" composer.lock
  existing pom.xml build.gradle{,.kts} gradle/libs.versions.toml mix.exs Package.swift ./*.csproj | listed "**Declared in**"
}

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
found=$(managers)
echo "${found:-No package manifest was found in this folder.}"
project_files '*/package-lock.json' '*/pnpm-lock.yaml' '*/*.lock' '*/go.sum' |
  awk '!/(^|\/)(fixtures?|testdata|examples?|vendor|node_modules)\//' | listed "**Lock files in subfolders**" 4
exit 0
