"""The tables of clouds, clusters, Terraform and stacks. No real client is ever started."""

import pytest

from tests.checks.tables import findings

CHECKS = ("aws", "cloud", "kubernetes", "terraform", "stacks")
HOME = {
    ".kube/config": "current-context: dev\nusers:\n- {name: dev, user: {token: hunter2}}\n",
    ".aws/config": "[default]\nregion = eu-west-1\n"
    "[profile prod]\r\nsso_account_id = 222\r\nregion=us-east-2\r\n",
    ".aws/credentials": "[default]\naws_secret_access_key = hunter2\nregion = sa-east-1\n",
    ".config/gcloud/active_config": "work",
    ".config/gcloud/configurations/config_work": "[core]\nproject = shop-dev\n",
    ".azure/azureProfile.json": '\ufeff{"subscriptions": [{"name": "Lab", "isDefault": false},'
    '{"name": "Shop", "isDefault": true}]}',
}
PROJECT = {
    "other.yaml": "current-context: lab\n",
    "k8s/jobs.yaml": "kind: Job\n---\nkind: Job\nmetadata:\n  namespace: jobs\n",
    "infra/.terraform/environment": "staging",
    "infra/.terraform/terraform.tfstate": '{"backend": {"config": {"bucket": "b", "secret_key": "hunter2"}}}',
    "samconfig.toml": '[default.deploy.parameters]\nstack_name = "shop"\n',
}
CHANGES = {
    "kubectl apply -f k8s": "namespace: `jobs`",
    "kubectl apply -f - <<E\nkind: Job\nmetadata:\n  namespace: batch\nE": "namespace: `batch`",
    "kubectl --kubeconfig other.yaml scale deploy/a": "context: `lab`",
    "aws eks update-kubeconfig --name a && kubectl apply -f a": "earlier in this call: `aws eks update",
    "helm upgrade a . --kube-context=eu --set db.password=hunter2": "context: `eu`",
    "helmfile -e qa apply": "environment: `qa`",
    "terraform -chdir=infra apply -var db_password=hunter2": "workspace: `staging`",
    "cd infra && terraform workspace new qa && tofu apply": "`terraform workspace new qa`",
    "TF_WORKSPACE=qa terraform apply -var-file a.tfvars": "variables: `a.tfvars`",
    'cd "$(pick)" && terraform apply': "module: not known",
    "terraform plan -destroy -out p && terraform apply p": "in this call: `terraform plan -destroy",
    "kubectl cp a pod:/b": "context: `dev`",
    "aws s3 sync dist s3://site": "`sa-east-1`",
    "aws s3 cp s3://a/b s3://$BUCKET/c": "bucket: `a`",
    "export AWS_PROFILE=prod; aws iam put-role-policy": "account: `222`",
    'aws --profile "$(pick)" sqs create-queue': "profile: not known",
    "AWS_ACCESS_KEY_ID=hunter2 aws s3 mb s3://a": "access key: set",
    "aws-vault exec prod -- aws s3 mb s3://a": "may get other variables",
    "aws ssm put-parameter --name a --value hunter2": "--name a",
    "pulumi stack select qa && pulumi up": "`pulumi stack select qa`",
    "sam deploy": "stack: `shop`",
    "pulumi stack rename b": "project: `.`",
    "gcloud run deploy api": "project: `shop-dev`",
    "gsutil -m -h a:b cp -r site gs://site": "bucket: `site`",
    "bq query 'INSERT INTO a VALUES (1)'": "`shop-dev`",
    "az account set -s Lab; az vm stop -n list": "`az account set -s Lab`",
}
FINAL = {
    "oc delete project shop": "context: `dev`",
    "HELM_KUBEAPISERVER=https://example.com helm uninstall a": "server: `https://example.com`",
    "cd infra; terraform apply -destroy": "backend: `b`",
    "terraform apply -replace=a.b": "a.b",
    "terragrunt run --all -- apply -destroy": "every Terraform module",
    "aws s3 rm --page-size 9 s3://logs --recursive": "bucket: `logs`",
    "aws s3 sync s3://a . --delete": "`--delete` deletes",
    "aws --new-option x ec2 terminate-instances": "`eu-west-1`",
    "aws dynamodb execute-statement --statement 'DELETE FROM t'": "DELETE FROM t",
    "npx aws-cdk@2 destroy Api --profile prod": "PRODUCTION",
    "pnpm cdk destroy Api": "`Api`",
    "pulumi destroy -r -s qa": "stack: `qa`",
    "gcloud pubsub topics delete projects/other/topics/list": "project: `other`",
    "gsutil -m rsync -d -r site gs://site": "`-d` deletes",
    "bq query 'SELECT 1; DROP TABLE a'": "DROP TABLE",
    "az group delete -n rg1 --yes": "subscription: `Shop`",
    "az rest --method DELETE --url /subscriptions/1": "subscription: `1`",
}
FREE = [
    "kubectl rollout status deploy/a",
    "kubectl label --list pod a",
    "helm upgrade a . --dry-run",
    "helm template a .",
    "helm diff upgrade a .",
    "kubectl cp pod:/a b",
    "aws athena start-query-execution --query-string 'SELECT 1'",
    "terraform plan -destroy",
    "terraform apply -help",
    "terragrunt run --all -- plan",
    "aws --no-cli-pager sts get-caller-identity",
    "aws s3 rm s3://a --recursive --dryrun",
    "aws s3 cp --recursive s3://a/$KEY .",
    "aws ec2 terminate-instances help",
    "aws logs start-query",
    "cdk diff",
    "pulumi stack --show-name",
    "pulumi destroy --preview-only",
    "gcloud config configurations delete a",
    "gcloud compute instances describe delete",
    "gsutil cp gs://a/b .",
    "bq query --nouse_legacy_sql 'SELECT 1'",
    "az policy set-definition list",
    "az deployment group create --what-if",
]


@pytest.fixture
def found(box):
    for name, text in HOME.items():
        box.write(box.home / name, text)
    for name, text in PROJECT.items():
        box.write(name, text)
    return lambda command: [finding for check in CHECKS for finding in findings(box, check, command)]


@pytest.mark.parametrize(("command", "said"), (CHANGES | FINAL).items())
def test_a_change_is_found_with_its_evidence_and_no_secret(found, command, said):
    [finding] = found(command)
    assert said in finding.text
    assert "hunter2" not in finding.text
    assert (finding.loss == "final") == (command in FINAL)


@pytest.mark.parametrize("command", FREE)
def test_what_only_looks_is_never_held(found, command):
    assert found(command) == []


@pytest.mark.parametrize(
    ("command", "by_folder"),
    [
        ("kubectl scale deploy/a", False),
        ("aws ec2 stop-instances", False),
        ("terraform apply", True),
        ("pulumi up", True),
    ],
)
def test_the_folder_is_part_of_the_target_only_where_it_names_it(found, command, by_folder):
    [one], [other] = (found(f"cd {folder} && {command}") for folder in ("infra", "k8s"))
    assert (one.stakes != other.stakes) == by_folder


@pytest.mark.parametrize(
    "command", ["aws s3 rb s3://a", "az group delete -n a", "tofu destroy", "cdk destroy"]
)
def test_a_bundled_way_holds_the_call(box, command):
    box.use_bundled()
    assert command in box.bash(command).refusal
