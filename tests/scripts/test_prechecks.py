import json

import pytest

from ways.scripts.checking import MAX_RUNS

SAYS = 'cat "$HOME/says" 2>/dev/null'


@pytest.fixture
def checker(box):
    def write(script, frontmatter="commands: ^ship", layer="personal"):
        box.write(box.way("x", frontmatter, layer=layer).with_name("precheck.sh"), script)

    return write


def reason(answer):
    return answer.refusal.removeprefix("Held by ways: x: ")


def finding(answer):
    return answer.context.partition("[finding: x]\n")[2].partition("\n\n")[0]


def test_each_new_finding_holds_and_the_body_comes_once(box, checker):
    checker(SAYS)
    said = []
    for number, text in enumerate(["", "risk one\nand more", "risk one\nand more", "", "risk two"]):
        box.write(box.home / "says", text)
        answer = box.bash(f"ship {number}")
        said.append((reason(answer), answer.ids))
        if answer.refusal:
            assert finding(answer) == text and "\n" not in answer.refusal
            assert box.bash(f"ship {number}").raw == {}
    assert said == [("", ["x"]), ("risk one", []), ("", []), ("", []), ("risk two", [])]


def test_a_finding_brings_the_unread_body_and_is_told_again_to_another_agent_or_context(box, checker):
    checker("echo risk")
    for fields in ({}, {"agent_id": "a"}):
        answer = box.bash("ship", **fields)
        assert answer.refusal and answer.ids == ["x"]
    box.start("compact")
    assert box.bash("ship").refusal


def test_a_retry_is_never_held_whatever_is_found_but_the_same_call_later_is(box, checker):
    checker('echo "risk $RANDOM $$"')
    answers = [box.bash("ship") for _ in range(4)]
    assert [bool(answer.refusal) for answer in answers] == [True, False, True, False]
    assert finding(answers[1]).startswith("risk")


def test_it_runs_for_each_matched_command_with_the_hooks_json(box, checker):
    checker('grep -q PreToolUse && echo "$WAYS_COMMAND_WORDS"')
    context = box.bash("ship dev && ls && ship prod").context
    assert context.count("[finding: x]") == 2 and "ship dev" in context and "ship prod" in context


def test_it_says_when_there_were_too_many_commands_to_check(box, checker):
    checker("")
    assert "only the first" in box.bash("; ".join(f"ship {n}" for n in range(MAX_RUNS + 1))).context


def test_it_checks_an_edit(box, checker):
    checker('echo "${FILE##*/} is generated"', "globs: '*.gen'")
    assert reason(box.edit("a.gen")).startswith("a.gen is generated")
    box.session = "2"
    assert reason(box.bash("echo x > plain; sed -i s/a/b/ b.gen")).startswith("b.gen is generated")


@pytest.mark.parametrize(
    ("script", "note"),
    [("sleep 60", "timed out"), ("nonesuch", "exit code 127"), ("cat absent", "exit code 1"), ("false", "")],
)
def test_a_check_that_could_not_finish_says_so_and_holds_nothing(box, checker, script, note):
    checker(script, "commands: ^ship\nmacro_timeout: 1")
    box.bash("ship")
    answer = box.bash("ship")
    assert not answer.refusal and note in answer.context
    assert ("could not finish" in answer.context) is bool(note)


def test_a_partial_check_tells_the_model_why_and_is_no_fault(box, checker):
    checker("echo 'partial: the folder is unknown' >&2; exit 2")
    answer = box.bash("ship")
    assert "only in part: the folder is unknown" in answer.context and not answer.refusal + answer.notice


def test_a_projects_precheck_passes_the_trust_gate(box, checker):
    checker('touch "$HOME/ran"; echo risk', layer="project")
    assert "not trusted" in box.bash("ship").notice and not (box.home / "ran").exists()
    assert "precheck.sh" in box.ways("trust").stdout
    assert box.bash("ship").refusal
    checker("echo changed", layer="project")
    assert "is not trusted" in box.bash("ship").notice


@pytest.mark.parametrize("config", ["hold: false", "enabled: false", "ways:\n  x: false"])
def test_an_untrusted_project_cannot_switch_a_finding_off(box, checker, config):
    checker(SAYS)
    box.write(".claude/ways.yaml", config)
    assert bool(box.bash("ship").ids) is (config == "hold: false")
    box.write(box.home / "says", "risk")
    assert "still holds" in box.bash("ship").notice
    assert [way["id"] for way in box.json("match", "--command", "ship")["fires"]] == ["x"]


def test_with_holding_off_a_finding_is_only_context(box, checker):
    checker("echo risk")
    box.config("hold: false")
    answer = box.bash("ship")
    assert (answer.refusal, finding(answer)) == ("", "risk")


def test_a_finding_is_not_stored(box, checker):
    checker("echo SESAME")
    box.bash("ship")
    assert [(row["action"], row["way"]) for row in box.json("session")["events"]] == [
        ("held", "x"),
        ("shown", "x"),
    ]
    assert not any(b"SESAME" in path.read_bytes() for path in box.state.glob("ways.db*"))


def test_show_runs_it_for_a_command(box, checker):
    checker('echo "$WAYS_COMMAND_WORDS"')
    assert "[finding: x]\nship prod" in box.ways("show", "way", "x", "--command", "ship prod").stdout


def test_hold_each_holds_every_distinct_call_once(box):
    box.way("x", "commands: ^ship\ntool_name: mcp__db\nhold: each", "Ask first.")
    calls = ["ship a", "ship a", "ship b", "ship b", "ship a"]
    answers = [box.bash(command) for command in calls]
    assert [reason(answer)[:10] for answer in answers] == ["Ask first.", "", "Ask first.", "", ""]
    assert [answer.ids for answer in answers] == [["x"], [], [], [], []]
    tables = ["a", "a", "b"]
    assert [bool(box.tool("mcp__db__drop", {"table": name}).refusal) for name in tables] == [
        True,
        False,
        True,
    ]
    assert box.json("match", "--command", "ship c")["fires"][0]["holds"]


class TestWhatAScriptIsTold:
    @staticmethod
    def told(box, names, command, **fields):
        script = "".join(f'printf "%s\\n" "${{{name}-unset}}"\n' for name in names.split())
        box.way("x", "commands: ^ship\noutput: zork\nmacro: append", "BODY", macro=script)
        return box.bash(command, **fields).context.partition("BODY\n\n")[2].split("\n")

    def test_the_matched_commands_folder_and_words(self, box):
        command = "W=api; cd $W && timeout 5 ship 'a b' \"$ODD\" | tail -n 20"
        names = "WAYS_COMMAND_DIR WAYS_COMMAND_WORDS PWD"
        assert self.told(box, names, command) == [
            f"{box.project}/api",
            "ship 'a b' '<unknown>'",
            str(box.project),
        ]

    def test_variables_are_data_and_never_exported_or_inherited(self, box):
        names = "WAYS_VAR_STAGE STAGE WAYS_VAR_ODD WAYS_VAR_OTHER BASH_ENV"
        command = "export STAGE=prod; ODD=$(date) BASH_ENV=x ship"
        told = self.told(box, names, command, env={"WAYS_VAR_OTHER": "leak"})
        assert told == ["prod", "unset", "<unknown>", "unset", "unset"]

    def test_an_export_that_a_hook_wrote(self, box):
        box.write(box.claude / "session-env/s1/sessionstart-hook-0.sh", "export STAGE=prod\n")
        assert self.told(box, "WAYS_VAR_STAGE", "ship") == ["prod"]

    def test_the_folder_of_a_command_whose_output_hit(self, box):
        told = self.told(box, "WAYS_COMMAND_DIR", "cd api && make", event="PostToolUse", tool_response="zork")
        assert told == [f"{box.project}/api"]

    def test_words_stay_text_however_long(self, box):
        script = 'eval "set -- $WAYS_COMMAND_WORDS"; echo "$# $2 $3"'
        box.way("x", "commands: ^ship\nmacro: append", macro=script)
        answer = box.bash(f"ship '$(touch pwned)' {json.dumps('x' * 200_000)}")
        assert answer.context.endswith("3 $(touch pwned) <unknown>") and not (box.project / "pwned").exists()
