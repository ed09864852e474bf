"""What is known of particular programs: their global options, their folder, and whether they only look."""

from ways.shell.options import option_values, past_options
from ways.shell.state import State
from ways.shell.word import BARE, UNKNOWN, Words, program, resolve

# Programs whose options may stand before the subcommand, with those that take a value.
GLOBAL_OPTIONS = {
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "gh": "-R --repo",
    "glab": "-R --repo",
    "docker": "-H -c --context --host --config -l --log-level",
    "podman": "-c --connection --url --root --log-level",
    "kubectl": "-n --namespace --context --kubeconfig --cluster --user -v --v -s --server --token --as"
    " --as-group --request-timeout --cache-dir --certificate-authority --client-certificate --client-key",
    "helm": "-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token --registry-config",
    "aws": "--profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout"
    " --cli-connect-timeout --cli-binary-format",
    "gcloud": "--project --account --configuration --format --verbosity --impersonate-service-account",
    "cdk": "--profile -a --app -c --context",
    "pulumi": "-C --cwd -s --stack --color -v",
    "npm": "--prefix -C -w --workspace --registry --loglevel --userconfig",
    "pnpm": "-C --dir -F --filter",
    "yarn": "--cwd",
    "bun": "--cwd -F --filter",
    "uv": "--directory --project --config-file --cache-dir --color",
    "poetry": "-C --directory -P --project",
    "cargo": "-C -Z --config --color",
    "go": "-C",
    "mise": "-C --cd -E --env",
    "terraform": "",
    "tofu": "",
}
# Options that move a program to another folder: only before its subcommand, or anywhere.
_LEADING_FOLDER = {"git": "-C", "terraform": "-chdir", "tofu": "-chdir", "cargo": "-C", "go": "-C"}
_FOLDER = {
    "make": "-C --directory",
    "ninja": "-C",
    "just": "-d --working-directory",
    "npm": "--prefix -C",
    "pnpm": "-C --dir",
    "yarn": "--cwd",
    "bun": "--cwd",
    "uv": "--directory",
    "poetry": "-C --directory",
    "pulumi": "-C --cwd",
    "composer": "-d --working-dir",
    "terragrunt": "--working-dir --terragrunt-working-dir",
    "mise": "-C --cd",
    "env": "-C --chdir",
    "sudo": "-D --chdir",
}
_LOOKERS = (
    "echo printf cat bat head tail less more nl tac wc sort uniq cut tr column diff cmp comm jq yq sed awk"
    " grep egrep fgrep zgrep rg ag ack find fd locate ls tree stat file du realpath readlink dirname basename"
    " which whereis type command hash man info help tldr whatis apropos pgrep ps lsof test [ cd pushd"
    " write-host write-output get-content get-childitem get-command get-help select-string test-path"
)
_LOOKING = frozenset(_LOOKERS.split())
_LOOKING_SUBCOMMANDS = {
    "git": "log show diff grep blame status ls-files ls-tree shortlog rev-list rev-parse check-ignore help",
    "gh": "search help",
    "cargo": "search info tree help",
    "go": "doc list help",
    "poetry": "show search",
    "gem": "list search info",
    "dpkg": "-l -L -s -S",
    **dict.fromkeys(("pip", "pip3"), "show list search index freeze help"),
    **dict.fromkeys(("npm", "pnpm", "yarn"), "ls list view info show search why explain outdated help"),
    **dict.fromkeys(("brew", "apt", "apt-cache", "dnf", "conda"), "info list search show policy"),
}


def without_global_options(words: Words) -> Words:
    """`git -C x commit` as `git commit`."""
    valued = GLOBAL_OPTIONS.get(program(words))
    if valued is None:
        return words
    return words[0], *past_options(words[1:], valued)


def own_folder(words: Words, state: State) -> str:
    """Where a program does its work."""
    name, folder = program(words), state.folder
    if name in _LEADING_FOLDER:
        rest = without_global_options(words)[1:]
        options = words[1 : len(words) - len(rest)]
        if rest and rest[0].value.startswith(UNKNOWN):
            return UNKNOWN  # that word may be more options
        if name == "git":
            is_elsewhere = any(map(state.environment().get, ("GIT_DIR", "GIT_WORK_TREE")))
            if is_elsewhere or option_values(options, "--git-dir --work-tree"):
                return UNKNOWN
        moves = option_values(options, _LEADING_FOLDER[name])
    elif name in _FOLDER:
        moves = option_values(words[1:], _FOLDER[name])
    else:
        return folder
    for move in moves:
        folder = resolve(folder, move)
    return folder


def with_text_marked(words: Words) -> Words:
    """The program is never mere text. What it only prints, searches for or looks up is."""
    if words[0].is_text and BARE.fullmatch(program(words)):
        words = (words[0]._replace(is_text=False), *words[1:])
    start = _start_of_text(words)
    return words[:start] + tuple(word._replace(is_text=True) for word in words[start:])


def _start_of_text(words: Words) -> int:
    name = program(words)
    if name.lower() in _LOOKING:
        return 1
    rest = without_global_options(words)[1:]
    if name == "uv" and rest and rest[0].value == "pip":
        name, rest = "pip", rest[1:]
    only_looks = rest and rest[0].value in _LOOKING_SUBCOMMANDS.get(name, "").split()
    return len(words) - len(rest) + 1 if only_looks else len(words)
