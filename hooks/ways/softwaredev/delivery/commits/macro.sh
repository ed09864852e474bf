#!/usr/bin/env bash
# The branch, the convention that the log follows, and files that should not be committed.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

# Prints a verdict, then up to three subjects that show it.
convention() {
  git log -n 60 --no-merges --format='%x01%an%x02%s%n%b' HEAD -- | awk '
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
    }
    /^\001/ {
      if (bot = /^[^\002]*\[bot\]\002/) next
      subject[++total] = substr($0, index($0, "\002") + 1)
      count[style[total] = style_of(subject[total])]++
      next
    }
    bot { next }
    /^Signed-off-by: / { if (!signed[total]++) signs++; next }
    NF && !/^[A-Za-z]+-[A-Za-z-]+: / { if (!explained[total]++) bodies++ }
    END {
      if (!total) exit
      # "docs:" and "test:" are also the names of areas.
      if (count["area"] > count["typed"]) count["area"] += count["typed"]
      for (at = 1; at <= total; at++) if (count[style[at]] > count[best]) best = style[at]
      if (mixed = count[best] * 2 <= total) printf "mixed, no one style in the last %d commits", total
      else printf "%s (%d of the last %d commits)", name[best], count[best], total
      printf "; %s have a body", (bodies * 2 > total ? "most" : bodies ? "some" : "none")
      print (signs * 2 > total ? "; signed off (`git commit -s`)" : "")
      for (at = 1; at <= total && shown < 3; at++) if (mixed || style[at] == best) { print subject[at]; shown++ }
    }'
}

# suspects PATHS GREP_OPTION: those that look like secrets, by name or by content.
suspects() {
  local path paths=()
  [[ $1 ]] || return 0
  while ((${#paths[@]} < 2000)) && IFS= read -r path; do paths+=(":(literal)$path"); done < <(lines "$1")
  {
    secret_names < <(lines "$1")
    bounded 1 git grep "$2" -I -l -E -e "$SECRET_TEXT" -- "${paths[@]}"
  } | awk '!seen[$0]++'
}

enter_folder "$WAYS_COMMAND_DIR" || { echo "The folder in which the command runs is unknown, or does not exist yet."; exit 0; }
enter_repo || { echo "This folder is not in a git repository."; exit 0; }

branch=$(current_branch)
if [[ ! $branch ]]; then
  echo "**Branch**: none, HEAD is detached. Outside a rebase, create one first or the commit is easily lost."
elif [[ $branch == "$(branch_of "$(default_ref)")" ]]; then
  echo "**Branch**: $(code "$branch"), the default branch"
else
  echo "**Branch**: $(code "$branch")"
fi

convention | {
  read -r verdict
  echo "**Convention**: ${verdict:-no commits yet to learn one from}"
  listed "**From the log**"
}
existing commitlint.config.* .commitlintrc* .gitlint .gitmessage .pre-commit-config.yaml .husky lefthook.yml |
  listed "**Commit rules and hooks**"

uncommitted=$(changes)
when=${WAYS_COMMAND_WORDS:+before this command}
staged=$(awk '/^[^ ?D]/ { print substr($0, 4) }' < <(lines "$uncommitted"))
# `git add -A && git commit` is one call, so nothing is staged yet when this runs.
unstaged=$(awk '/^.[^ D]/ { print substr($0, 4) }' < <(lines "$uncommitted"))
awk '/^[^ ?]/ { print substr($0, 4) }' < <(lines "$uncommitted") | listed "**Staged ${when:-now}**"
listed "**Not staged${when:+ $when}**" < <(lines "$unstaged")
suspects "$staged" --cached | listed "**Warning: staged files that look like secrets**"
suspects "$unstaged" --untracked | listed "**Warning: unstaged files that look like secrets, keep them out**"
exit 0
