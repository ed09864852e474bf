"""Which operations are held, and which target the person is told of. No real client is ever started."""

import pytest

PROJECT = {
    "fly.toml": "app = 'shop-web'\n",
    "wrangler.toml": 'name = "edge"\n',
    ".firebaserc": '{"projects": {"default": "shop-dev", "live": "shop-1"}}',
    ".vercel/project.json": '{"projectId":"prj_1","projectName":"site"}',
    ".env": 'DATABASE_URL="postgres://me:hunter2@db.example.com/shop?ssl=1"\n',
    "wipe.sql": "\ufeff-- tidy\r\ntruncate orders;\n",
    "report.sql": "select 1;\n",
    "app.db": "x",
}

HELD = {
    "docker push me/app:1": "`docker.io/me/app`.",
    "docker buildx build --push -t reg.example.com:5000/app:1 .": "`reg.example.com:5000/app`.",
    "docker compose -f a.yaml down -v": "file `a.yaml`",
    "docker-compose -p shop down --volumes": "Compose project `shop`",
    "docker compose rm -fsv db": "anonymous volumes",
    "docker --context far volume rm pgdata": "in those volumes: Docker context `far`",
    "docker volume prune -f": "unused volumes",
    "docker system prune -af --volumes": "unused volumes",
    "npx prisma db push --accept-data-loss": "`db.example.com/shop`",
    "DATABASE_URL=mysql://a:hunter2@h/x npx prisma migrate reset": "URL `h/x`",
    "RAILS_ENV=staging bin/rails db:drop": "environment `staging`",
    "python manage.py flush": "can erase data",
    "mysql -h db -u me -phunter2 shop -e 'DROP TABLE users'": "users` discards data: database `shop`",
    "mysql -p hunter2 -e 'drop database a'": "`drop database a`",
    "psql postgres://me:hunter2@db/shop <<E\nselect 1;\ndelete\n from users;\nE": "`delete from users`",
    "psql 'postgres://db/shop?password=a@hunter2' -f wipe.sql": "`truncate orders`",
    "psql 'host=db password=hunter2' -c \"alter role a password 'hunter2'\"": "This changes host `db`.",
    "echo 'drop schema a' | PGPASSWORD=hunter2 PGHOST=db psql": "host `db`",
    "docker compose exec -T db psql -U me shop -c 'DROP TABLE a'": "database `shop`, host unknown",
    "mysql -h db a -e 'use b; truncate c'": "switching to database `b`",
    "psql a <<'E'\n\\c b\ndrop table \"C\";\nE": "database `a`, switching to database `b`",
    "dropdb shop": "database `shop`",
    "redis-cli -h cache -a hunter2 FLUSHALL": "deletes every key: host `cache`",
    "mongosh mongodb://me:hunter2@m/shop --eval 'db.users.drop()'": "`db.users.drop()`",
    "sqlite3 app.db 'drop table a'": "`app.db`",
    "vercel --prod --token hunter2": "project `site`, environment `production`",
    "vercel rm other": "deployment `other`",
    "wrangler delete other": "project `other`",
    "kubectl exec -i pg-0 -- psql shop <<E\ndrop table a;\nE": "`drop table a`",
    "yarn wrangler deploy": "project `edge`",
    "wrangler d1 execute shop --remote --command 'drop table a'": "d1 store `shop`",
    "heroku run rails db:drop -a shop": "cannot be undone: Heroku app `shop`",
    "fly deploy": "Fly app `shop-web`.",
    "fly secrets set KEY=hunter2 -a api": "Fly app `api`.",
    "fly apps destroy old": "cannot be undone: Fly app `old`",
    "netlify deploy --prod": "site unknown",
    "npx wrangler deploy -e staging": "project `edge`, environment `staging`",
    "firebase deploy": "project `shop-dev`",
    "firebase use live && firebase deploy --only hosting": "project `shop-1`",
    "serverless remove --stage qa": "stage `qa`",
    "heroku pg:reset -a shop": "Heroku app `shop`",
    "git push heroku main": "remote `heroku`",
}
FREE = [
    "docker push --help",
    "docker compose down",
    "docker compose --dry-run down -v",
    "docker compose run --rm -v a:b web",
    "docker system prune -f",
    "psql -h prod-db -c \"select 'drop table a; truncate b' -- ; drop table c\"",
    "psql -h prod-db -f report.sql",
    "psql -h prod-db -c 'explain delete from a'",
    "psql -h db -c 'begin; delete from a; rollback'",
    "psql -c 'insert into a values (1)'",
    "mysql -h db -e 'show create table a'",
    "mysql -h db -e 'select \"a; drop table b\"'",
    "redis-cli -h cache get flushall",
    "sqlite3 :memory: 'drop table a'",
    "mysql shop < report.sql",
    "RAILS_ENV=test rails db:reset",
    "npx prisma db push",
    "vercel",
    "vercel build --prod",
    "netlify deploy",
    "wrangler deploy --dry-run",
    "fly deploy --build-only",
]


@pytest.fixture
def ops(box):
    box.use_bundled()
    for name, text in PROJECT.items():
        box.write(name, text)
    return box


def answers(box, commands):
    """Each in a session of its own."""
    for number, command in enumerate(commands):
        box.session = f"s{number}"
        yield command, box.bash(command)


def test_a_change_is_held_and_its_target_is_named(ops):
    wrong = {}
    for command, answer in answers(ops, HELD):
        if HELD[command] not in answer.refusal or "hunter2" in answer.text or "only in part" in answer.text:
            wrong[command] = answer.refusal or answer.notice
    assert wrong == {}


def test_what_changes_nothing_is_never_held(ops):
    wrong = {}
    for command, answer in answers(ops, FREE):
        if answer.refusal or "could not finish" in answer.text:
            wrong[command] = answer.refusal or answer.notice
    assert wrong == {}


def test_each_target_is_held_once_and_each_loss_of_data_again(ops):
    calls = [
        ("docker push me/app:1", True),
        ("docker push me/app:2", False),
    ]
    for turn, (command, held) in enumerate(calls):
        ops.model_turn(1000 + turn, [f"call{turn}"])
        answer = ops.bash(command, tool_use_id=f"call{turn}")
        assert bool(answer.refusal) == held, (command, answer.refusal)


def test_sql_that_cannot_be_read_is_reported_without_a_hold(ops):
    answer = ops.bash('psql -h prod-db -c "select * from a where id = $(pick)"')
    assert not answer.refusal
    assert "checked this call only in part" in answer.context


@pytest.mark.parametrize(
    ("command", "said"),
    [("cd api && alembic upgrade head", "**Alembic**"), ("cd api && docker build .", "`node_modules`")],
)
def test_a_macro_looks_where_the_command_runs(ops, command, said):
    ops.write("api/alembic.ini", "")
    ops.write("api/node_modules/a", "")
    assert said in ops.bash(command).text
