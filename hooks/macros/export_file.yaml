description: Save a copy of a file, or a list of a folder's entries, as a new file
version: "1.0"
tags: [files]
params:
  output: {description: The file to write, example: /tmp/result.txt}
  source: {default: "{{workspace}}", description: The file to copy or the folder to list}
  overwrite: {default: false, description: Replace the output if it exists}
preconditions:
  - file_exists: "{{source}}"
  - file_exists: "{{output | dirname}}"
  - always: overwrite or not output | exists
    message: "{{output}} already exists; add --param overwrite=true to replace it"
steps:
  - branch:
      on: "{{source | is_dir}}"
      cases:
        true:
          - id: listing
            action: run_command
            params: {command: [ls, -1Ap], cwd: "{{source}}"}
          - action: write_file
            params: {path: "{{output}}", content: "{{result.listing.stdout}}", overwrite: "{{overwrite}}"}
      default:
        - action: copy_file
          params: {src: "{{source}}", dst: "{{output}}", overwrite: "{{overwrite}}"}
postconditions:
  - file_exists: "{{output}}"
outputs:
  exported_file: "{{output}}"
agent_hints:
  danger_level: moderate
  side_effects: [creates_file]
  reversible: false
