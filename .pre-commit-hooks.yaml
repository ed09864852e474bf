- id: ways-lint
  name: Lint ways
  description: Check the repository's .claude/ways and .claude/ways.yaml for mistakes.
  language: python
  entry: ways author lint .
  # The whole folder every time: deleting a script or a twin file breaks a way that did not change.
  pass_filenames: false
  always_run: true
