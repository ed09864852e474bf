"""A hold belongs to one danger, and a limit never opens a guard."""

import itertools
import shutil

import pytest

from ways.scripts.checking import MAX_RUNS
from ways.session.findings import MOST_HOLDS_IN_A_ROW

_ids = itertools.count()


@pytest.fixture
def checker(box):
    def write(script, frontmatter="commands: ^wipe"):
        box.write(box.way("x", frontmatter).with_name("precheck.sh"), script)

    return write


def respond(box, *commands, **fields):
    """One response of the model. Says of each of its calls whether it was refused."""
    calls = [f"call{next(_ids)}" for _ in commands]
    box.model_turn(10, calls)
    pairs = zip(commands, calls, strict=True)
    return [bool(box.bash(command, tool_use_id=call, **fields).refusal) for command, call in pairs]


class TestARetry:
    def test_is_held_again_if_more_is_at_stake(self, box, checker):
        checker("ls *.txt")
        box.write("a.txt", "")
        assert respond(box, "wipe") == [True]
        box.write("b.txt", "")
        assert respond(box, "wipe") == [True]
        assert respond(box, "wipe") == [False]

    def test_goes_ahead_if_less_is(self, box, checker):
        checker("ls *.txt")
        box.write("a.txt", "")
        saved = box.write("b.txt", "")
        assert respond(box, "wipe") == [True]
        saved.unlink()
        assert respond(box, "wipe") == [False]

    def test_is_only_in_the_next_response(self, box, checker):
        checker('echo "risk at $RANDOM $$"')
        assert respond(box, "wipe") == [True]
        assert respond(box, "git stash") == [False]
        assert respond(box, "wipe") == [True]
        assert respond(box, "ls", "wipe") == [False, False]

    @pytest.mark.parametrize("frontmatter", ["commands: ^wipe", "commands: ^wipe\nhold: each"])
    def test_is_only_in_the_same_folder(self, box, checker, frontmatter):
        checker("" if "each" in frontmatter else "echo a.txt would be lost", frontmatter)
        other = box.write("other/a.txt", "").parent
        assert respond(box, "wipe") == [True]
        assert respond(box, "wipe", cwd=str(other)) == [True]
        assert respond(box, "wipe", cwd=str(other)) == [False]

    def test_goes_ahead_in_the_end_whatever_a_script_prints(self, box, checker):
        checker('echo "risk-$RANDOM-$$"')
        held = [respond(box, "wipe") for _ in range(MOST_HOLDS_IN_A_ROW + 1)]
        assert held == [[True]] * MOST_HOLDS_IN_A_ROW + [[False]]


class TestAFinding:
    def test_in_the_same_words_about_another_place_is_another(self, box, checker):
        checker("echo a.txt would be lost")
        box.write("other/a.txt", "")
        commands = ["wipe", "cd other && wipe", "wipe -f", "cd $(x) && wipe", "cd $(y) && wipe"]
        assert [respond(box, command)[0] for command in commands] == [True, True, False, True, True]

    def test_in_other_words_about_the_same_stake_is_the_same(self, box, checker):
        checker('echo "$WAYS_COMMAND_WORDS changes prod"; echo "stake: cluster prod" >&2')
        box.write("other/a.txt", "")
        assert respond(box, "wipe a") + respond(box, "cd other && wipe b") == [True, False]

    def test_about_a_file_is_new_once_the_file_has_changed(self, box, checker):
        checker('echo a.txt would be lost; echo "stake: $PWD/a.txt" >&2')
        box.write("a.txt", "one")
        assert respond(box, "wipe") + respond(box, "wipe") == [True, False]
        box.write("a.txt", "one more")
        assert respond(box, "wipe") == [True]

    def test_never_waits_for_room(self, box, checker):
        checker('echo "$WAYS_COMMAND_WORDS"; printf "%01900d" 0')
        command = "; ".join(f"wipe n{number}" for number in range(MAX_RUNS))
        assert box.bash(command).context.count("[finding: x]") == MAX_RUNS
        assert not box.bash(command).refusal


class TestARead:
    def test_that_only_globs_matched_runs_no_precheck(self, box, checker):
        checker('touch "$HOME/ran"; echo generated', "globs: api/gen/**")
        box.write("api/gen/a.go", "")
        assert box.read("api/gen/a.go").ids == ["x"]
        assert not box.bash("cat api/gen/a.go").refusal and not (box.home / "ran").exists()
        assert box.edit("api/gen/a.go").refusal

    def test_beside_an_edit_spends_nothing(self, box, checker):
        checker("echo generated", "globs: api/gen/**")
        command = "cat api/gen/a.go > api/gen/b.go"
        assert box.bash(command).context.count("[finding: x]") == 1
        assert not box.bash(command).refusal
        assert box.edit("api/gen/a.go").refusal

    def test_that_the_way_names_is_checked(self, box, checker):
        checker("echo secret", "reads: \\.env$\nglobs: '*.env'")
        assert box.read("prod.env").refusal


class TestALimit:
    @pytest.mark.parametrize(
        ("script", "why"),
        [
            ("sleep 60", "timed out"),
            ("yes", "printed too much"),
            ("echo x > /dev/full", "disk space"),
            ("kill -KILL $$", "was killed"),
        ],
    )
    def test_holds_each_call_once_and_says_why(self, box, checker, script, why):
        checker(script, "commands: ^wipe\nmacro_timeout: 0.5")
        assert why in box.bash("wipe").context
        assert not box.bash("wipe").refusal
        assert box.bash("wipe").refusal

    def test_leaves_standing_what_was_found(self, box, checker):
        checker("echo .env would leak; sleep 60", "commands: ^wipe\nmacro_timeout: 0.5")
        answer = box.bash("wipe")
        assert ".env would leak" in answer.refusal and "timed out" in answer.context

    def test_that_a_script_reports_makes_its_finding_hold_again(self, box, checker):
        checker("echo what it wipes is unknown; echo 'partial: too many files' >&2")
        assert [respond(box, "wipe")[0] for _ in range(4)] == [True, False, True, False]

    def test_on_runs_holds_the_call(self, box, checker):
        checker("")
        assert not box.bash("wipe; " * MAX_RUNS).refusal
        assert "only the first" in box.bash("wipe; " * (MAX_RUNS + 1)).refusal

    @pytest.mark.parametrize(
        "command",
        ["echo " + "$(" * 20 + "wipe" + ")" * 20, "# " + "x" * (1 << 20) + "\nwipe"],
        ids=["deep", "long"],
    )
    def test_of_the_shell_reader_holds_the_call_if_any_way_could(self, box, checker, command):
        box.way("advice", "commands: ^wipe")
        assert not box.bash(command).refusal
        checker("")
        assert "was not checked" in box.bash(command).refusal
        assert not box.bash(command).refusal


class TestALimitOnFiles:
    @pytest.mark.parametrize(
        "command",
        ["sed -i s/a/b/ m/*.sql", "for n in {1..40}; do rm m/$n.sql; done"],
        ids=["glob", "loop"],
    )
    def test_is_beyond_ordinary_work(self, box, command):
        box.way("x", "globs: m/33.sql\nhold: true")
        for number in range(900):
            box.write(f"m/{number}.sql", "")
        assert box.bash(command).ids == ["x"]

    @pytest.mark.parametrize("globs", ["m/*", "*/*/*", "*.a " * 21])
    def test_holds_a_write_if_a_way_holds_files(self, box, globs):
        box.use_bundled()
        for number in range(2_001):
            box.write(f"m/{number}", "")
        assert not box.bash(f"touch {globs}").refusal
        box.way("x", "globs: gen/**\nhold: true")
        assert not box.bash(f"wc {globs}").refusal
        assert "was not checked" in box.bash(f"touch {globs}").refusal
        assert not box.bash(f"touch {globs}").refusal

    @pytest.mark.parametrize("count", [65, 300])
    def test_holds_a_loop_that_is_too_long_to_follow(self, box, count):
        box.way("x", "globs: gen/**\nhold: true")
        for number in range(count):
            box.write(f"gen/{number}", "")
        assert not box.bash('for f in gen/*; do wc "$f" >> log; done').refusal
        assert "was not checked" in box.bash('for f in gen/*; do sed -i s/a/b/ "$f"; done').refusal

    @pytest.mark.parametrize("text", ["x\n" * 25_000, "x" * 600_000], ids=["lines", "bytes"])
    def test_that_an_include_is_over_leaves_the_hold(self, box, text):
        box.write("guide.md", text)
        box.way("x", "commands: ^wipe\nhold: true\ninclude: guide.md", "")
        answer = box.bash("wipe")
        assert answer.refusal and "Read guide.md before you go on" in answer.context

    def test_that_a_file_of_secrets_is_over_holds_printing_it(self, box):
        box.use_bundled()
        box.write("terraform.tfstate", "{}\n" * 400_000)
        assert not box.bash("grep -c password terraform.tfstate").refusal
        assert "too large" in box.bash("grep password terraform.tfstate").refusal


class TestABundledFinding:
    @pytest.fixture(autouse=True)
    def _repository(self, box):
        box.use_bundled()
        box.git("init", "-qb", "main")
        box.git("commit", "--allow-empty", "-m", "start")
        box.git("checkout", "-b", "topic")
        box.write("a.txt", "work")
        box.git("add", ".")
        box.git("commit", "-m", "work")
        box.git("checkout", "main")

    def test_about_unknown_files_excuses_only_its_retry(self, box):
        command = "git diff --name-only | xargs git checkout --"
        assert [respond(box, command)[0] for _ in range(3)] == [True, False, True]

    def test_about_a_commit_is_another_on_another_remote(self, box):
        for remote in ("origin", "upstream"):
            box.git("update-ref", f"refs/remotes/{remote}/shared", "topic")
            assert respond(box, f"git push -f {remote} main:shared") == [True]

    def test_about_a_commit_is_another_in_another_clone(self, box):
        shutil.copytree(box.project, box.home / "copy")
        assert (
            respond(box, "git branch -D topic") + respond(box, "git -C ~/copy branch -D topic") == [True] * 2
        )


class TestACopyOfABundledWay:
    WAY = "softwaredev/environment/destructive"

    @pytest.mark.parametrize("layer", ["personal", "project"])
    def test_keeps_its_precheck(self, box, layer):
        box.use_bundled()
        box.git("init")
        box.write("notes.md", "draft")
        original = next(way for way in box.json("list") if way["id"] == self.WAY)["path"]
        with open(original) as file:
            box.write(
                box.roots[layer] / self.WAY / "way.md", file.read().replace("macro:", "#") + "Reworded."
            )
        answer = box.bash("git clean -f notes.md")
        assert "notes.md" in answer.refusal and "Reworded." in answer.context
        assert answer.context.count("[finding: ") == 1

    @pytest.mark.parametrize("name", ["nonesuch", "../../x", "/tmp"])
    def test_can_name_no_other_script(self, box, name):
        box.way("x", f"commands: ^wipe\nprecheck: {name}", layer="project")
        notice = box.bash("wipe").notice
        assert "x.md:3: precheck: " in notice and "is no bundled check" in notice
        assert not box.bash("wipe").notice
        assert "is no bundled check" in box.ways("author", "lint", check=False).stdout
