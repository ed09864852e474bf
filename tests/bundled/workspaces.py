"""Files, a folder among them, and the manager that it has from its workspace, if it is a member."""

PNPM = {
    "package.json": "{}",
    "pnpm-lock.yaml": "",
    "pnpm-workspace.yaml": "packages:\n  # ours\n  - 'apps/*'\n\n  - '!apps/old'\ncatalog:\n  - examples/*\n",
    **{f"{name}/package.json": "{}" for name in ("apps/web", "apps/old", "apps/web/demo", "examples/a")},
}
YARN = {
    "package.json": '{"workspaces": {\n"packages": ["a/**"]}}',
    "yarn.lock": "",
    "a/b/c/package.json": "{}",
}
UV = {
    "pyproject.toml": '[tool.uv.workspace]\nmembers = [\n  "libs/*",\n]\n',
    "uv.lock": "",
    "libs/a/pyproject.toml": "",
    "other/pyproject.toml": "",
}
WORKSPACES = [
    (PNPM, "apps/web", "pnpm"),
    (PNPM, "apps/old", ""),
    (PNPM, "apps/web/demo", ""),
    (PNPM, "examples/a", ""),
    (YARN, "a/b/c", "yarn"),
    (UV, "libs/a", "uv"),
    (UV, "other", ""),
]
