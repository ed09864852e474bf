description: Set one key in a JSON file, and leave the rest of it as it is
version: "1.0"
tags: [json, files]
params:
  file: {description: The JSON file, example: config.json}
  key: {description: Keys or list positions with dots between them, example: settings.theme}
  value: {type: any, description: "Text, or JSON such as 42, true or [1, 2]", example: dark}
steps:
  - id: set
    action: json_set
    params: {input_file: "{{file}}", path: "{{key}}", value: "{{value}}"}
outputs:
  modified_file: "{{file}}"
  key: "{{key}}"
  value: "{{value}}"
agent_hints:
  danger_level: moderate
  side_effects: [modifies_file]
  reversible: false
