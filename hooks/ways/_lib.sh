# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this read what it sets
# What the bundled macros share. They run in repositories that nobody has vetted, so a project's git
# config, links and text are all treated as hostile. Written for bash 3.2 and BSD tools.
# Each `$(...)` costs a process. So the functions that the start of a session waits for set a variable in place of printing.

export LC_ALL=C
unset CDPATH
shopt -s nullglob
NL=$'\n'

SECRET_TEXT='-----BEGIN [A-Z ]*PRIVATE KEY|(AKIA|ASIA)[0-9A-Z]{16}|AIza[0-9A-Za-z_-]{35}'
SECRET_TEXT+='|(gh[pousr]|github_pat|npm|[sr]k_live)_[0-9A-Za-z_]{22}|(glpat|xox[abps]|sk-ant|sk-proj)-[0-9A-Za-z_-]{20}'
SECRET_TEXT+='|://[^/:@ ]+:[^/@ $<{]{8,}@[0-9a-z-]+\.[a-z]'
SECRET_TEXT+="|(secret|SECRET|token|TOKEN|password|PASSWORD|api_?[kK]ey|API_KEY)[\"']? *[:=] *[\"'][0-9A-Za-z/+]{24}"

# Git never works from a repository's own config. It gets a view of the repository, which `ways` makes.
# The hook hands over those of the project and of the command's folder, made without the session's variables.
VIEWS=()
[[ ${GIT_CONFIG_GLOBAL-} ]] || eval "VIEWS=(${WAYS_GIT_VIEWS-})"

# load_view RECORD: set view, git_dir and work_tree, the folder that it was made for, and git's variables.
load_view() {
  eval "set -- $1"
  view_for=$1 view=$2 git_dir=$3 work_tree=$4
  shift 4
  view_variables=("$@")
}

# Ask for the view of the current folder.
make_view() {
  local record
  record=$(command ways git-view) || return
  [[ ${GIT_DIR-}${GIT_WORK_TREE-} ]] || VIEWS+=("$record")
  load_view "$record"
}

# Set `top` to the nearest folder, from this one up, that is work_tree or has a .git. Failing that, to /.
find_top() {
  top=.
  while [[ ! $top -ef $work_tree && ! -e $top/.git && -d $top/.. && ! $top -ef $top/.. ]]; do top+=/..; done
}

# Load the view of the current folder. Fails outside a repository.
find_view() {
  local record top
  work_tree=''
  if [[ ${GIT_DIR-}${GIT_WORK_TREE-} ]]; then
    make_view
    return
  fi
  for record in ${VIEWS[@]+"${VIEWS[@]}"}; do
    load_view "$record"
    find_top
    [[ $view_for -ef . || $top -ef $work_tree ]] && return
  done
  find_top
  [[ -e $top/.git || -e HEAD ]] || { echo "fatal: not a git repository" >&2 && return 128; }
  make_view
}

# in_view COMMAND...: run it from /, where any git that it starts sees the current repository through its view.
in_view() {
  local view_for view git_dir work_tree view_variables
  find_view || return
  (
    export "${view_variables[@]}" PATH="$view/bin:$PATH" GIT_INDEX_FILE="${GIT_INDEX_FILE:-$view/index}"
    cd / && exec "$@"
  )
}

# Git for reading a repository that nobody has vetted.
safe_git() {
  in_view git --no-pager -C "$PWD" "$@"
}

git() {
  safe_git "$@" 2>/dev/null
}

# Move to the top of the work tree; fails outside one.
enter_repo() {
  local view_for view git_dir work_tree view_variables
  find_view 2>/dev/null && [[ $work_tree ]] && cd -- "$work_tree" || return
}

# Empty when HEAD is detached.
current_branch() {
  git symbolic-ref -q --short HEAD
}

# The full ref that work is merged into, the remote's copy for choice.
default_ref() {
  local ref
  # origin/HEAD outlives a branch that was renamed.
  for ref in "$(git symbolic-ref -q refs/remotes/origin/HEAD)" refs/{remotes/origin,heads}/{main,master,trunk}; do
    git show-ref -q --verify "$ref" && echo "$ref" && return
  done
}

branch_of() {
  local name=${1#refs/heads/}
  printf %s "${name#refs/remotes/*/}"
}

# `XY path` and a NUL for each uncommitted file.
status_records() {
  git -c status.renames=false status --porcelain -z --untracked-files=all --ignore-submodules=all
}

# The same, one a line.
changes() {
  status_records | tr '\0\n' '\n?'
}

changed_paths() {
  changes | awk '{ print substr($0, 4) }'
}

# Tracked and unignored files under the current folder that match the pathspecs.
project_files() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

# Of the paths on stdin, those whose name says that they hold credentials.
secret_names() {
  awk '{ name = tolower($0); sub(/.*\//, "", name) }
    name ~ /example|sample|template|\.dist$|\.pub$/ { next }
    name ~ /^\.env($|\.)|\.(env|pem|key|p12|pfx|jks|keystore|tfstate)$|^id_(rsa|dsa|ecdsa|ed25519)/ ||
    name ~ /^(\.netrc|\.pypirc|\.pgpass|kubeconfig|credentials|(credentials|secrets?|service.?account.*)\.(json|ya?ml|toml))$/'
}

# Whether a relative path exists with no link on the way, which could lead out of the project.
unlinked() {
  local path=$1
  [[ -e $path ]] || return
  while [[ ! -L $path ]]; do
    [[ $path == */* ]] || return 0
    path=${path%/*}
  done
  return 1
}

# enter_folder FOLDER: move there. Fails if it is unknown or does not exist yet. An empty one means here.
enter_folder() {
  [[ ! $1 ]] || { [[ $1 != *'<unknown>'* ]] && cd -- "$1" 2>/dev/null; }
}

# option_value QUOTED_WORDS SPELLING...: the last value that the command gives that option.
option_value() {
  local words word spelling before='' value=''
  eval "words=($1)"
  for word in ${words[@]+"${words[@]}"}; do
    for spelling in "${@:2}"; do
      [[ $before == "$spelling" ]] && value=$word
      [[ $word == "$spelling="* ]] && value=${word#*=}
    done
    before=$word
  done
  [[ $value ]] && printf %s "$value"
}

readable() {
  [[ -f $1 && -r $1 ]] && unlinked "$1"
}

# contains FILE REGEX: the file is searched as one text, in which a leading ^ is the start of any line.
contains() {
  readable "$1" && [[ $NL$(<"$1")$NL =~ ${2/#^/$NL} ]] 2>/dev/null
}

# in_table FILE TABLES REGEX: the same, within a TOML table whose name matches TABLES.
in_table() {
  contains "$1" "^\[($2)]([^$NL]|$NL+[^[$NL])*$NL*$3"
}

# first_value FILE REGEX: the first group of the first line that matches.
first_value() {
  readable "$1" && [[ $(grep -E -m 1 -e "$2" -- "$1") =~ $2 ]] && printf %s "${BASH_REMATCH[1]}"
}

# Those of the paths that exist, one a line.
existing() {
  local path
  for path; do
    if [[ -e $path ]]; then printf '%s\n' "${path//$'\n'/?}"; fi
  done
}

# Those of the programs that are on the PATH, one a line.
installed() {
  local program
  for program; do
    if type -P "$program" >/dev/null; then echo "$program"; fi
  done
}

# Set `span` to a stranger's text as one short code span.
set_span() {
  local text=${1:0:400}
  text=${text//<unknown>/(unknown)}
  if ((${#text} > 19)) && [[ $text =~ $SECRET_TEXT ]]; then text='hidden: looks like a secret'; fi
  text=${text//[[:cntrl:]<]/?}
  text=${text//\`/}
  if ((${#text} > 100)); then
    text=${text:0:100}
    while [[ $text == *[![:print:]] && ${#text} -gt 96 ]]; do text=${text%?}; done
    text+=...
  fi
  span=\`$text\`
}

code() {
  local span
  set_span "$1"
  printf %s "$span"
}

# set_list LABEL MOST ITEM...: set `list` to `LABEL: a, b and 3 more`.
set_list() {
  local item span separator=': ' more=$(($# - 2 - $2))
  list=$1
  for item in "${@:3:$2}"; do
    set_span "$item"
    list+=$separator$span
    separator=', '
  done
  if ((more > 0)); then list+=" and $more more"; fi
}

# listed LABEL [MOST]: print such a list of stdin's lines. Fails, silently, if there are none.
listed() {
  local line list items=()
  while IFS= read -r line; do [[ $line ]] && items+=("$line"); done
  ((${#items[@]})) && set_list "$1" "${2:-6}" "${items[@]}" && lines "$list"
}

# lines TEXT: in place of a here-string, for which bash writes a temporary file.
lines() {
  printf '%s\n' "$1"
}

# bounded SECONDS COMMAND...: its output, if it succeeds in time. macOS has no `timeout`.
bounded() {
  local seconds=$1 output
  shift
  if IFS= read -r -d '' -t "$seconds" output < <(
    exec </dev/null 2>/dev/null
    trap 'kill $!' TERM
    "$@" &
    wait $! && printf '\0'
  ); then
    printf %s "$output"
  else
    kill $! 2>/dev/null
    return 1
  fi
}

# warn_of_production KNOWN NAME...: if a name says so, or is one of the words of KNOWN.
warn_of_production() (
  known=" ${1//,/ } " says='(^|[^a-z])(prod|production|prd|live)([^a-z]|$)' denies='(non|pre|not)[-_]?pro?d'
  shift
  shopt -s nocasematch
  for name; do
    if [[ ($name && $known == *" $name "*) || ($name =~ $says && ! $name =~ $denies) ]]; then
      echo "**Warning: this looks like PRODUCTION.** Get the user's go-ahead for each change."
      break
    fi
  done
)

# member_patterns FILE: the globs with which a pnpm-workspace.yaml, package.json or TOML file lists its members.
member_patterns() {
  readable "$1" && awk '
    inside && /^[a-zA-Z]/ { exit }
    inside || sub(/^packages *:|^members *=|.*"workspaces" *:/, "") {
      inside = 1
      sub(/#.*/, "")
      ended = sub(/\].*/, "")
      gsub(/^ *- |"packages" *:|[[{",\r]|\047/, " ")
      for (at = 1; at <= NF; at++) print $at
      if (ended) exit
    }' "$1"
}

# lists_member FOLDER FILE...
lists_member() {
  local file pattern glob found=''
  for file in "${@:2}"; do
    while IFS= read -r pattern; do
      glob=${pattern#!} && glob=${glob#./} && glob=${glob%/}
      # shellcheck disable=SC2053 # a glob, whose lone * must not cross a slash
      [[ $1 == $glob && ($glob == *'**'* || ${1//[!\/]/} == "${glob//[!\/]/}") ]] || continue
      [[ $pattern == !* ]] && return 1
      found=1
    done < <(member_patterns "$file")
  done
  [[ $found ]]
}

# enter_workspace FILE...: move up to the folder of this repository in which one of the files lists this one.
enter_workspace() {
  local folder=$PWD
  while [[ $folder == /*/* && ! -e $folder/.git ]]; do
    folder=${folder%/*}
    (member=${PWD#"$folder"/} && cd -- "$folder" && lists_member "$member" "$@") && cd -- "$folder" && return
  done
  return 1
}

# Set `manager` to the one that package.json declares, else the only one of the `candidates`, which have files here.
node_manager() {
  manager='' candidates=()
  [[ -e package-lock.json || -e npm-shrinkwrap.json ]] && candidates+=(npm)
  [[ -e pnpm-lock.yaml || -e pnpm-workspace.yaml ]] && candidates+=(pnpm)
  [[ -e yarn.lock ]] && candidates+=(yarn)
  [[ -e bun.lock || -e bun.lockb ]] && candidates+=(bun)
  contains package.json '"packageManager" *: *("|[{][^}]*"name" *: *")(npm|pnpm|yarn|bun)[@"]' && manager=${BASH_REMATCH[2]} && return
  ((${#candidates[@]} == 1)) && manager=${candidates[0]}
}

# The same for Python, where plain pip counts as none.
python_manager() {
  manager='' candidates=()
  [[ -e uv.lock ]] || contains pyproject.toml '^\[tool\.uv\.workspace' && candidates+=(uv)
  [[ -e poetry.lock ]] || { [[ ! -e uv.lock ]] && contains pyproject.toml '^\[tool\.poetry'; } && candidates+=(poetry)
  [[ -e pdm.lock ]] && candidates+=(pdm)
  [[ -e Pipfile ]] && candidates+=(pipenv)
  [[ -e pixi.lock ]] && candidates+=(pixi)
  ((${#candidates[@]} == 1)) && manager=${candidates[0]}
}

# The names of the scripts in package.json, less npm's placeholder.
package_scripts() {
  readable package.json && awk -v RS='\001' 'match($0, /"scripts" *: *[{]/) {
    rest = substr($0, RSTART + RLENGTH)
    while (match(rest, /^[ \t\r\n,]*"[^"]*" *: *"([^"\\]|\\.)*"/)) {
      script = substr(rest, 1, RLENGTH)
      rest = substr(rest, RLENGTH + 1)
      split(script, parts, "\"")
      if (script !~ /no test specified/) print parts[2]
    }
  }' package.json
}

# entry_points NAME...: set `commands` to those that run the project's own scripts and targets of these names.
entry_points() {
  local name file manager candidates target recipe
  commands=()
  if [[ -e package.json && ! ${script_names-} ]]; then script_names=$NL$(package_scripts)$NL; fi
  for name; do
    for file in script{,s}/"$name"{,.sh} "bin/$name"; do [[ -f $file ]] && commands+=("$file"); done
    target="^$name *::?[^:=]" recipe="^@?$name( +[^ :$NL]*[*=][^ :$NL]+)* *:[^=]" # one that needs no argument
    { contains Makefile "$target" || contains GNUmakefile "$target"; } && commands+=("make $name")
    { contains justfile "$recipe" || contains Justfile "$recipe"; } && commands+=("just $name")
    contains Taskfile.yml "^  $name:" && commands+=("task $name")
    contains deno.json "\"$name\" *: *\"deno " && commands+=("deno task $name")
    [[ ${script_names-} == *$NL$name$NL* ]] || continue
    node_manager || { ((${#candidates[@]} == 0)) && manager=npm; } || continue
    # `bun test` ignores the script
    if [[ $name == test && $manager != bun ]]; then commands+=("$manager test"); else commands+=("$manager run $name"); fi
  done
}

# python_command PROGRAM WORD...: add to `commands` the one that runs it in the project's environment.
# A manager does not install a tool that only pre-commit runs, or that is in an optional extra.
python_command() {
  local manager candidates folder installed_by_default='project|dependency-groups|tool\.(uv|poetry|pdm|pixi)[a-z.-]*'
  for folder in .venv/bin/ venv/bin/ ''; do [[ -e $folder$1 ]] && break; done
  if ! python_manager; then
    [[ $folder || ${#candidates[@]} == 0 ]] && commands+=("$folder$*")
  elif [[ $folder || $1 == python ]] || ! contains pyproject.toml dependenc ||
    in_table pyproject.toml "$installed_by_default" "[\"'$NL]${1}[^-]"; then
    commands+=("$manager run $*")
  fi
}

mentions_pytest() {
  local file
  for file in pyproject.toml setup.cfg tox.ini requirements*.txt; do
    contains "$file" "^[^#$NL]*pytest[^_]" && return
  done
}

# Set `commands`: the project's own entry points first, then what its language implies.
test_commands() {
  local solutions=(*.sln *.slnx *.csproj)
  entry_points test
  if [[ -e pytest.ini || -e conftest.py || -e tests/conftest.py ]] || mentions_pytest; then
    python_command pytest
  elif [[ -e manage.py ]]; then
    python_command python manage.py test
  fi
  contains tox.ini '^\[(tox|testenv)' && commands+=(tox)
  [[ -e noxfile.py ]] && commands+=(nox)
  [[ -e Cargo.toml ]] && commands+=("cargo test")
  [[ -e go.mod ]] && commands+=("go test ./...")
  [[ -e mix.exs ]] && commands+=("mix test")
  [[ -e Package.swift ]] && commands+=("swift test")
  [[ -e deno.json ]] && commands+=("deno test")
  [[ -e tests/Pest.php ]] && commands+=("vendor/bin/pest")
  [[ (-e phpunit.xml || -e phpunit.xml.dist) && ! -e tests/Pest.php ]] && commands+=("vendor/bin/phpunit")
  if [[ -e .rspec ]]; then commands+=("bundle exec rspec"); elif [[ -e bin/rails ]]; then commands+=("bin/rails test"); fi
  if [[ -e mvnw ]]; then commands+=("./mvnw test"); elif [[ -e pom.xml ]]; then commands+=("mvn test"); fi
  if [[ -e gradlew ]]; then commands+=("./gradlew test"); elif [[ -e build.gradle || -e build.gradle.kts ]]; then commands+=("gradle test"); fi
  ((${#solutions[@]} != 1)) || commands+=("dotnet test") # it does not choose among several
}

# `FILE VERSION` for each manifest that states one.
declared_versions() {
  local file version stated="version *[:=] *[\"']?([0-9][0-9A-Za-z.+-]*)"
  version=$(first_value package.json '"version" *: *"([0-9][0-9A-Za-z.+-]*)') && echo "package.json $version"
  for file in pyproject.toml setup.cfg Cargo.toml; do
    in_table "$file" 'project|tool\.poetry|metadata|package|workspace\.package' "$NL$stated" && echo "$file ${BASH_REMATCH[3]}"
  done
  for file in gradle.properties Chart.yaml pubspec.yaml; do
    version=$(first_value "$file" "^$stated") && echo "$file $version"
  done
  version=$(first_value VERSION '^(v?[0-9]+\.[0-9A-Za-z.+-]*)') && echo "VERSION $version"
}

# with_workflows COMMAND...: run it on the GitHub Actions workflows, if there are any.
with_workflows() {
  local file files=()
  for file in .github/workflows/*.y*ml; do
    readable "$file" && files+=("$file")
  done
  ((${#files[@]})) && "$@" "${files[@]}"
}

report_publishing_workflows() {
  with_workflows grep -El -e '^ +tags:( *$| *\[)|(npm|yarn|cargo|uv|poetry) publish|twine upload' \
    -e 'pypi-publish|goreleaser|semantic-release|release-please' | listed "**Workflows that run on a tag or publish**"
}
