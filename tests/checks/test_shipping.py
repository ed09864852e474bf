"""The tables for hosting services, registries, volumes, publishing and GitHub."""

import pytest

from tests.checks.tables import findings, said, verdict

CHECKS = ("database", "deploy", "registry", "volumes", "publish", "github")
PROJECT = {
    "package.json": '{"name": "@acme/shop", "version": "1.2.0"}',
    ".npmrc": "@acme:registry=https://npm.example.com/\n//npm.example.com/:_authToken=hunter2\n",
    "Cargo.toml": '[package]\nname = "lib"\n[dependencies.serde]\nversion = "1.0.200"\n',
    "wrangler.toml": 'name = "edge"\n',
    ".firebaserc": '{"projects": {"default": "shop-dev", "eu": "shop-1"}}',
    ".vercel/project.json": '{"projectName": "site"}',
}
FREE = """
npm test; npm run publish; npm publish -s --dry-run; pnpm publish -r --dry-run; yarn add publish
cargo build; cargo publish -n; uv sync; git push; git push origin vendor/a.js; git push --tags --dry-run
docker run --rm -v a:/b image rm -v c; docker compose down; docker compose --dry-run down -v; docker rm -f a
docker compose run --rm -v a:b web; docker system prune -f; docker push --help; docker volume ls
docker buildx build --cache-from type=registry,ref=a/b -t a/b --load .
gh pr view 7; gh pr create --title delete; gh pr merge 7 --squash; gh release create v2 --draft; gh api user
gh repo delete --help; wrangler dev; wrangler deploy --dry-run; wrangler kv key get delete; wrangler tail
wrangler d1 migrations apply shop; wrangler kv key delete a --local; wrangler pages dev dist
firebase emulators:start; firebase projects:list; heroku logs --tail -a shop; heroku config:get A
vercel; vercel --yes; vercel build --prod; vercel env ls; vercel env pull; netlify deploy; netlify dev
supabase start; supabase migration new a; supabase functions serve; supabase gen types; serverless deploy list
"""
HELD = [
    ("deploy", "vercel --prod --token hunter2", "change", "project: `site`"),
    ("deploy", "vercel project rm shop", "final", "`vercel project rm shop`"),
    ("deploy", "yarn wrangler deploy -e staging", "change", "worker: `edge`"),
    ("deploy", "wrangler d1 migrations apply shop --remote", "change", "worker: `edge`"),
    ("deploy", "wrangler kv key delete list", "final", "worker: `edge`"),
    ("deploy", "firebase deploy", "change", "`shop-dev`"),
    ("deploy", "firebase firestore:delete -r users --project eu", "final", "`shop-1`"),
    ("deploy", "heroku config:set KEY=hunter2 -a api", "change", "app: `api`"),
    ("deploy", "heroku pg:backups:restore b1 -a shop", "final", "app: `shop`"),
    ("deploy", "heroku run rails db:drop -a shop", "final", "app: `shop`"),
    ("deploy", "netlify deploy --prod", "change", "`netlify deploy --prod`"),
    ("deploy", "serverless remove --stage qa", "final", "stage: `qa`"),
    ("deploy", "git push heroku main", "change", "remote: `heroku`"),
    ("registry", "docker push me/app:1", "change", "`me/app`"),
    ("registry", "docker buildx b --push -t example.com/app:1 .", "change", "`example.com/app:1`"),
    ("registry", "crane delete example.com/app:1", "final", "`example.com/app`"),
    ("volumes", "docker compose -f a.yaml down -v", "final", "named and anonymous"),
    ("volumes", "docker-compose -p shop down --volumes", "final", "project: `shop`"),
    ("volumes", "docker compose rm -fsv db", "final", "anonymous volumes"),
    ("volumes", "docker --context far volume rm data", "final", "engine: `far`"),
    ("volumes", "docker system prune -af --volumes", "final", "prune"),
    ("publish", "npm publish --loglevel verbose", "final", "`@acme:registry` in `.npmrc`"),
    ("publish", "pnpm publish --registry=https://me:hunter2@r.example", "final", "r.example"),
    ("publish", "npm unpublish shop@1.0.0", "final", "shop@1.0.0"),
    ("publish", "cargo publish --features full", "final", "name: `lib`"),
    ("publish", "python -m twine upload -r testpypi -p hunter2 dist/*", "final", "`testpypi`"),
    ("publish", "gh release create -p v2", "final", "v2"),
    ("publish", "git push origin v1.2.0", "change", "name: `v1.2.0`"),
    ("publish", "git tag -a v2.0.0 -m x && git push --follow-tags", "change", "v2.0.0"),
    ("github", "gh -R a/b pr merge 7 --admin", "final", "repository: `a/b`"),
    ("github", "GH_REPO=a/b gh release delete v1", "final", "repository: `a/b`"),
    ("github", "gh api -X DELETE --hostname example.com repos/a/b", "final", "repos/a/b"),
    ("github", "gh api -X PATCH repos/a/b -F private=false", "final", "repos/a/b"),
]


@pytest.fixture
def shop(box):
    for name, text in PROJECT.items():
        box.write(name, text)
    return box


def test_everyday_commands_go_ahead(shop):
    assert [said(shop, check, FREE) for check in CHECKS] == [""] * len(CHECKS)


@pytest.mark.parametrize(("check", "command", "expected", "words"), HELD)
def test_a_change_is_held_with_its_evidence(shop, check, command, expected, words):
    text = said(shop, check, command)
    assert verdict(shop, check, command) == expected
    assert words in text
    assert "hunter2" not in text


def test_an_image_is_known_by_its_repository(shop):
    first, second, other = findings(shop, "registry", "docker push a/b:1; docker push a/b:2; docker push a/c")
    assert first.stakes == second.stakes != other.stakes


@pytest.mark.parametrize(
    "command",
    ["heroku apps:delete a", "crane delete a/b", "docker compose down -v", "flit publish", "gh run delete 1"],
)
def test_a_bundled_way_holds_what_its_triggers_do_not_name(box, command):
    box.use_bundled()
    assert f"`{command}` can" in box.bash(command).refusal
