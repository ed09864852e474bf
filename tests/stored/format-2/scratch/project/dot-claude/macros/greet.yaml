description: Say hello
steps: [emit: hello]
