"""The names that `precheck:` takes. `ways.checks.registry` has a check for each."""

OF_TABLES = "aws cloud kubernetes terraform stacks deploy registry volumes publish github"
_OTHERS = "discard commit push pull-request database package-manager secret-values generated kill"
NAMES = sorted(f"{OF_TABLES} {_OTHERS}".split())
