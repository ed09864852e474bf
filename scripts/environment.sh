# shellcheck shell=bash
# Sourced by the other scripts: finds a Python that is new enough and makes an environment with it.

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
use_wsl="native Windows is not supported; install and run it in WSL"

# A program started from the Dock has none of these on its PATH.
usual_folders=(
  /opt/homebrew/bin /usr/local/bin /opt/local/bin /Library/Frameworks/Python.framework/Versions/3.*/bin
  ~/.local/bin ~/.local/share/uv/python/*/bin ~/.pyenv/versions/3.*/bin ~/{miniforge3,miniconda3,anaconda3}/bin
)
search_path=$PATH$(printf ':%s' "${usual_folders[@]}")

on_windows() {
  [[ $OSTYPE == msys* || $OSTYPE == cygwin* ]]
}

# installed_python NEWEST: one from 3.11 to 3.NEWEST that can make an environment
installed_python() {
  local python fits="import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $1))"
  local names=(python3 python3.{14,13,12,11,15} python)
  [[ -z ${PYTHON:-} ]] || names=("$PYTHON")
  while read -r python; do
    if "$python" -I -c "$fits" </dev/null 2>/dev/null; then
      echo "$python"
      return
    fi
  done < <(PATH=$search_path type -ap "${names[@]}")
  return 1
}

# 3.13 is the last for which the model's runtime has a wheel on every Mac.
python_from_uv() (
  [[ -z ${PYTHON:-} ]] || exit 1
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit 1
  echo "Getting Python 3.13 through uv" >&2
  uv=$(PATH=$search_path command -v uv) || uv=$scratch/bin/uv
  [[ -x $uv ]] || python3 -m pip install --quiet --only-binary :all: --target . uv 2>/dev/null || exit 1
  UV_PYTHON_INSTALL_BIN=0 "$uv" python install --quiet 3.13 >&2 && "$uv" python find --system 3.13
)

command_for_python() {
  if [[ -n ${PYTHON:-} ]]; then
    echo "unset PYTHON"
  elif PATH=$search_path command -v brew >/dev/null; then
    echo "brew install python@3.13"
  else
    echo "curl -LsSf https://astral.sh/uv/install.sh | sh && ~/.local/bin/uv python install 3.13"
  fi
}

# After 3.14 some dependencies have no wheel, so such a Python comes last.
find_python() {
  if on_windows; then
    echo "ways: $use_wsl" >&2
    return 1
  fi
  installed_python 14 || python_from_uv || installed_python 99 || {
    echo "ways: no Python 3.11 or later with venv. Run: $(command_for_python)" >&2
    return 1
  }
}

# pip_in FOLDER ARGUMENTS...
pip_in() {
  (cd "$repo" && "$1/bin/python" -I -m pip --quiet --disable-pip-version-check "${@:2}")
}

# make_environment FOLDER PIP_ARGUMENTS...
make_environment() {
  local python
  if ! "$1/bin/python" -Ic 'import pip' 2>/dev/null && ! "$1/bin/python" -Im ensurepip &>/dev/null; then
    python=$(find_python)
    "$python" -I -m venv --clear "$1"
  fi
  pip_in "$1" install "${@:2}"
}

# make_user_environment FOLDER: ways and no more than it needs to run
make_user_environment() {
  local list='import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")'
  local needs options=(--no-compile --prefer-binary)
  make_environment "$1" "${options[@]}" --no-deps .
  needs=$("$1/bin/python" -I -c "$list" <"$repo/pyproject.toml")
  grep -v ^onnxruntime <<<"$needs" >"$1/requirements.txt"
  pip_in "$1" install "${options[@]}" --no-warn-conflicts --requirement "$1/requirements.txt" || {
    echo "ways: a library could not be installed. That takes the network and, where it has no wheel, a compiler" >&2
    return 1
  }
  # No marker can name every system that lacks this wheel. `ways install` says when words are all we have.
  pip_in "$1" install "${options[@]}" "$(grep ^onnxruntime <<<"$needs")" 2>/dev/null || true
  # hf-xet only speeds up large downloads.
  pip_in "$1" uninstall --quiet --yes hf-xet setuptools pip
}
