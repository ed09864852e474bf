description: Set one key in a JSON file, and leave the rest of it as it is
version: "1.0"
tags: [json, files]
params:
  file: {description: The JSON file, example: config.json}
  key: {description: Keys or list positions with dots between them, example: settings.theme}
  value: {type: any, description: "Text, or JSON such as 42, true or [1, 2]", example: dark}
  retype: {default: false, description: "Let a number, true or false replace text, rather than be written as text"}
steps:
  - id: set
    action: json_set
    params: {input_file: "{{file}}", path: "{{key}}", value: "{{value}}", keep_text: "{{not retype}}"}
outputs:
  modified_file: "{{file}}"
  key: "{{key}}"
  value: "{{result.set.value}}"
agent_hints:
  danger_level: moderate
  side_effects: [modifies_file]
  reversible: false
