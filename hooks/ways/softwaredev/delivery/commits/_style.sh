# shellcheck shell=bash
# shellcheck disable=SC2016,SC2034 # awk text, for the scripts that source this
# How the macro and the precheck tell the style of a commit's subject.

STYLES='
  BEGIN {
    name["typed"] = "Conventional Commits, `type(scope): summary`"
    name["ticket"] = "a ticket key first, taken from the branch or the task and never invented"
    name["emoji"] = "an emoji first"
    name["tag"] = "`[area] summary`"
    name["area"] = "`area: summary`"
    name["lower"] = "a plain lower-case subject, no prefix"
    name["plain"] = "a plain capitalised subject, no prefix"
  }
  function style_of(subject) {
    if (subject ~ /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: /) return "typed"
    if (subject ~ /^[[(]?[A-Z][A-Z0-9]+-[0-9]+/) return "ticket"
    if (subject ~ /^(:[a-z_]+:|\360\237|\342)/) return "emoji"
    if (subject ~ /^\[[^]]+\]/) return "tag"
    if (subject ~ /^[^ :]+(, [^ :]+)*: /) return "area"
    return subject ~ /^[a-z]/ ? "lower" : "plain"
  }'
