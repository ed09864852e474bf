"""Each finding says what is at stake, so that a hold for one danger never excuses another."""

import pytest

from tests.bundled.findings import marked


@pytest.mark.parametrize(
    ("name", "command", "by_folder"),
    [
        ("registry", "docker push example.com/a:1", False),
        ("itops/database", "psql -h db.example.com -c 'drop table a'", False),
        ("itops/deploy", "fly deploy -a a", False),
        ("publish", "npm publish a.tgz --registry https://example.com", False),
        ("itops/deploy", "fly deploy", True),
        ("itops/deploy", "cap production deploy", True),
        ("itops/database", "sqlite3 a.db 'drop table a'", True),
        ("volumes", "docker compose down -v", True),
    ],
)
def test_a_target_includes_the_folder_only_if_that_is_what_names_it(bench, name, command, by_folder):
    bench.write({"one/a.db": "x", "two/a.db": "x"})
    one, two = (marked(bench, name, f"cd {folder} && {command}") for folder in ("one", "two"))
    assert len(one) == 1
    assert (one != two) == by_folder
