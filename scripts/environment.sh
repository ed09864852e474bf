# shellcheck shell=bash
# Sourced by the other scripts: finds a Python that is new enough and makes an environment with it.

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
  local python newest
  # First a version for which every dependency is known to have wheels, then any that is new enough.
  for newest in 14 99; do
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
      if "$python" -c "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $newest))" 2>/dev/null; then
        echo "$python"
        return
      fi
    done
  done
  echo "ways needs Python 3.11 or later. Install it, or name one with PYTHON=/path/to/python." >&2
  return 1
}

# make_environment FOLDER PIP_ARGUMENTS...
make_environment() {
  local folder=$1 python
  shift
  if ! "$folder/bin/python" -c 'import pip' 2>/dev/null; then
    python=$(find_python)
    "$python" -m venv --clear "$folder"
  fi
  (cd "$repo" && "$folder/bin/python" -m pip install --quiet --disable-pip-version-check "$@")
}
