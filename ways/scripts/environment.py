"""Which variables a script gets. Only names are decided here; values are looked up where it runs.

That is in the hook's own process, which waits for whatever this module imports.
"""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from ways.base import launcher
from ways.base.places import SANDBOX_WRITES

SESSION = ("CLAUDE_SESSION_ID", "CLAUDE_PROJECT_DIR", "WAYS_SESSIONS_ROOT", "WAYS_SCOPE", "CLAUDE_AGENT_ID")
CONTEXT = ("WAYS_CONTEXT_USED", "WAYS_CONTEXT_REMAINING", "WAYS_CONTEXT_PCT_REMAINING")
COMMAND = tuple(f"WAYS_COMMAND_{part}" for part in ("DIR", "WORDS", "INPUT", "EARLIER", "CUT"))
TRIGGER = ("FILE", "WAYS_COMMAND", "WAYS_PROMPT", *COMMAND)
VARIABLE_PREFIX = "WAYS_VAR_"  # before the name of a variable that a call sets
COMMIT_FILES = "WAYS_COMMIT_FILES"
COMPUTED = (*CONTEXT, COMMIT_FILES, "WAYS_ENABLED_PLUGINS", "WAYS_ADR_TOOL", "WAYS_DOC_TOOL", *TRIGGER)

GIT_VIEWS = "WAYS_GIT_VIEWS"
UNSURE = "WAYS_ENVIRONMENT_UNSURE"  # set where the variables may be another terminal's

_BASIC = (
    f"{SANDBOX_WRITES} {UNSURE} "
    "PATH HOME USER LOGNAME LANG LANGUAGE LC_* TZ TMPDIR XDG_*_HOME XDG_*_DIRS XDG_RUNTIME_DIR "
    "CLAUDE_CONFIG_DIR HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy "
    "SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS"
)
_BY_TOOL = {
    "aws sam cdk eksctl": "AWS_*",
    "gh": "GH_* GITHUB_* DBUS_SESSION_BUS_ADDRESS",
    "glab": "GLAB_* GITLAB_*",
    "kubectl helm kustomize oc": "KUBECONFIG",
    "helm": "HELM_*",
    "git": "GIT_* SSH_AUTH_SOCK GNUPGHOME",
    "ssh ssh-add ssh-keygen scp sftp rsync": "SSH_AUTH_SOCK SSH_AGENT_PID",
    "gpg": "GNUPGHOME",
    "docker docker-compose podman": "DOCKER_* COMPOSE_* CONTAINER_HOST",
    "terraform tofu terragrunt": "TF_*",
    "gcloud gsutil bq": "CLOUDSDK_* GOOGLE_*",
    "az": "AZURE_*",
    "vault": "VAULT_*",
    "psql pg_dump pg_isready": "PG*",
    "mysql": "MYSQL_*",
    "python python3 pip pip3 uv poetry": "VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYENV_*",
    "node npm npx pnpm yarn": "NODE_ENV NODE_PATH NODE_OPTIONS NVM_* npm_config_* NPM_CONFIG_*",
    "cargo rustc rustup": "CARGO_HOME CARGO_TARGET_DIR RUSTUP_*",
    "go": "GOPATH GOROOT GOFLAGS GOPROXY GOPRIVATE GOMODCACHE GOTOOLCHAIN",
    "java mvn gradle": "JAVA_HOME MAVEN_* GRADLE_*",
    "xdotool": "DISPLAY XAUTHORITY",
    "ways": "WAYS_NO_DAEMON CLAUDE_CONTEXT_WINDOW",
}
# Names, and the globs above, from which a program takes an account, a cluster or a server.
_ACCOUNT_VARIABLES = re.compile(
    r"AWS_(\*|\w*(PROFILE|REGION|KEY_ID))|DOCKER_(\*|HOST|CONTEXT)|SSH_AGENT_PID|DATABASE_URL|PG[A-Z*]"
    r"|GH_|GITHUB_|GLAB_|GITLAB_|KUBE|HELM_|TF_|CLOUDSDK_|GOOGLE_|AZURE_|VAULT_|MYSQL_"
)
TOOLS = frozenset(tool for tools in _BY_TOOL for tool in tools.split())


@lru_cache(256)
def names_in(source: str) -> frozenset[str]:
    """Every word of a script that could be the name of a variable."""
    names = frozenset(re.findall(r"[A-Za-z_][A-Za-z0-9_]*", source))
    return names.union(CONTEXT) if "WAYS_CONTEXT_" in names else names


def inheritable(named: Iterable[str], called: Iterable[str], listed: Iterable[str] = ()) -> dict[str, str]:
    """The names and globs that a script may inherit, each with the reason."""
    programs = set(called)
    rules = dict.fromkeys(named, "its source names it")
    for tools, patterns in _BY_TOOL.items():
        if used := programs.intersection(tools.split()):
            rules |= dict.fromkeys(patterns.split(), f"it calls {min(used)}")
    rules |= dict.fromkeys(listed, "listed under env:")
    return rules | dict.fromkeys(_BASIC.split(), "any program needs it")


def takes_an_account(rules: Mapping[str, str]) -> bool:
    """Whether a script may read one from the environment, with no eye on WAYS_VAR_ for it."""
    return any(_ACCOUNT_VARIABLES.match(name) and VARIABLE_PREFIX + name not in rules for name in rules)


def inherited(rules: Mapping[str, str], environ: Mapping[str, str]) -> dict[str, str]:
    """The names in `environ` that the rules let through, each with the reason."""
    globs = [(rule, re.split(r"[*?\[]", rule)[0]) for rule in rules if not rule.isidentifier()]
    reasons = {}
    for name in environ.keys() - {*SESSION, *COMPUTED, GIT_VIEWS}:
        fitting = (glob for glob, start in globs if name.startswith(start) and fnmatchcase(name, glob))
        rule = name if name in rules else next(fitting, None)
        if rule and not name.startswith(VARIABLE_PREFIX):
            reasons[name] = rules[rule]
    return reasons


def build(given: Mapping[str, str], rules: Mapping[str, str], environ: Mapping[str, str]) -> dict[str, str]:
    """A script's whole environment: what we computed, what it may inherit, and `ways` on its PATH."""
    env = {name: environ[name] for name in inherited(rules, environ)} | dict(given)
    # An empty or relative entry would find programs in the project, which may not be trusted.
    folders = [folder for folder in env.get("PATH", "").split(":") if folder.startswith("/")]
    if writable := env.get(SANDBOX_WRITES):
        folders = [folder for folder in folders if not Path(folder).resolve().is_relative_to(writable)]
    env["PATH"] = launcher.on_path(folders or ["/usr/local/bin", "/usr/bin", "/bin"])
    return env
