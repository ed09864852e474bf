#!/usr/bin/env bash
# Whether git would pick up files of credentials. Reads names only.
. "${BASH_SOURCE[0]%macro.sh}../../../../_lib.sh" || exit

if [[ $(git rev-parse --is-inside-work-tree) == true ]]; then
  git ls-files | secret_names | listed "**Warning: tracked by git, and named like secrets**"
  git ls-files --others --exclude-standard | secret_names | listed "**Warning: not ignored, so \`git add -A\` would take them**"
  if git check-ignore -q --no-index .env; then echo "\`.env\` is ignored by git."; else echo "\`.env\` is **not** ignored by git."; fi
fi
existing .env.{example,sample,template} .sops.yaml .gitleaks.toml .secrets.baseline | listed "**Already in use**"
exit 0
