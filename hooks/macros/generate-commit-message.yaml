description: Draft a commit message for the staged changes, or else the unstaged ones
version: "1.0"
tags: [git]
env: [GIT_*]
params:
  note: {default: "", rest: true, description: Anything that the message should mention}
steps:
  - id: changes
    action: run_command
    params:
      command: |
        . "$(ways macro shell-library)" || exit
        safe_git rev-parse --git-dir > /dev/null || exit
        which=--cached
        safe_git diff --cached --ignore-submodules=dirty --quiet && which=
        safe_git diff $which --no-ext-diff --ignore-submodules=dirty --stat --patch | head -c 200000
  - branch:
      on: "{{result.changes == ''}}"
      cases:
        true:
          - end: {status: failure, output: There are no changes to describe; stage some first.}
  - id: subjects
    action: run_command
    params:
      command: . "$(ways macro shell-library)" && safe_git log -10 --format=%s
      check: false
  - agent: default
    tools: []
    input: |
      Write the commit message for the diff below, and reply with that message alone.
      Keep the subject under 72 characters and in the style of the recent ones.
      Add a body only if the reason for the change needs explaining. {{note}}

      Recent subjects:
      {{result.subjects.stdout}}
      Diff:
      {{result.changes}}
agent_hints:
  danger_level: safe
  side_effects: [asks_a_model]
