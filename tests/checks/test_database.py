"""No database program is ever started."""

import os

import pytest

from tests.checks.tables import findings, said, verdict
from ways.checks.call import CutShort

FAR = "postgres://me:hunter2@pg.example.com/shop"
FREE = [
    "psql -h far -c \"select 'drop table a; truncate b' -- ; drop table c\"",
    'psql -h far -c "select * from a where id = $(pick)"',
    "psql -h far -f report.sql",
    "psql -h far -c 'explain delete from a'",
    "psql -h far -c 'begin; delete from a; rollback'",
    "psql -c 'insert into a values (1)' -c 'delete from a where id = 1'",
    "psql -c 'create function f() returns void as $$ begin perform 1; delete from a; end $$'",
    "psql -c 'alter table a alter column b drop not null'",
    "psql --help",
    "docker compose exec -T db psql -U me shop -c 'update a set b = 1 where id = 2'",
    "mysql -h far -e 'show create table a; select \"a; drop table b\"'",
    "mysql -h far shop < report.sql",
    "redis-cli -h far get flushall",
    "redis-cli del a",
    "mongosh mongodb://far/shop --eval 'db.users.find()'",
    "sqlite3 :memory: 'drop table a'",
    "sqlite3 new.db < wipe.sql",
    "sqlite3 app.db .tables",
    "npx prisma migrate dev",
    "npx prisma db push",
    "source .venv/bin/activate && python manage.py migrate",
    "python manage.py migrate app zero --plan",
    "bin/rails db:migrate",
    "php artisan migrate",
    "alembic upgrade head",
    "wrangler d1 execute shop --command 'drop table a'",
    "heroku pg:psql -c 'select 1'",
    "ssh far uptime; docker exec db psql -c 'delete from a where id = 1'",
    "cat wipe.sql; make-report | psql",
    "mongosh mongodb://far/shop --eval 'print(db.a.findOne().name.replace(1, 2))'",
    "dotenv -e .env -- prisma migrate dev",
]
HELD = [
    ("psql -c 'with d as (delete from a returning *) select 1'", "change", "`delete from a returning *`"),
    ("psql -c 'delete from a where true'", "change", "can erase data"),
    ("psql -c 'update a set b = (select 1 from c where d)'", "change", "`update a set b = (...)`"),
    ("psql -c 'do $$ begin drop table a; end $$'", "change", "`drop table a`"),
    ("psql -f wipe.sql", "change", "`truncate orders`"),
    ("psql < wipe.sql", "change", "`truncate orders`"),
    ("cat wipe.sql | psql", "change", "`truncate orders`"),
    ("echo 'drop table b' > new.sql; psql -f new.sql", "change", "`drop table b`"),
    ("docker compose exec -T db psql < wipe.sql", "change", "`truncate orders`"),
    (f"psql {FAR} <<E\n\\c b\ndelete\n from users;\nE", "final", "`delete from users`"),
    ("psql 'host=far password=hunter2' -c \"alter role a password 'hunter2'\"", "change", "host=far"),
    ("PGHOST=localhost PGSERVICE=eu psql -c 'delete from a where id = 1'", "final", "service: `eu`"),
    ("psql \"$(pick)\" -c 'delete from a where id = 1'", "final", "not known until it runs"),
    ("psql -h far -f missing.sql", "change", "could be read"),
    ("kubectl exec -i pg-0 -- psql shop <<E\ndrop table a;\nE", "final", "`drop table a`"),
    ("mysql -h far -u me -phunter2 shop -e 'DROP TABLE users'", "final", "`shop`"),
    ("mysql -u me -p -e '/*!40000 DROP DATABASE app*/'", "change", "`DROP DATABASE app`"),
    ("mysql -h far -e 'begin; drop table a; rollback'", "final", "`drop table a`"),
    ("mysql -h far -e 'update a set b = \"hunter2\" where id = 1'", "final", "set b = ?"),
    ("mysql a -e 'use b; truncate c'", "change", "database: `b` (in its statements)"),
    ("dropdb shop", "change", "`dropdb shop`"),
    ("pg_restore -h far -c -d shop a.dump", "final", "`--clean`"),
    ("redis-cli -h far -a hunter2 -n 3 FLUSHALL", "final", "every database"),
    ("echo flushdb | redis-cli", "change", "`flushdb`"),
    ("mongosh mongodb://me:hunter2@far/shop --eval 'db.users.drop()'", "final", "`.drop()`"),
    ("sqlite3 app.db 'drop table a'", "change", "`app.db`"),
    (f"DATABASE_URL={FAR} npx prisma db push", "final", "pg.example.com"),
    ("APP_ENV=test npx prisma migrate reset --force", "change", "`DATABASE_URL` in `.env`"),
    ("RAILS_ENV=staging bin/rails db:drop", "final", "environment: `staging`"),
    ("rake db:migrate RAILS_ENV=production", "change", "PRODUCTION"),
    ("python3.12 manage.py flush", "change", "can erase data"),
    ("wrangler d1 execute shop --remote --command 'drop table a'", "final", "database: `shop`"),
    ("heroku pg:psql -a shop -c 'truncate a'", "final", "app: `shop`"),
    ("ssh far 'cd /srv && psql -c \"truncate a\"'", "final", "run through: `ssh far`"),
    ("cat wipe.sql | docker exec -i db psql", "change", "`truncate orders`"),
    ("psql -h far -c '\\i wipe.sql'", "final", "`truncate orders`"),
    ("mysql -h far -e 'source wipe.sql'", "final", "`truncate orders`"),
    ("mysql -h far -e 'delete from a order by b limit 9'", "final", "`delete from a"),
    ("redis-cli -h far SET a 1", "change", "host: `far`"),
    ("source .env.eu && prisma migrate deploy", "change", "`DATABASE_URL` in `.env.eu`"),
    ("export $(cat .env.eu | xargs) && prisma db push", "final", "pg.example.com"),
    ("npx dotenv-cli -e .env.eu -- prisma migrate reset", "final", "pg.example.com"),
    ("doppler run -c prd -- prisma migrate deploy", "change", "PRODUCTION"),
    ("pnpm --filter db prisma migrate reset", "change", "`prisma migrate reset`"),
    ("yarn workspace db prisma migrate reset", "change", "`prisma migrate reset`"),
    ("python -u manage.py flush", "change", "can erase data"),
]


@pytest.fixture
def shop(box):
    box.write(".env", "DATABASE_URL=postgres://localhost/dev\nDB_HOST=mysql\nDB_DATABASE=shop\n")
    box.write("wipe.sql", "\ufeff-- tidy\r\ntruncate orders;\n")
    box.write(".env.eu", f"DATABASE_URL={FAR}\n")
    box.write("report.sql", "select 1;\n")
    box.write("app.db", "x")
    return box


@pytest.mark.parametrize("command", FREE)
def test_looking_and_everyday_local_work_go_ahead(shop, command):
    assert said(shop, "database", command) == ""


@pytest.mark.parametrize(("command", "expected", "words"), HELD)
def test_what_erases_or_changes_a_remote_database_is_held(shop, command, expected, words):
    text = said(shop, "database", command)
    assert verdict(shop, "database", command) == expected
    assert words in text
    assert "hunter2" not in text


def test_a_test_environment_needs_a_database_of_its_own(shop):
    command = "php artisan migrate:fresh --env=testing"
    assert "database: `shop` (`DB_DATABASE` in `.env`)" in said(shop, "database", command)
    shop.write(".env.testing", "DB_DATABASE=shop_test\n")
    assert said(shop, "database", command) == ""
    shop.write("bootstrap/cache/config.php", "<?php return array (\n")
    assert "bootstrap/cache/config.php" in said(shop, "database", command)


def test_rails_has_a_test_database_unless_a_variable_names_another(box):
    box.write("config/database.yml", "base: &a {pool: 5}\ntest:\n  <<: *a\n  database: shop_test\n")
    assert said(box, "database", "RAILS_ENV=test rails db:reset") == ""
    assert "/dev" in said(box, "database", "RAILS_ENV=test rails db:reset", DATABASE_URL="mysql2://db/dev")


def test_a_variable_of_the_call_overrides_the_same_one_in_a_file(shop):
    shop.write(".env", f"DATABASE_URL={FAR}\n")
    assert verdict(shop, "database", "prisma db push") == "final"
    assert verdict(shop, "database", "DATABASE_URL=postgres://localhost/a prisma db push") == "free"


@pytest.mark.parametrize(
    "runner",
    [
        "pnpm --filter {}",
        "pnpm -F @shop/{} exec",
        "pnpm --filter={}... exec",
        "pnpm --filter ./packages/{}",
        "npm exec -w packages/{} --",
        "npx -w @shop/{}",
        "yarn workspace @shop/{}",
    ],
)
def test_a_workspaces_member_is_judged_by_its_own_files(shop, runner):
    shop.git("init")
    for name, address in (("live", FAR), ("local", "postgres://localhost/dev")):
        shop.write(f"packages/{name}/package.json", f'\ufeff{{"name": "@shop/{name}"}}')
        shop.write(f"packages/{name}/.env", f"DATABASE_URL={address}\n")
    shop.write("packages/broken/package.json", "[")
    text = said(shop, "database", f"{runner.format('live')} prisma db push")
    assert "`packages/live/.env`" in text and "localhost" not in text
    shop.write(".env", f"DATABASE_URL={FAR}\n")
    assert verdict(shop, "database", f"{runner.format('local')} prisma db push") == "free"


@pytest.mark.parametrize(
    ("before", "session", "expected"),
    [
        ("", "postgres://localhost/dev", "free"),
        ("", FAR, "change"),
        ("", "", "change"),
        ("source .env && ", "", "free"),
        ("source .env.eu && ", "postgres://localhost/dev", "change"),
        ("source live.sh && ", "postgres://localhost/dev", "change"),
        ("DATABASE_URL=$(vault read url); ", "postgres://localhost/dev", "change"),
    ],
)
def test_an_address_that_is_only_a_variable_is_looked_up(shop, before, session, expected):
    command = before + 'psql "$DATABASE_URL" -c "insert into a values (1)"'
    assert verdict(shop, "database", command, DATABASE_URL=session) == expected
    assert "hunter2" not in said(shop, "database", command, DATABASE_URL=session)


def test_a_write_is_known_by_its_target_and_an_erasure_by_its_statements(shop):
    def stakes(sql):
        shop.write("next.sql", sql)
        return findings(shop, "database", "psql -h far -f next.sql")[0].stakes

    assert stakes("insert into a values (1)") == stakes("insert into b values (2)")
    assert stakes("drop table a") != stakes("drop table b")


def test_a_script_that_cannot_be_read_whole_is_not_passed(shop):
    shop.write("long.sql", "select 1;\n" * 30_000 + "drop table a;")
    os.mkfifo(shop.project / "pipe.sql")
    for name in ("long.sql", "pipe.sql"):
        with pytest.raises(CutShort):
            findings(shop, "database", f"psql -f {name}")


@pytest.mark.parametrize(
    ("tool", "arguments", "is_held"),
    [
        ("mcp__supabase__execute_sql", {"project_id": "abc", "query": "DROP TABLE users;"}, True),
        ("mcp__neon__run_sql_transaction", {"params": {"sqlStatements": ["select 1", "truncate a"]}}, True),
        ("mcp__postgres__query", {"sql": "select 1"}, False),
        ("mcp__tracker__find_issues", {"query": "Drop table support from the parser"}, False),
        ("mcp__github__search_code", {"query": "DROP TABLE users"}, False),
        ("mcp__github__create_issue", {"title": "DROP TABLE users", "body": "truncate names"}, False),
    ],
)
def test_sql_is_read_from_the_arguments_of_an_mcp_tool(box, tool, arguments, is_held):
    box.use_bundled()
    assert ("itops/database" in box.tool(tool, arguments).refusal) == is_held
