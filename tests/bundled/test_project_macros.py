import re
import shutil

import pytest

from tests.box import WAYS
from tests.bundled.workbench import HANG, ROOT, TOKEN, line_with
from tests.bundled.workspaces import WORKSPACES

QUALITY = "softwaredev/code/quality"


def test_long_files_are_ranked_at_the_two_thresholds(bench):
    lengths = {"at500.py": 500, "at501.py": 501, "at800.py": 800, "a: b/at801.py": 801, "at2000.py": 2000}
    bench.commit(files={name: "x\n" * lines for name, lines in lengths.items()})
    priority, review = bench.macro("quality").split("**Review")
    assert re.findall("`(.*)`", priority) == ["at2000.py", "a: b/at801.py"]
    assert re.findall("`(.*)`", review) == ["at800.py", "at501.py"]
    assert "(2000 lines)" in priority


def test_excluded_binary_linked_and_untracked_files_are_not_counted(bench):
    long = "x\n" * 900
    (bench.outside / "long.py").write_text(long)
    (bench.project / "link.py").symlink_to(bench.outside / "long.py")
    excluded = ("README.md", "uv.lock", "package-lock.json", "web/app.min.js", "vendor/lib.go")
    bench.commit(files={"image.bin": "\0" + long, **dict.fromkeys(excluded, long)})
    bench.write({"untracked.py": long})
    assert bench.macro("quality") == "No tracked source file is over 500 lines.\n"


def test_many_long_files_are_summed_up(bench):
    bench.commit(files={f"{lines}.py": "\n" * lines for lines in range(781, 821)})
    assert re.findall(r"and (\d+) more", bench.macro("quality")) == ["12", "15"]


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        (r"^old/|\.sql$", ["notes.md"]),
        (r'"^old/|\\.sql$"  # dumps', ["notes.md"]),
        ("(", ["old/a.py", "notes.md", "dump.sql"]),
    ],
)
def test_a_copy_of_the_quality_way_uses_its_own_scan_exclude(bench, written, listed):
    bench.commit(files=dict.fromkeys(("old/a.py", "dump.sql", "notes.md"), "\n" * 900))
    bench.stand_in("ways", f'exec "{WAYS}" "$@"')
    copy = shutil.copytree(ROOT / QUALITY, bench.outside / "ways" / QUALITY)
    (copy / "quality.md").write_text(f"---\nscan_exclude: {written}\n---\nscan_exclude: notes\n")
    assert re.findall("`(.*)`", bench.macro("quality", root=bench.outside / "ways")) == listed


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"package.json": '{"scripts": {"test": "vitest"}}', "pnpm-lock.yaml": ""}, "pnpm test"),
        ({"package.json": '{"scripts": {"test": "vitest"}}', "bun.lock": ""}, "bun run test"),
        ({"package.json": f'{{"scripts": {{"test": "KEY={TOKEN} jest"}}}}'}, "npm test"),
        ({"pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": ""}, "uv run pytest"),
        ({"manage.py": ""}, "python manage.py test"),
        ({"Makefile": "test: build\n", "go.mod": ""}, "make test"),
        ({"Makefile": "test := 1\n", "go.mod": ""}, "go test ./..."),
        ({"scripts/test": "", "Cargo.toml": ""}, "scripts/test"),
        ({"gradlew": ""}, "./gradlew test"),
        ({".rspec": "", "bin/rails": ""}, "bundle exec rspec"),
    ],
)
def test_the_test_command_is_the_projects_own(bench, files, command):
    bench.write(files)
    output = bench.macro("testing")
    assert f"**Test command**: `{command}`" in output
    assert TOKEN not in output


def test_a_placeholder_is_not_a_test_command_and_an_example_comes_from_the_main_suite(bench):
    placeholder = '{"scripts": {\n"test": "echo no test specified",\n"test:e2e": "x"}}'
    bench.commit(files={"package.json": placeholder, "a.test.js": "", "t/b.test.js": "", "t/c.test.js": ""})
    output = bench.macro("testing")
    assert "No test command" in output
    assert "`test:e2e`" in output
    assert "`t/" in line_with(output, "to follow")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ([], "No package manifest"),
        (["package.json", "package-lock.json"], "`npm install NAME`; lock file: `package-lock.json`"),
        (["package.json", "yarn.lock", "package-lock.json"], "several managers"),
        (["pyproject.toml", "uv.lock"], "`uv add NAME`; lock file: `uv.lock`"),
        (["pyproject.toml", "poetry.lock"], "`poetry add NAME`"),
        (["Pipfile"], "`pipenv install NAME`; no lock file"),
        (["requirements.in", "requirements.txt"], "pip-tools"),
        (["requirements.txt"], "declare it in: `requirements.txt`"),
        (["Cargo.toml", "Cargo.lock"], "`cargo add NAME`"),
        (["go.mod", "go.sum"], "lock file: `go.sum`"),
        (["web/package.json", "web/yarn.lock"], "subfolders**: `web/yarn.lock`"),
    ],
)
def test_the_package_manager_is_told_from_its_files(bench, files, said):
    bench.init()
    bench.write(dict.fromkeys(files, ""))
    assert said in bench.macro("deps")


@pytest.mark.parametrize(("files", "member", "manager"), WORKSPACES)
def test_a_member_has_its_workspaces_manager(bench, files, member, manager):
    bench.commit(files=files)
    output = bench.macro("deps", WAYS_COMMAND_DIR=str(bench.project / member))
    assert re.findall(r"add with `(\w+)", output) == ([manager] if manager else [])


def test_a_workspace_is_one_that_lists_members(bench):
    bench.write({"package.json": "{}", "pnpm-workspace.yaml": "onlyBuiltDependencies:\n  - esbuild\n"})
    assert "workspace:" not in bench.macro("deps")
    bench.write({"pnpm-workspace.yaml": "packages:\n  - apps/*\n"})
    assert "This is a workspace" in bench.macro("deps")


def test_a_session_opens_with_facts(box):
    box.use_bundled()
    box.git("init")
    assert box.start().ids == []
    scripts = '{"types": "a.d.ts", "scripts": {"a": "echo \\"}", "test": "x", "lint": "x", "typecheck": "x"}}'
    for name, text in {"package.json": scripts, "pnpm-lock.yaml": "", ".venv/pyvenv.cfg": ""}.items():
        box.write(name, text)
    for number in range(30):
        box.write(f"{'long' * 40}{number}.py", "")
    facts = "[way: " + box.start("clear").context.partition("\n[way: ")[2]
    assert len(facts) <= 600
    assert facts.splitlines()[1:6] == [
        "Package manager: `pnpm`",
        "Python environment: `.venv`",
        "Tests: `pnpm test`",
        "Lint: `pnpm run lint`",
        "Types: `pnpm run typecheck`",
    ]
    assert line_with(facts, "Already uncommitted").endswith(" more")


@pytest.mark.parametrize(
    ("files", "facts"),
    [
        ({"package.json": '{"directories": {"test": "test"}}'}, ""),
        ({"package.json": "{}", "yarn.lock": "", "package-lock.json": ""}, ""),
        (
            {"pyproject.toml": "[tool.ruff]\n[tool.pytest]", "uv.lock": ""},
            "Package manager: `uv`\nTests: `uv run pytest`\nLint: `uv run ruff check`\n"
            "These are for the project's root folder.\n",
        ),
        ({"package.json": '{"scripts": {"test": "x"}}', "yarn.lock": "", "npm-shrinkwrap.json": ""}, ""),
        ({"pyproject.toml": "[tool.pytest]", "uv.lock": "", "poetry.lock": ""}, ""),
        (
            {"pyproject.toml": "[project.optional-dependencies]\nt = ['pytest']\n[tool.ruff]", "uv.lock": ""},
            "Package manager: `uv`\n",
        ),
        ({"pyproject.toml": "[tool.black]\nexclude = '.pytest_cache'", "tox.ini": "[flake8]"}, ""),
        ({"justfile": "test name:\n", "Makefile": "lint ::= 1\n", "A.sln": "", "B.sln": ""}, ""),
    ],
)
def test_the_facts_leave_out_what_is_unsure(bench, files, facts):
    bench.commit(files=files)
    assert bench.macro("project") == facts


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (
            {"package.json": '{"scripts": {"test": "x"}}', "manage.py": ""},
            "`npm test`, `python manage.py test`",
        ),
        ({"Makefile": "test:\n", "go.mod": ""}, "`make test`"),
        ({"justfile": "test filter='' *rest: build\n"}, "`just test`"),
        ({"pytest.ini": "", "venv/bin/pytest": ""}, "`venv/bin/pytest`"),
        (
            {"pyproject.toml": "[tool.poetry.dev-dependencies]\r\n\r\npytest = '8'\r\n"},
            "`poetry run pytest`",
        ),
        ({"phpunit.xml": "", "tests/Pest.php": ""}, "`vendor/bin/pest`"),
        ({"deno.json": '{"tasks": {"test": "deno test -A"}}'}, "`deno task test`"),
    ],
)
def test_the_facts_give_the_projects_own_test_command_or_one_for_each_language(bench, files, commands):
    bench.commit(files=files)
    assert line_with(bench.macro("project"), "Tests") == f"Tests: {commands}"


def test_a_stale_lock_file_is_not_called_the_managers(bench):
    declared = '{"devEngines": {"packageManager": {"name": "pnpm"}}}'
    bench.write({"package.json": declared, "pnpm-lock.yaml": "", "package-lock.json": ""})
    assert line_with(bench.macro("deps"), "**pnpm**").endswith("lock file: `pnpm-lock.yaml`")


def test_a_declared_package_manager_is_named_apart_from_the_others(bench):
    bench.commit(files={"package.json": '{"packageManager": "bun@1"}', "uv.lock": ""})
    assert bench.macro("project") == "Package manager: `bun`, `uv`\n"


@pytest.mark.parametrize(
    ("command", "warns"),
    [
        ("docker build api", True),
        ("docker buildx build --no-cache api -t web", True),
        ("docker build -t api -f api/Dockerfile .", False),
        ("docker compose build api", False),
    ],
)
def test_docker_looks_at_the_builds_context(bench, command, warns):
    bench.commit(files={"api/Dockerfile": "", "api/.env": "", ".dockerignore": ""})
    output = bench.macro("docker", WAYS_COMMAND_WORDS=command)
    assert ("in `api`, so" in output, "takes in" in output) == (warns, warns)


@pytest.mark.parametrize(
    ("lines", "warns"), [(".env.local", True), (".env*\n!.env", True), ("*.env", False), ("/.env\r\n", False)]
)
def test_a_dockerignore_is_read_as_docker_reads_it(bench, lines, warns):
    bench.commit(files={".env": "", ".dockerignore": lines})
    assert ("does not exclude" in bench.macro("docker")) == warns


def test_a_missing_module_brings_the_virtual_environment_if_there_is_one(box):
    box.use_bundled()

    def fail():
        error = "Exit code 1\nModuleNotFoundError: No module named 'httpx'"
        return box.bash("python a.py", event="PostToolUseFailure", error=error).context

    assert "environment/venv" not in fail()
    box.write("api/.venv/pyvenv.cfg", "")
    assert "`api/.venv`" in fail()


def test_secret_files_are_sorted_by_what_git_would_do(bench):
    bench.commit(files={"tls/server.key": TOKEN, ".env.example": ""})
    bench.write({".env": TOKEN})
    output = bench.macro("secrets")
    assert line_with(output, "tracked by git").endswith(": `tls/server.key`")
    assert line_with(output, "would take").endswith(": `.env`")
    assert TOKEN not in output
    bench.write({".gitignore": ".env\n"})
    output = bench.macro("secrets")
    assert "`.env` is ignored" in output
    assert "would take" not in output


def test_docker_warns_of_what_a_build_would_copy_in(bench):
    bench.commit(files={"Dockerfile": "", ".env": ""})
    output = bench.macro("docker")
    assert "takes in: `.env`, `.git`" in output
    assert "Neither docker nor podman" in output
    bench.stand_in("docker")
    bench.write({".dockerignore": ".git\n"})
    assert "does not exclude `.env`" in bench.macro("docker")
    bench.write({".dockerignore": ".git\n**/.env*\n"})
    assert bench.macro("docker") == "**Container files**: `Dockerfile`\n**Installed**: `docker`\n"


@pytest.mark.parametrize(
    ("agent", "said"),
    [
        ("echo 256 SHA256:a; echo 256 SHA256:b", "running, keys loaded: 2"),
        ("echo The agent has no identities.; exit 1", "running, with no keys"),
        ("exit 2", "not running"),
        (HANG, "did not answer"),
    ],
)
def test_the_ssh_agent_is_asked_for_its_state(bench, agent, said):
    bench.stand_in("ssh-add", f'[ "$SSH_AUTH_SOCK" ] || exit 2\n{agent}')
    assert said in line_with(bench.macro("ssh", SSH_AUTH_SOCK="stand-in"), "Agent")


def test_ssh_names_tools_keys_and_hosts(bench):
    assert bench.macro("ssh") == "`ssh` is not installed.\n**Keys in ~/.ssh**: none\n"
    bench.stand_in("ssh")
    bench.stand_in("sshpass")
    (folder := bench.home / ".ssh").mkdir()
    for name in ("id_ed25519", "id_ed25519.pub"):
        (folder / name).write_text("key material")
    (folder / "config").write_text("Host web db *.lan # mine\n  HostName example.com\nHost *\n")
    assert bench.macro("ssh").splitlines() == [
        "**Tools**: `ssh`, `sshpass`",
        "**Keys in ~/.ssh**: `id_ed25519`",
        "**Host aliases**: `web`, `db`",
    ]


def test_an_ssh_config_may_have_windows_line_ends(bench):
    (bench.home / ".ssh").mkdir()
    (bench.home / ".ssh/config").write_text("Host web\r\n")
    assert "**Host aliases**: `web`\n" in bench.macro("ssh")


def test_work_that_exists_nowhere_else_is_listed(bench):
    bench.commit(files={"a.py": "1"})
    bench.push()
    assert "Nothing was uncommitted" in bench.macro("destructive")
    bench.commit()
    bench.write({"a.py": "22", "notes.txt": ""})
    output = bench.macro("destructive", WAYS_COMMAND_WORDS="git reset --hard")
    assert "**Uncommitted changes before this command**: `a.py`\n" in output
    assert "**Untracked files before this command**: `notes.txt`\n" in output
    assert f"`{bench.git('rev-parse', '--short', 'HEAD')}`; commits on no remote: 1" in output


def test_api_contracts_are_named(bench):
    bench.commit(files={"spec/OpenAPI.yaml": "", "app.py": ""})
    assert bench.macro("api") == "**API contracts**: `spec/OpenAPI.yaml`\n"


def test_a_checkpoint_gives_the_budget_and_the_open_work(bench):
    bench.commit()
    bench.write({"draft.py": ""})
    assert bench.macro("compaction-checkpoint") == "**Uncommitted on `main`**: `draft.py`\n"
    budget = {"WAYS_CONTEXT_PCT_REMAINING": "20", "WAYS_CONTEXT_REMAINING": "40000"}
    assert "20% (40000 tokens)" in bench.macro("compaction-checkpoint", **budget)


def test_authoring_says_where_ways_go(bench):
    bench.write({".claude/ways/db/seed/seed.md": "", ".claude/ways/_template.md": ""})
    output = bench.macro("authoring", XDG_CONFIG_HOME="/config")
    assert "`/config/agent-ways/ways/`" in output
    assert line_with(output, "In this project").endswith(": `db/seed/seed.md`")
