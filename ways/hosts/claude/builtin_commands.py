"""Claude Code's own commands, which a macro of the same name never replaces."""

_NAMES = """
add-dir agents allowed-tools android app auto-mode-setup autocompact background bashes batch bg branch btw bug
cd checkpoint chrome claude-api clear code-review color compact config context continue copy cost dataviz
debug deep-research desktop diff doctor effort exit export fast feedback fewer-permission-prompts focus fork
goal heapdump help hooks ide init insights install-github-app ios keybindings keybindings-help list-agents
login logout loop mcp memory mobile model new output-style passes permissions plan plugin plugin-authoring
plugins powerup pro-trial-expired quit radio recap release-notes reload-plugins reload-skills remote-control
rename reset resume rewind run run-skill-generator sandbox schedule scroll-speed security-review settings
setup-bedrock setup-vertex simplify skills stats status statusline stickers subtask tasks team-onboarding
teleport terminal-setup theme tui update-config upgrade usage verify workflow-authoring workflow-launch-exec
workflows
"""
NAMES = frozenset([*_NAMES.split(), "macro"])
