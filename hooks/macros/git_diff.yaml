description: Show which files a range of commits changed, then the patch
version: "1.0"
tags: [git]
env: [GIT_*]
params:
  range: {default: HEAD~1..HEAD, description: "A commit or a range; HEAD shows what is not committed yet"}
steps:
  - id: diff
    action: run_command
    params:
      # After --end-of-options, a range such as --output=FILE cannot act as an option.
      command: |
        . "$(ways macro shell-library)" || exit
        safe_git diff --no-ext-diff --ignore-submodules=dirty --stat --patch --end-of-options {{range}}
      cwd: "{{workspace}}"
agent_hints:
  danger_level: safe
  side_effects: []
