"""The engine, through the table of kubectl."""

import os

import pytest

from tests.checks.tables import findings, said, verdict
from ways.catalog import prechecks
from ways.checks import registry, table

KUBECONFIG = """\
current-context: dev
contexts:
- {name: dev, context: {namespace: sandbox}}
- {name: eu, context: {namespace: shop}}
"""


@pytest.fixture
def cluster(box):
    box.write(box.home / ".kube/config", KUBECONFIG)
    return box


@pytest.mark.parametrize("program", sorted(table.programs()))
def test_a_table_names_its_checks_and_its_source_and_can_read_its_options(program):
    known = table.load(program)
    assert known.check and set(known.check) <= set(registry.CHECKS)
    assert {"from", "package", "version"} <= set(known.source)
    sources = [one for rules in known.check.values() for many in rules.target.values() for one in many]
    options = {one for one in sources if isinstance(one, str) and one.startswith("-")}
    assert options <= set(known.valued)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("kubectl -n x get pods", "free"),
        ("kubectl", "free"),
        ("kubectl delete --help", "free"),
        ("kubectl delete pod a --dry-run=client", "free"),
        ("echo kubectl delete pod a", "free"),
        ("kubectl apply -f a.yaml", "change"),
        ("kubectl new-verb a", "change"),
        ("kubectl $verb pod a", "change"),
        ("kubectl --new-option get apply -f a.yaml", "change"),
        ("kubectl delete pod a --dry-run=none", "final"),
        ("kubectl delete pod a --dry-run=$mode", "final"),
        ("kubectl --new-option x --new-flag delete pod a", "final"),
        ("kubectl $options delete pod a", "final"),
        ("kubectl apply -f a.yaml --prune", "final"),
        ("ls | xargs /usr/bin/kubectl delete pod", "final"),
        ("minikube kubectl -- delete pvc data", "final"),
    ],
)
def test_a_verb_is_judged_whatever_stands_around_it(cluster, command, expected):
    assert verdict(cluster, "kubernetes", command) == expected


def test_a_finding_lists_every_source_and_picks_no_winner(cluster):
    assert said(cluster, "kubernetes", "kubectx other && kubectl --context eu scale deploy/a").split("\n")[
        1:
    ] == [
        "These can bear on where it acts:",
        "- context: `eu` (option --context)",
        "- context: `dev` (`current-context` in `~/.kube/config`)",
        "- namespace: `shop` (`contexts > name=eu > context > namespace` in `~/.kube/config`)",
        "- namespace: `sandbox` (`contexts > name=dev > context > namespace` in `~/.kube/config`)",
        "- earlier in this call: `kubectx other`",
    ]


def test_a_change_is_held_once_for_its_evidence_and_each_deletion_once(cluster):
    cluster.use_bundled()
    for command, is_held in [
        ("kubectl scale deploy/a --replicas 2", True),
        ("kubectl scale deploy/a --replicas 2", False),
        ("kubectl rollout restart deploy/b", False),
        ("kubectl --context eu rollout restart deploy/b", True),
        ("kubectl delete pvc a", True),
        ("kubectl delete pvc b", True),
    ]:
        assert bool(cluster.bash(command).refusal) == is_held, command


def test_two_targets_that_are_not_settled_are_not_taken_for_one(cluster):
    one, other = (findings(cluster, "kubernetes", f"kubectl -n ${name} apply -f a")[0] for name in "AB")
    assert "namespace: not known until it runs" in one.text
    assert one.stakes != other.stakes


@pytest.mark.parametrize(
    ("name", "warns"),
    [
        ("prod", True),
        ("ProdStack", True),
        ("eu-live-1", True),
        ("4711", True),
        ("non-prod", False),
        ("products", False),
    ],
)
def test_a_name_that_looks_like_production_is_pointed_out(cluster, name, warns):
    text = said(cluster, "kubernetes", f"kubectl delete ns {name}", WAYS_PRODUCTION="x,4711")
    assert ("PRODUCTION" in text) == warns


@pytest.mark.parametrize(
    "arguments",
    [
        "--token hunter2",
        "--token=hunter2",
        "--from-literal=a=hunter2",
        "--server https://me:hunter2@example.com",
        "--server 'https://example.com?password=hunter2'",
        "STRIPE=hunter2",
        "--env=db_password=hunter2",
        """-p '{"password": "hunter2"}'""",
    ],
)
def test_a_secret_is_not_repeated(cluster, arguments):
    text = said(cluster, "kubernetes", f"kubectl create {arguments}")
    assert "***" in text and "hunter2" not in text


def test_a_file_that_cannot_be_read_is_said_to_be_so(cluster):
    os.mkfifo(cluster.project / "pipe")
    (cluster.project / "link").symlink_to(cluster.home / ".kube/config")
    cluster.write("broken", "a: [")
    for name in ("pipe", "link", "broken"):
        text = said(cluster, "kubernetes", f"KUBECONFIG={name} kubectl apply -f a")
        assert f"`{name}` could not be read" in text and "`dev`" not in text


@pytest.mark.parametrize(
    "command", ["ssh host kubectl delete pod a", "ssh host 'cd /srv && kubectl delete pod a'"]
)
def test_this_machines_settings_say_nothing_of_another_machine(cluster, command):
    text = said(cluster, "kubernetes", command) + said(cluster, "kubernetes", command, KUBECONFIG="mine")
    assert "kubectl delete pod a" in text and "`dev`" not in text and "mine" not in text


@pytest.mark.parametrize("route", ["ssh {}", "aws-vault exec {} --", "docker exec {}"])
def test_what_a_command_is_run_through_is_part_of_its_target(cluster, route):
    test, live = (
        findings(cluster, "kubernetes", f"{route.format(name)} kubectl apply -f a")[0]
        for name in ("test", "live")
    )
    assert f"run through: `{route.format('live')}`" in live.text and "PRODUCTION" in live.text
    assert test.stakes != live.stakes


@pytest.mark.parametrize("address", ["https://hunter2@example.com", "me:hunter2@tcp(db:3306)/shop"])
def test_a_login_in_an_address_is_not_repeated(cluster, address):
    text = said(cluster, "kubernetes", f"kubectl apply --server '{address}'")
    assert "***@" in text and "hunter2" not in text


def test_each_name_that_a_way_can_give_has_a_check():
    assert sorted(registry.CHECKS) == prechecks.NAMES
