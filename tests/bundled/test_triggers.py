"""Which commands, files and outputs bring which bundled ways, and which bring none."""

from pathlib import Path

import pytest

from tests.bundled.workbench import WAYS, way_id
from tests.matching.catalogs import event_of
from ways.catalog import layers
from ways.matching import triggers

COMMANDS = {
    "commits": ["git add a.py", "git commit", "git add -A && git commit -m 'x'", "git -C app commit --amend"],
    "github": ["gh pr list", "gh -R a/b issue view 3", "gh pr merge 7 --squash"],
    "github pull-request": ["git push -u origin HEAD && gh pr create --fill"],
    "pull-request": ["git push -u origin fix-force", "git push origin topic"],
    "irreversible": ["gh repo delete a/b", "gh release delete v1"],
    "secrets commits": ["git add -f a.py .env"],
    "branching": ["git checkout -b fix/x", "git switch -c x origin/main", "git worktree add ../x"],
    "force-push": [
        "git push -f",
        "git push origin main --force",
        "git push --force-with-lease=x:abc origin x",
        "git push -uf origin x",
        "git push origin +main",
        "git push origin :old",
        "git push origin --delete old",
    ],
    "release": ["git tag -a v1.2.0 -m x", "npm version minor"],
    "publish": [
        "npm publish",
        "python -m twine upload dist/*",
        "gh release create v1",
        "git push origin v1.2.0",
    ],
    "migrations": [
        "uv run alembic upgrade head",
        "python manage.py makemigrations",
        "npx prisma migrate dev",
    ],
    "ci": ["gh run view 12 --log-failed"],
    "performance": ["python -m cProfile app.py", "hyperfine 'a' 'b'"],
    "secrets": ["cat .env", "head app/.env.production"],
    "debugging": ["git bisect start"],
    "deps": ["npm install -D zod", "pnpm add @scope/x", "uv add httpx", "python -m pip install requests"],
    "docker": ["docker build -t x .", "docker system prune -af"],
    "ssh": ["ssh web uptime", "scp a web:/tmp"],
    "destructive": [
        "git reset --hard origin/main",
        "git clean -fdx",
        "git checkout -- .",
        "git stash drop",
    ],
    "adr": ["docs/scripts/adr new core x"],
    "aws": ["aws --profile x s3 ls", "npx cdk diff"],
    "kubernetes": ["kubectl -n web get pods", "helm list"],
    "terraform": ["terraform -chdir=infra plan", "tofu init"],
    "registry": ["docker push a/b:1", "helm push a.tgz oci://b"],
    "volumes": ["docker compose -f a.yaml down -v", "docker volume rm a"],
    "database": ["psql -c 'drop table a'", "bin/rails db:drop", "redis-cli flushall"],
    "deploy": ["npx vercel --prod", "fly deploy", "git push heroku main"],
    "excel": ["xlsx2csv book.xlsx", "python3 -c \"import pandas\npandas.read_excel('a.xlsx')\""],
    "": [
        *("ls -la", "git status", "git diff", "git log --grep commit", "git commit-graph verify"),
        *(
            "echo git commit",
            "grep -r 'npm publish' .",
            "git push origin main",
            "git push && rm -f a",
        ),
        *("git push origin HEAD:main", "git checkout main", "git checkout docs/1.2 2>&1", "git reset HEAD~1"),
        *(
            "git restore --staged .",
            "git clean -n",
            "git tag",
            "git tag -l 'v1*'",
            "rm -rf node_modules dist",
        ),
        *(
            "git checkout --theirs a.py",
            "npm install",
            "npm ci",
            "npm version",
            "npm test",
            "pytest -q",
            "docker ps",
        ),
        *("pip install -r requirements.txt", "pip install -e .", "cat .env.example", "aws --version"),
        *("terraform fmt", "kubectl version", "ls a.xlsx", "gh --version", "which ssh"),
    ],
}
EDITS = {
    "testing": ["tests/test_a.py", "src/a.test.tsx", "a_test.go", "src/CartTest.java"],
    "migrations": ["shop/migrations/0002_a.py", "prisma/schema.prisma", "db/migrate/2024_a.rb"],
    "ci": [".github/workflows/ci.yml", ".gitlab-ci.yml"],
    "secrets": [".env", "api/.env.local"],
    "deps": ["package-lock.json", "requirements-dev.txt"],
    "docker": ["Dockerfile", "deploy/compose.prod.yaml"],
    "api": ["spec/openapi.yaml"],
    "adr": ["docs/adr/0004-queue.md"],
    "kubernetes": ["k8s/web.yaml"],
    "terraform": ["infra/main.tf"],
    "authoring": [".claude/ways/db/db.md"],
    "": ["src/app.py", "src/Latest.java", "src/auth.ts", "package.json", ".env.example", "migration/tool.py"],
}
CONTENTS = [
    ("injection", "a.py", 'db.execute(f"SELECT * FROM t WHERE id = {id}")'),
    ("injection", "a.ts", "db.query(`select * from t where id = ${id}`)"),
    ("injection", "a.py", "run(line, shell=True)"),
    ("injection", "a.js", "node.innerHTML = comment.body"),
    ("errors", "a.py", "except Exception:\n    pass"),
    ("errors", "a.ts", "try { go() } catch (e) {}"),
    ("readme", "README.md", "## Install\n"),
    ("", "README.md", "a corrected word"),
    ("", "a.py", 'db.execute("SELECT * FROM t WHERE id = %s", (id,))'),
    ("", "a.js", 'node.innerHTML = ""'),
    ("", "a.py", "except KeyError:\n    pass"),
    ("", "notes.md", "Avoid shell=True"),
]
READS = {"excel": ["Q3.xlsm"], "secrets": [".env"], "": ["src/app.py", "README.md", "tests/test_a.py"]}
OUTPUTS = {
    "conflicts": ["Auto-merging a\nCONFLICT (content): Merge conflict in a", "CONFLICT (modify/delete): a"],
    "ssh": ["git@example.com: Permission denied (publickey)."],
    "deps": ["npm error ERESOLVE unable to resolve dependency tree"],
    "testing": ['npm error Missing script: "test"', "/usr/bin/python3: No module named pytest"],
    "": ["HTTP 409 CONFLICT (duplicate): a", "2 failed, 10 passed", "cat: a: Permission denied"],
}


def rows(table):
    return [(names, case) for names, cases in table.items() for case in cases]


@pytest.fixture
def check(tmp_path_factory):
    project = Path(tmp_path_factory.mktemp("project"))

    def check(names, kind="pre", file="", **fields):
        event = event_of(kind, project, file=file and str(project / file), **fields)
        found = triggers.find(event, layers.load(event.project), ("agent",))
        assert {match.way.id for match in found.matches} == set(map(way_id, names.split()))

    return check


@pytest.mark.parametrize(("names", "command"), rows(COMMANDS))
def test_a_command_brings_just_these_ways(check, names, command):
    check(names, tool="Bash", command=command)


@pytest.mark.parametrize(("names", "file", "content"), [(*row, "x") for row in rows(EDITS)] + CONTENTS)
def test_an_edit_brings_just_these_ways(check, names, file, content):
    check(names, tool="Write", file=file, content=content)


@pytest.mark.parametrize(("names", "file"), rows(READS))
def test_a_read_brings_just_these_ways(check, names, file):
    check(names, tool="Read", file=file, reading=True)


@pytest.mark.parametrize(("names", "output"), rows(OUTPUTS))
def test_an_output_brings_just_these_ways(check, names, output):
    check(names, kind="failure", tool="Bash", command="make", output=output)


def test_every_way_that_no_prompt_reaches_has_calls_to_try():
    tried = {way_id(name) for names in (*COMMANDS, *EDITS) for name in names.split()}
    tried |= {id for id, way in WAYS.items() if way.scripts.check}  # in tests/checks
    tried.add(way_id("venv"))  # it needs files, so it is in test_project_macros.py
    by_prompt = {
        id
        for id, way in WAYS.items()
        if way.by_meaning or way.triggers.named or "pattern" in way.triggers.regexes
    }
    assert WAYS.keys() - by_prompt <= tried
