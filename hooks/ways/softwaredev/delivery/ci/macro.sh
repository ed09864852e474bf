#!/usr/bin/env bash
# The pipelines that exist and how they pin actions.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

existing .github/workflows/*.y*ml .gitlab-ci.yml .circleci/config.yml Jenkinsfile azure-pipelines.yml .buildkite \
  bitbucket-pipelines.yml .travis.yml .drone.yml .woodpecker* .{forgejo,gitea}/workflows | listed "**Pipelines**" 8 || echo "No CI configuration was found in the usual places."

# shellcheck disable=SC2016 # an awk program
with_workflows awk '
  /^[ -]*uses:.*@/ { total++; sub(/^[^@]*@/, ""); sub(/[^0-9a-f].*/, ""); hashes += length($0) == 40 }
  END { if (total) printf "**Actions are pinned** by %s (%d of %d by hash)\n", (hashes * 2 > total ? "hash" : "tag"), hashes, total }'
with_workflows grep -El -e '^[^#]*pull_request_target' | listed "**Run with secrets on PRs from forks**"
installed actionlint zizmor | listed "**Installed checkers**"
exit 0
