#!/usr/bin/env bash
# What the project's files settle about its tools, and what is uncommitted. Nothing of the project's is run.
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

room=555 # 600 with the way's title

# say LABEL MOST LINES: as many of the lines as there is room for.
say() {
  local most text
  [[ $3 ]] || return 0
  for ((most = $2; most > 0; most--)); do
    text=$(lines "$3" | listed "$1" "$most")
    if ((${#text} < room)); then
      echo "$text"
      room=$((room - ${#text} - 1))
      return
    fi
  done
}

managers() {
  [[ -e package.json ]] && node_manager
  python_manager
  [[ -e Cargo.toml ]] && echo cargo
  [[ -e Gemfile ]] && echo bundler
  [[ -e composer.json ]] && echo composer
}

lint_commands() {
  entry_points lint
  { [[ -e ruff.toml || -e .ruff.toml ]] || contains pyproject.toml '^\[tool\.ruff'; } && python_command ruff check
  [[ -e .golangci.yml || -e .golangci.yaml ]] && echo "golangci-lint run"
  [[ -e .rubocop.yml && -e Gemfile ]] && echo "bundle exec rubocop"
}

type_commands() {
  entry_points typecheck type-check check-types check:types mypy
  { [[ -e pyrightconfig.json ]] || contains pyproject.toml '^\[tool\.pyright'; } && python_command pyright
  # Which paths it is given is the project's choice, and often only CI has it.
  { [[ -e mypy.ini ]] || contains pyproject.toml '^\[tool\.mypy'; } && python_command mypy PATH
}

tests=$(test_commands) lint=$(lint_commands) types=$(type_commands)
say "Package manager" 4 "$(managers)"
say "Python environment" 2 "$(for name in .venv venv; do [[ -f $name/pyvenv.cfg ]] && echo "$name"; done)"
say Tests 1 "${tests%%$'\n'*}"
say Lint 1 "${lint%%$'\n'*}"
say Types 1 "${types%%$'\n'*}"
say "Already uncommitted" 6 "$(bounded 1 changed_paths)"
say "Lock files in subfolders" 3 "$(existing [!-]*/{package-lock.json,pnpm-lock.yaml,{yarn,bun,uv,poetry}.lock})"
