"""The names that `precheck:` takes."""

# By name, the module of `ways.checks` whose `PRECHECKS` has it.
MODULES = {
    "discard": "discard",
    "commit": "commit",
    "push": "push",
    "pull-request": "push",
    "database": "database",
    "package-manager": "package_manager",
    "secret-values": "secret_values",
    "generated": "generated",
    "kill": "kill",
    **dict.fromkeys(("aws", "cloud", "kubernetes", "terraform", "stacks"), "tools"),
    **dict.fromkeys(("deploy", "registry", "volumes", "publish", "github"), "tools"),
}
