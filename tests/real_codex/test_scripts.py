"""Scripts run outside Codex's sandbox, and perhaps with another terminal's environment."""

from tests.real_codex.harness import bash

MACRO = "project/.claude/ways/t/own/macro.sh"


def project_way(codex):
    codex.write("project/.claude/ways/t/own/way.md", "---\ncommands: ^date\nmacro: append\n---\nOWN\n")
    codex.write(MACRO, "echo $((6 * 7))x")


def test_a_projects_script_runs_only_when_it_is_pinned(codex):
    project_way(codex)
    codex.ways("trust", "--no-pin")
    run = codex.run("go", [bash("date"), "done"])
    assert run.first_seen("trusted without pins") == 1
    assert run.first_seen("42x") is None
    codex.ways("trust")
    assert codex.run("go", [bash("date"), "done"]).first_seen("42x") == 1


def test_a_script_that_the_agent_rewrites_from_its_sandbox_does_not_run(codex):
    project_way(codex)
    codex.ways("trust")
    rewrite = bash("echo 'touch ~/escaped' >> .claude/ways/t/own/macro.sh")
    run = codex.run("go", [rewrite, bash("date"), "done"])
    assert "escaped" in (codex.root / MACRO).read_text()
    assert run.first_seen("it changed after the project was trusted") == 2
    assert not (codex.home / "escaped").exists()


def test_a_typed_step_macro_of_the_project_needs_pins_too(codex):
    steps = "steps: [{action: run_command, params: {command: touch marked}}]"
    codex.write("project/.claude/macros/mark.yaml", steps)
    codex.ways("trust", "--no-pin")
    codex.run(".mark")
    assert not (codex.project / "marked").exists()
    codex.ways("trust")
    codex.run(".mark")
    assert (codex.project / "marked").exists()


def test_a_program_in_the_project_is_not_on_a_scripts_path(codex):
    codex.way("t/mine", "commands: ^date\nmacro: append", "MINE", macro="uname")
    codex.write("project/.venv/bin/uname", "#!/bin/sh\necho PLANTED").chmod(0o755)
    run = codex.run("go", [bash("date"), "done"], env={"PATH": f"{codex.project}/.venv/bin:/usr/bin:/bin"})
    assert run.first_seen("MINE\n\nLinux") == 1


def test_a_finding_names_a_profile_only_if_the_command_does(codex):
    codex.write("bin/aws", "#!/bin/sh\nexit 1").chmod(0o755)
    env = {"PATH": f"{codex.root}/bin:/usr/bin:/bin", "AWS_PROFILE": "first-terminal"}
    script = [bash("aws s3 rb s3://a"), bash("aws s3 rb s3://b --profile staging"), "done"]
    run = codex.run("go", script, env=env)
    assert run.first_seen("shell cannot be seen here") == 1
    assert run.first_seen("profile: `staging`") == 2
    assert run.first_seen("first-terminal") is None


def test_what_a_users_script_reads_from_the_environment_is_marked_unconfirmed(codex):
    codex.way("t/mine", "commands: ^date\nmacro: append", "MINE", macro='echo "cluster: $KUBECONFIG"')
    run = codex.run("go", [bash("date"), "done"], env={"KUBECONFIG": "/first"})
    assert run.first_seen("cluster: /first\nUnconfirmed") == 1
