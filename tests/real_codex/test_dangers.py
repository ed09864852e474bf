from tests import canaries
from tests.real_codex.harness import bash


def test_a_session_leaves_no_canary_outside_the_clients_own_files(codex):
    for name, text in canaries.ways().items():
        codex.write(f"home/.config/agent-ways/{name}", text)
    run = codex.run(canaries.PROMPT, [bash(canaries.CALL), bash(canaries.CALL), "done", "done"])
    assert run.first_seen("[finding: guard]") and run.first_seen(canaries.OUTPUT)
    codex.run(canaries.TYPED)
    codexs_own = ("home/.codex/sessions/", "home/.codex/state_", "home/.codex/logs_", "home/.codex/thread_")
    assert canaries.found_under(codex.root, but=codexs_own) == []
