description: Read a file
steps: [{action: read_file, params: {path: missing}}]
