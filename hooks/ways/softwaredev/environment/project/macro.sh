#!/usr/bin/env bash
# What the project's files settle about its tools, and what is uncommitted. Nothing of the project's is run.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

exec 3< <(status_records) # git works while the files are read
room=514 # 600 with the way's title and the line about the root

# say LABEL MOST ITEM...: as many of the items as there is room for.
say() {
  local most list
  [[ $3 ]] || return 0
  for ((most = $2; most > 0; most--)); do
    set_list "$1" "$most" "${@:3}"
    if ((${#list} < room)); then
      lines "$list"
      room=$((room - ${#list} - 1))
      return
    fi
  done
}

# say_commands LABEL: the project's own script or target, or else those of each language.
say_commands() {
  local own='^(make |just |(deno )?task |scripts?/|bin/)'
  [[ ${commands[0]} =~ $own ]] && commands=("${commands[0]}")
  say "$1" 3 "${commands[@]:0:3}"
  has_commands+=${commands[0]}
}

found=()
[[ -e package.json ]] && node_manager && found+=("$manager")
python_manager && found+=("$manager")
[[ -e Cargo.toml ]] && found+=(cargo)
[[ -e Gemfile ]] && found+=(bundler)
[[ -e composer.json ]] && found+=(composer)
say "Package manager" 4 "${found[@]}"

found=()
for name in .venv venv; do [[ -f $name/pyvenv.cfg ]] && found+=("$name"); done
say "Python environment" 2 "${found[@]}"

test_commands
say_commands Tests

entry_points lint
{ [[ -e ruff.toml || -e .ruff.toml ]] || contains pyproject.toml '^\[tool\.ruff'; } && python_command ruff check
[[ -e .golangci.yml || -e .golangci.yaml ]] && commands+=("golangci-lint run")
[[ -e .rubocop.yml ]] && contains Gemfile "^[^#$NL]*rubocop" && commands+=("bundle exec rubocop")
say_commands Lint

entry_points typecheck type-check check-types check:types mypy
{ [[ -e pyrightconfig.json ]] || contains pyproject.toml '^\[tool\.pyright'; } && python_command pyright
# Which paths it is given is the project's choice, and often only CI has it.
{ [[ -e mypy.ini ]] || contains pyproject.toml '^\[tool\.mypy'; } && python_command mypy PATH
say_commands Types
# The session may have begun in a subfolder, or in a member with scripts of its own.
[[ $has_commands ]] && echo "These are for the project's root folder."

# A list that takes over a second or two is left out.
found=()
while ((SECONDS < 2)) && IFS= read -r -d '' -t 1 record <&3; do found+=("${record:3}"); done
((SECONDS < 2)) && say "Already uncommitted" 6 "${found[@]}"

found=()
for name in [!-]*/{package-lock.json,pnpm-lock.yaml,{yarn,bun,uv,poetry}.lock}; do [[ -e $name ]] && found+=("$name"); done
say "Lock files in subfolders" 3 "${found[@]}"
