"""AWS, Kubernetes, Terraform and Excel. Every client is a stand-in."""

import zipfile

import pytest

from tests.bundled.workbench import HANG

AWS = """
case "$*" in *--profile*) for last; do :; done; AWS_PROFILE=${last#*=} ;; esac
case "$1:$AWS_PROFILE" in
  sts:expired) exit 255 ;;
  sts:) echo 111111111111 ;;
  sts:*) echo 222222222222 ;;
  iam:shop) echo shop-production ;;
  *) echo None ;;
esac
"""
KUBECTL = """
case "$2" in
  current-context) [ "$KUBECONFIG" ] && echo "${KUBECONFIG##*/}" ;;
  view) printf web ;;
  *) exit 9 ;;
esac
"""


@pytest.mark.parametrize(
    ("variables", "said", "production"),
    [
        ({}, "account `111111111111`", False),
        ({"AWS_PROFILE": "dev"}, "`222222222222`", False),
        ({"AWS_PROFILE": "Prod-admin"}, "profile `Prod-admin`", True),
        ({"AWS_PROFILE": "non-prod"}, "profile `non-prod`", False),
        ({"AWS_PROFILE": "products"}, "profile `products`", False),
        ({"AWS_PROFILE": "shop"}, "(`shop-production`)", True),
        ({"WAYS_PRODUCTION": "333333333333,111111111111"}, "`111111111111`", True),
        (
            {"WAYS_COMMAND_WORDS": "aws s3 ls --profile=prod --region ap-south-1"},
            "2`, asked with profile `prod`",
            True,
        ),
        ({"WAYS_COMMAND_WORDS": "aws s3 ls --profile '<unknown>'"}, "account unknown", False),
        ({"AWS_PROFILE": "expired"}, "account unknown", False),
    ],
)
def test_aws_reports_the_account_that_the_command_would_reach(bench, variables, said, production):
    bench.stand_in("aws", AWS)
    output = bench.macro("aws", **variables)
    assert said in output
    assert ("PRODUCTION" in output) == production


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("export AWS_PROFILE=dev; aws s3 ls", "`222222222222`, asked with profile `dev`"),
        ("AWS_CONFIG_FILE=mine aws s3 ls", "account unknown, since its credentials"),
    ],
)
def test_aws_follows_the_variables_that_the_call_sets(box, command, said):
    box.use_bundled()
    box.write(box.root / "offline/aws", f"#!/bin/sh\n{AWS}")
    assert said in box.bash(command, env={"AWS_PROFILE": "prod"}).text


def test_aws_still_warns_when_it_is_absent_or_hangs(bench):
    assert "not installed" in bench.macro("aws")
    bench.stand_in("aws", HANG)
    output = bench.macro("aws", AWS_PROFILE="prod")
    assert "account unknown" in output
    assert "PRODUCTION" in output


@pytest.mark.parametrize(
    ("current", "words", "said", "production"),
    [
        ("", "", "context is unknown", False),
        ("kind-dev", "", "`kind-dev`, namespace `web`", False),
        ("gke_shop_prod", "", "`gke_shop_prod`", True),
        ("prod", "kubectl --context dev get pods", "its own context or kubeconfig: `dev`", False),
        ("dev", "kubectl config use-context prod", "before this call**: `dev`", False),
        ("dev", "helm list --kube-context=prod-eu", "`prod-eu`", True),
        ("dev", "kubectl --kubeconfig other get pods", "kubeconfig: `other`", False),
    ],
)
def test_kubernetes_reports_the_contexts_of_the_session_and_the_command(
    bench, current, words, said, production
):
    bench.stand_in("kubectl", KUBECTL)
    output = bench.macro("kubernetes", KUBECONFIG=current, WAYS_COMMAND_WORDS=words)
    assert said in output
    assert ("PRODUCTION" in output) == production


@pytest.mark.parametrize(
    ("folder", "variables", "said", "production"),
    [
        ("", {}, "in `infra/app`: `staging`, backend `s3`", False),
        ("", {"TF_WORKSPACE": "prod"}, "`TF_WORKSPACE` is `prod`", True),
        ("infra/app", {"WAYS_COMMAND_WORDS": "terraform plan -var-file=prod.tfvars"}, "`staging`", True),
        ("infra/app", {"WAYS_COMMAND_WORDS": "terraform workspace select qa"}, "before this call", False),
        ("infra/prod", {}, "No initialised module", False),
        ("docs", {}, "workspace is unknown", False),
        ("<unknown>", {}, "workspace is unknown", False),
    ],
)
def test_the_terraform_workspace_is_read_from_files(bench, folder, variables, said, production):
    bench.commit(files={"infra/app/main.tf": "", "infra/prod/main.tf": "", "docs/index.md": ""})
    backend = '{"backend": {\n"type": "s3",\n"config": {"secret_key": "hush"}}}'
    bench.write(
        {"infra/app/.terraform/environment": "staging", "infra/app/.terraform/terraform.tfstate": backend}
    )
    output = bench.macro("terraform", WAYS_COMMAND_DIR=str(bench.project / folder), **variables)
    assert said in output
    assert ("PRODUCTION" in output) == production
    assert "hush" not in output


def workbook(bench, name, *parts):
    with zipfile.ZipFile(bench.project / name, "w") as archive:
        for part in ("xl/workbook.xml", *parts):
            archive.writestr(part, "x")
    return str(bench.project / name)


def test_a_plain_workbook_raises_no_warning(bench):
    bench.stand_in("xlsx2csv")
    output = bench.macro("excel", FILE=workbook(bench, "plain.xlsx"))
    assert output == "**Workbook**: `plain.xlsx`\n**Installed**: `xlsx2csv`\n"


@pytest.mark.parametrize("source", ["FILE", "WAYS_COMMAND_WORDS", "WAYS_PROMPT"])
def test_what_an_edit_could_lose_is_found_inside_the_workbook(bench, source):
    path = workbook(bench, "Q3 plan.xlsm", "xl/vbaProject.bin", "xl/charts/chart1.xml")
    bench.write({"~$Q3 plan.xlsm": ""})
    output = bench.macro("excel", **{source: path if source == "FILE" else 'convert "Q3 plan.xlsm" now'})
    assert "with VBA inside" in output
    assert "`charts`" in output
    assert "open in Excel" in output


@pytest.mark.parametrize(("name", "said"), [("NEW.XLSM", "may hold VBA"), ("old.xls", "cannot read")])
def test_the_extension_alone_is_enough_for_a_warning(bench, name, said):
    assert said in bench.macro("excel", FILE=name)


@pytest.mark.parametrize(
    ("command", "said"),
    [("cd api && alembic upgrade head", "**Alembic**"), ("cd api && docker build .", "`node_modules`")],
)
def test_a_macro_looks_where_the_command_runs(box, command, said):
    box.use_bundled()
    box.write("api/alembic.ini", "")
    box.write("api/node_modules/a", "")
    assert said in box.bash(command).text
