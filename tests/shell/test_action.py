import pytest

from ways.shell import action_of


@pytest.fixture(autouse=True)
def a_known_home(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")


def the(program, source, **options):
    [command] = [each for each in action_of(source, "/p", **options).commands if each.words[0] == program]
    return command


@pytest.mark.parametrize(
    ("source", "folder"),
    [
        ("cd ~/x && git commit", "/home/me/x"),
        ("set -e; cd x\ngit commit", "/p/x"),
        ("(cd x && ls); git commit", "/p"),
        ("cd x | ls; cd y & git commit", "/p"),
        ("for d in x; do cd /$d || continue; git commit; done", "/x"),
        ("cd x || exit 1; git commit", "/p/x"),
        ("mkdir -p x && cd x && ls; git commit", "/p/x"),
        ("cd x; cd /y; cd -; git commit", "/p/x"),
        ("pushd x; pushd y; popd; git commit", "/p/x"),
        ("W=x; git -C $W -C y commit", "/p/x/y"),
        ("git commit -C HEAD -m 'use -C x'", "/p"),
        ("env -C x git commit", "/p/x"),
        ("uv --directory x run git commit", "/p/x"),
        ("go() { cd $1; }; go x; git commit", "/p/x"),
        ("cd x && bash -c 'cd y; git commit'", "/p/x/y"),
        ("cd $X; cd /y; git commit", "/y"),
        ("cd $X; git commit", None),
        ("cd x*; git commit", None),
        ("ls || go() { cd x; }; go; git commit", None),
        ("cd x || cd y; git commit", None),
        ("test -d x && cd x; git commit", None),
        ("while ls; do git commit; cd x; done", None),
        ("git --git-dir=x commit", None),
        ("GIT_DIR=x git commit", None),
        ("docker exec -w /x box git commit", None),
        ("kubectl exec pod -- sh -c 'git commit'", None),
        ("ssh -p 22 host 'git commit'", None),
        ("ssh host <<E\ngit commit\nE", None),
        ("find . -execdir git commit \\;", None),
    ],
)
def test_the_folder_is_the_real_one_or_unknown(source, folder):
    assert the("git", source).folder == folder


@pytest.mark.parametrize(
    "source", ["terraform -chdir=x apply", "make all -Cx", "npm --prefix x i", "pnpm -C x i"]
)
def test_a_program_can_choose_its_own_folder(source):
    assert the(source.split()[0], source).folder == "/p/x"


@pytest.mark.parametrize(
    ("source", "variables", "hides"),
    [
        ("A=1 aws", {"A": "1"}, False),
        ("A=1 ls; B=2; aws", {}, False),
        ("export A=1; A=2; aws", {"A": "2"}, False),
        ("unset A; env -u B C=$X aws", {"A": "", "B": "", "C": None}, False),
        ("A=(1 2); export A=3; aws", {"A": None}, False),
        ("ls && export A=1; aws", {"A": None}, False),
        ("export A=1; source x; B=2 aws", {"A": None, "B": "2"}, True),
        ('eval "$(x)"; aws', {}, True),
        ("A=1 aws-vault exec p -- aws", {"A": None}, True),
        ("sudo A=1 aws", {"A": "1"}, True),
        (". .venv/bin/activate; aws", {"PATH": None, "VIRTUAL_ENV": None}, False),
    ],
)
def test_only_what_reaches_the_command_is_among_its_variables(source, variables, hides):
    command = the("aws", source)
    assert (command.variables, command.hides_variables) == (variables, hides)


def test_the_preamble_gives_variables_and_nothing_else():
    [command] = action_of("aws $A", "/p", preamble="cd /x; ls; export A=prod").commands
    assert (command.words, command.folder, command.variables) == (("aws", "prod"), "/p", {"A": "prod"})


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("rm -m \"$(cat <<'E'\nit's $so\nE\n)\"", ("-m", "it's $so")),
        ('rm "$X/a" b *.c', (None, "b", "*.c")),
        ("rm -f - 2>&1 x", ("-f", "-", "x")),
        ("ls | xargs rm -f", ("-f", None)),
        ("ls | xargs -I % rm %.a b", (None, "b")),
        ("find . -exec rm -f {} +", ("-f", None)),
        ("bash -c \"rm '$X' a\"", (None, "a")),
    ],
)
def test_words_are_resolved_or_unknown(source, words):
    assert the("rm", source).words[1:] == words


@pytest.mark.parametrize(
    ("word", "words"),
    [
        ("a{08..10}", ("a08", "a09", "a10")),
        ("a{,.bak}", ("a", "a.bak")),
        (r"'$\'{a,b}", (r"$\a", r"$\b")),
        ("{a','b}", ("{a,b}",)),
        ("{1..99999999999}", (None,)),
    ],
)
def test_braces_are_expanded_within_a_limit(word, words):
    assert the("rm", f"rm {word}").words[1:] == words


def test_a_loop_over_known_values_gives_a_command_for_each():
    commands = action_of("for n in a b; do rm $n; done", "/p").commands
    assert [command.words for command in commands] == [("rm", "a"), ("rm", "b")]


@pytest.mark.parametrize(
    ("source", "removed"),
    [
        ('for f in *.bak; do rm "$f"; done', ["a b.bak", "c.bak"]),
        ('for f in */; do rm "$f"; done', ["many/"]),
        ('for f in *.new x; do rm "$f"; done', [None, "x"]),
        ('for f in many/*; do rm "$f"; done', [None]),
        ("""ssh host 'cd HERE; for f in *.bak; do rm "$f"; done'""", [None]),
    ],
)
def test_a_loop_over_a_glob_gives_a_command_for_each_file(tmp_path, source, removed):
    (tmp_path / "many").mkdir()
    for name in ("a b.bak", "c.bak", *(f"many/{number}" for number in range(65))):
        (tmp_path / name).touch()
    commands = action_of(source.replace("HERE", str(tmp_path)), str(tmp_path)).commands
    assert [command.words[1] for command in commands if command.program == "rm"] == removed


def test_a_function_that_calls_itself_is_also_listed_with_nothing_known():
    commands = action_of("f() { rm $1; f x$1; }; f a", "/p").commands
    assert {("rm", "a"), ("rm", None)} <= {command.words for command in commands}


@pytest.mark.parametrize(
    ("source", "stdin"),
    [
        ("psql", ""),
        ('T=a; psql <<E\ndrop "$T"\nE', 'drop "a"\n'),
        ("psql <<-'E'\n\t$T\n\tE", "$T\n"),
        ("psql <<< 'a b'", "a b\n"),
        ("cat <<E | psql\na\nE", "a\n"),
        ("printf '%s;' a b | psql", "a;b;"),
        ("ls | psql", None),
        ("psql < f", None),
    ],
)
def test_input_is_known_where_the_text_holds_it(source, stdin):
    assert the("psql", source).stdin == stdin


def files(source, folder="/p"):
    uses = [use for command in action_of(source, folder).commands for use in command.files]
    return [(use.path.removeprefix(folder + "/"), use.writes, use.content) for use in uses]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("cd d && head -n 5 a 2>/dev/null", [("d/a", False, "")]),
        ("grep -A 3 x a; grep -e x b", [("a", False, ""), ("b", False, "")]),
        ("sed -n 1,5p a", [("a", False, "")]),
        ("sed -i '' 's/x/y/' a", [("a", True, "y")]),
        ("perl -pi -e 's/x/y/' a", [("a", True, "y")]),
        ("cat > a <<E\nx $X\nE", [("a", True, "x \n")]),
        ("echo x | sudo tee -a a >/dev/null", [("a", True, "x\n")]),
        ("{ echo x; echo y; } >> a", [("a", True, "x\ny\n")]),
        ("cp a d/; mv b c", [("a", False, ""), ("d/a", True, ""), ("b", True, ""), ("c", True, "")]),
        ("git -C d diff > a", [("a", True, "")]),
        ("> a", [("a", True, "")]),
        ("cat $X; cd $Y; cat a; ssh h cat /p/a; ls b >&2", []),
    ],
)
def test_files_that_are_plainly_read_or_written(source, expected):
    assert files(source) == expected


def test_a_glob_stands_for_the_files_that_it_matches(tmp_path):
    (tmp_path / "db").mkdir()
    for name in ("a.sql", "b.sql", "c.txt"):
        (tmp_path / "db" / name).touch()
    assert files("sed -i s/x/y/ db/*.sql", str(tmp_path)) == [
        ("db/a.sql", True, "y"),
        ("db/b.sql", True, "y"),
    ]
    assert files("grep -r x db", str(tmp_path)) == []


@pytest.mark.parametrize(
    ("source", "folder", "variables"),
    [
        ("Set-Location -Path a\\b; $env:A = 'x'; git commit", "/p/a/b", {"A": "x"}),
        ('$d="a"\ncd $D\n$env:A="$d-1"\n& git.exe commit 2>$null', "/p/a", {"A": "a-1"}),
        ("if (Test-Path a) { cd a; $env:A='x' }; $out = git commit", None, {"A": None}),
        ("Write-Host 'git push' \"$(git commit)\" # git pull", "/p", {}),
    ],
)
def test_powershell_gives_its_simple_commands(source, folder, variables):
    command = the("git", source, dialect="powershell")
    assert (command.words, command.folder, command.variables) == (("git", "commit"), folder, variables)


@pytest.mark.parametrize(
    "source", ["cat a | head 2>&1", "grep '>' a 2>/dev/null", "git -C x log\n\n# so\nls"]
)
def test_a_call_that_only_looks(source):
    assert action_of(source, "/p").only_looks


@pytest.mark.parametrize(
    "source", ["ls > $X", "{ ls; } > $X", "ls $(rm a)", "git -c a=b log", "git diff --output=a", "ls 'a", ""]
)
def test_a_call_that_may_change_something(source):
    assert not action_of(source, "/p").only_looks


@pytest.mark.parametrize(
    "filler",
    [
        "cat <<E\n" + "$a " * 60_000 + "\nE\n",
        "a | " * 1000 + "b;",
        "a=xx;" + "a=$a$a;" * 200,
        "a " + "{a,b}" * 100 + ";",
        "while a; do b=$b.; " * 60 + "done; " * 60,
        "f() { f; f; f; f; f; f; f; f; f; f; }; f;",
        ("( ! { " * 5 + "a $(") * 14 + "a" + (")" + "; } )" * 5) * 14 + ";",
    ],
    ids=["heredoc", "pipeline", "doubling", "braces", "loops", "recursion", "nesting"],
)
def test_text_that_could_grow_without_bound_is_read(filler):
    assert the("git", filler + "git commit").words == ("git", "commit")
