#!/usr/bin/env bash
# The project's test command, read from its files and never run.
# shellcheck source-path=SCRIPTDIR source=../../../_lib.sh
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

# The project's own entry points first, then what its language implies.
test_commands() {
  local file manager
  existing script{,s}/test{,.sh} bin/test
  for file in Makefile GNUmakefile; do
    contains "$file" '^test *:([^=]|$)' && echo "make test"
  done
  { contains justfile '^@?test( .*)?:' || contains Justfile '^@?test( .*)?:'; } && echo "just test"
  contains Taskfile.yml '^  test:' && echo "task test"
  if contains package.json '"test" *: *"' && ! contains package.json 'no test specified'; then
    manager=$(node_manager)
    echo "${manager/bun/bun run} test" # `bun test` ignores the script
  fi
  manager=$(python_manager)
  if [[ -e pytest.ini || -e conftest.py || -e tests/conftest.py ]] || mentions_pytest; then
    echo "${manager:+$manager run }pytest"
  elif [[ -e manage.py ]]; then
    echo "${manager:+$manager run }python manage.py test"
  fi
  [[ -e tox.ini ]] && echo tox
  [[ -e noxfile.py ]] && echo nox
  [[ -e Cargo.toml ]] && echo "cargo test"
  [[ -e go.mod ]] && echo "go test ./..."
  [[ -e mix.exs ]] && echo "mix test"
  [[ -e Package.swift ]] && echo "swift test"
  [[ -e deno.json ]] && echo "deno test"
  [[ -e phpunit.xml || -e phpunit.xml.dist ]] && echo "vendor/bin/phpunit"
  if [[ -e .rspec ]]; then echo "bundle exec rspec"; elif [[ -e bin/rails ]]; then echo "bin/rails test"; fi
  if [[ -e mvnw ]]; then echo "./mvnw test"; elif [[ -e pom.xml ]]; then echo "mvn test"; fi
  if [[ -e gradlew ]]; then echo "./gradlew test"; elif [[ -e build.gradle || -e build.gradle.kts ]]; then echo "gradle test"; fi
  for file in *.sln *.csproj; do echo "dotnet test" && break; done
}

mentions_pytest() {
  local file
  for file in pyproject.toml setup.cfg tox.ini requirements*.txt; do
    contains "$file" pytest && return
  done
}

test_commands | {
  if read -r first; then
    echo "**Test command**: $(code "$first")"
    listed "**Also**" 4
  else
    echo "No test command was found at the project's root; see its README or CI."
  fi
}
readable package.json && awk -F '"' '$2 ~ /^test:/ { print $2 }' package.json | listed "**Other test scripts in package.json**"

project_files . | awk '
  /(^|\/)test_[^\/]*\.py$|_(test|spec)\.[a-z]+$|\.(test|spec)\.[a-z]+$|[a-z]Tests?\.(java|kt|cs|php|swift)$/ {
    folder = $0
    sub(/[^\/]*$/, "", folder)
    if (++count[folder] > most) { most = count[folder]; example = $0 }
  }
  END { print example }' | listed "**A test to follow**"
exit 0
