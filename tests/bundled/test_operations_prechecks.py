"""Which operations are held, and which target the person is told of. No real client is ever started."""

import pytest

KUBECONFIG = """\
apiVersion: v1
contexts:
- context:
    cluster: one
    extensions:
    - extension: {}
      name: prod
    namespace: web
  name: dev
- name: "prod"
  context:
    cluster: two
current-context: dev
users:
- name: dev
  user:
    token: hunter2
"""
AZURE = """\ufeff{"subscriptions": [
{"id": "1", "name": "Lab", "user": {"name": "me", "type": "user"}, "isDefault": false},
{"id": "2", "name": "Shop", "user": {"name": "me", "type": "user"}, "isDefault": true}]}"""
HOME = {
    ".kube/config": KUBECONFIG,
    ".aws/config": "[default]\nregion = eu-west-1\n"
    "[profile prod]\r\nsso_account_id = 222\r\nregion=us-east-2\r\n",
    ".config/gcloud/active_config": "work",
    ".config/gcloud/configurations/config_work": "[core]\nproject = shop-dev\n",
    ".azure/azureProfile.json": AZURE,
}
PROJECT = {
    "other.yaml": KUBECONFIG.replace("dev", "lab"),
    "app.yaml": "kind: Deployment\nmetadata:\n  name: a\n",
    "jobs.yaml": "kind: Job\nmetadata:\n  labels:\n    namespace: no\n  namespace: jobs\n",
    "claim.yaml": "kind: PersistentVolumeClaim\nmetadata:\n  name: a\n",
    "infra/main.tf": "",
    "infra/.terraform/environment": "staging",
    "fly.toml": "app = 'shop-web'\n",
    "wrangler.toml": 'name = "edge"\n',
    ".firebaserc": '{"projects": {"default": "shop-dev", "live": "shop-1"}}',
    ".vercel/project.json": '{"projectId":"prj_1","projectName":"site"}',
    ".env": 'DATABASE_URL="postgres://me:hunter2@db.example.com/shop?ssl=1"\n',
    "wipe.sql": "\ufeff-- tidy\r\ntruncate orders;\n",
    "report.sql": "select 1;\n",
    "app.db": "x",
}

HELD = {
    "kubectl apply -f app.yaml": "context `dev`, namespace `web`.",
    "kubectl apply -f jobs.yaml": "context `dev`, namespace `jobs`.",
    "kubectl apply -f - <<E\nkind: Job\nmetadata:\n  namespace: batch\nE": "namespace `batch`.",
    "helm template a . | kubectl apply -f -": "namespace unknown",
    "kubectl delete -f claim.yaml": "hold data",
    "kubectl delete pod x | tail -n 20": "namespace `web`.",
    "kubectl get pods -n dev && kubectl delete pod x -n prod": "namespace `prod`.",
    "kubectl delete pod x -nprod": "namespace `prod`.",
    "kubectl delete pods -l a=b -A": "all namespaces",
    "kubectl --context prod delete ns shop": "`kubectl delete ns shop` deletes",
    "kubectl config use-context prod && kubectl scale deploy/a --replicas 0": "`prod`, namespace `default`",
    "kubectl config set-context --current --namespace=pay; kubectl delete pod x": "namespace `pay`",
    "aws eks update-kubeconfig --name a && kubectl delete pod x": "context unknown",
    "kubectl --kubeconfig other.yaml delete pod x": "context `lab`",
    "KUBECONFIG=missing kubectl delete pod x": "context unknown",
    'kubectl --context "$(pick)" delete pod x': "context unknown",
    "helm upgrade a . -f values.yaml --kube-context=prod -n shop": "`prod`, namespace `shop`.",
    "helm uninstall a": "removes the release",
    "terraform -chdir=infra apply": "module `infra`, workspace `staging`.",
    "cd infra && terraform workspace new prod && terraform apply": "workspace `prod`.",
    "terraform workspace select prod; cd infra; tofu apply": "workspace `staging`.",
    "TF_WORKSPACE=qa terraform -chdir=infra apply -var-file a.tfvars": "`qa`, variables `a.tfvars`",
    'cd "$(pick)" && terraform apply': "module unknown, workspace unknown",
    "cd infra; terraform apply -destroy": "destroys every resource",
    "terragrunt run-all destroy": "every Terraform module",
    "aws s3 rb s3://logs --force": "`aws s3 rb s3://logs` deletes",
    "aws s3 rm s3://logs/a": "bucket `logs`",
    "aws s3 sync dist s3://site": "profile `default`, region `eu-west-1`.",
    "export AWS_PROFILE=prod; aws iam put-role-policy": "`prod`, account `222`, region `us-east-2`",
    'aws --profile "$(pick)" sqs create-queue': "profile unknown",
    'aws ec2 terminate-instances --profile "$P" --instance-ids i-1': "i-1` cannot be undone",
    "AWS_ACCESS_KEY_ID=hunter2ABCD aws s3 mb s3://a": "key ending `ABCD`",
    "npx cdk destroy Api --profile prod": "stack `Api`, AWS profile `prod`",
    "pulumi destroy --yes": "Pulumi stack unknown",
    "pulumi stack select qa && pulumi up": "Pulumi stack `qa`",
    "gcloud run deploy api": "project `shop-dev`.",
    "gcloud config set project p2 && gcloud sql instances delete main": "project `p2`.",
    "gsutil -m rm -r gs://logs/a": "bucket `logs`",
    "az group delete -n rg1 --yes": "rg1` cannot be undone: Azure subscription `Shop`",
    "docker push me/app:1": "`docker.io/me/app`.",
    "docker buildx build --push -t reg.example.com:5000/app:1 .": "`reg.example.com:5000/app`.",
    "docker compose -f a.yaml down -v": "file `a.yaml`",
    "docker-compose -p shop down --volumes": "Compose project `shop`",
    "docker compose rm -fsv db": "anonymous volumes",
    "docker --context far volume rm pgdata": "in those volumes: Docker context `far`",
    "docker volume prune -f": "unused volumes",
    "docker system prune -af --volumes": "unused volumes",
    "npx prisma db push --accept-data-loss": "`db.example.com/shop`",
    "DATABASE_URL=mysql://a:hunter2@h/x npx prisma migrate reset": "URL `h/x`",
    "RAILS_ENV=staging bin/rails db:drop": "environment `staging`",
    "python manage.py flush": "can erase data",
    "mysql -h db -u me -phunter2 shop -e 'DROP TABLE users'": "users` discards data: database `shop`",
    "mysql -p hunter2 -e 'drop database a'": "`drop database a`",
    "psql postgres://me:hunter2@db/shop <<E\nselect 1;\ndelete\n from users;\nE": "`delete from users`",
    "psql 'postgres://db/shop?password=a@hunter2' -f wipe.sql": "`truncate orders`",
    "psql 'host=db password=hunter2' -c \"alter role a password 'hunter2'\"": "This changes host `db`.",
    "echo 'drop schema a' | PGPASSWORD=hunter2 PGHOST=db psql": "host `db`",
    "gcloud config list; az account set -s Lab; az vm stop -n a": "subscription `Lab`",
    "docker compose exec -T db psql -U me shop -c 'DROP TABLE a'": "database `shop`, host unknown",
    "mysql -h db a -e 'use b; truncate c'": "switching to database `b`",
    "psql a <<'E'\n\\c b\ndrop table \"C\";\nE": "database `a`, switching to database `b`",
    "kubectl --request-timeout 5s delete pod secret": "This changes",
    "kubectl delete pod/a pvc/b": "hold data",
    "dropdb shop": "database `shop`",
    "redis-cli -h cache -a hunter2 FLUSHALL": "deletes every key: host `cache`",
    "mongosh mongodb://me:hunter2@m/shop --eval 'db.users.drop()'": "`db.users.drop()`",
    "sqlite3 app.db 'drop table a'": "`app.db`",
    "vercel --prod --token hunter2": "project `site`, environment `production`",
    "vercel rm other": "deployment `other`",
    "wrangler delete other": "project `other`",
    "kubectl exec -i pg-0 -- psql shop <<E\ndrop table a;\nE": "`drop table a`",
    "aws-vault exec prod -- aws s3 mb s3://a": "profile unknown",
    "pnpm cdk destroy Api": "CDK stack `Api`",
    "yarn wrangler deploy": "project `edge`",
    "wrangler d1 execute shop --remote --command 'drop table a'": "d1 store `shop`",
    "heroku run rails db:drop -a shop": "cannot be undone: Heroku app `shop`",
    "fly deploy": "Fly app `shop-web`.",
    "fly secrets set KEY=hunter2 -a api": "Fly app `api`.",
    "fly apps destroy old": "cannot be undone: Fly app `old`",
    "netlify deploy --prod": "site unknown",
    "npx wrangler deploy -e staging": "project `edge`, environment `staging`",
    "firebase deploy": "project `shop-dev`",
    "firebase use live && firebase deploy --only hosting": "project `shop-1`",
    "serverless remove --stage qa": "stage `qa`",
    "heroku pg:reset -a shop": "Heroku app `shop`",
    "git push heroku main": "remote `heroku`",
}
FREE = [
    "kubectl apply --dry-run=client -f app.yaml",
    "kubectl delete --help",
    "kubectl rollout status deploy/a",
    "helm upgrade a . --dry-run",
    "terraform plan -destroy",
    "terraform apply -help",
    "aws s3 rm s3://a --recursive --dryrun",
    "aws s3 cp --recursive s3://a/b .",
    "aws ec2 terminate-instances --dry-run",
    "aws ec2 terminate-instances help",
    "aws eks update-kubeconfig --name a",
    "aws logs start-query",
    "cdk diff",
    "pulumi destroy --preview-only",
    "gcloud config set project a",
    "gcloud compute instances describe start",
    "az account set -s a",
    "az deployment group create --what-if",
    "docker push --help",
    "docker compose down",
    "docker compose --dry-run down -v",
    "docker compose run --rm -v a:b web",
    "docker system prune -f",
    "psql -h prod-db -c \"select 'drop table a; truncate b' -- ; drop table c\"",
    "psql -h prod-db -f report.sql",
    "psql -h prod-db -c 'explain delete from a'",
    "psql -h db -c 'begin; delete from a; rollback'",
    "psql -c 'insert into a values (1)'",
    "mysql -h db -e 'show create table a'",
    "mysql -h db -e 'select \"a; drop table b\"'",
    "redis-cli -h cache get flushall",
    "sqlite3 :memory: 'drop table a'",
    "mysql shop < report.sql",
    "RAILS_ENV=test rails db:reset",
    "npx prisma db push",
    "vercel",
    "vercel build --prod",
    "netlify deploy",
    "wrangler deploy --dry-run",
    "fly deploy --build-only",
]


@pytest.fixture
def ops(box):
    box.use_bundled()
    for name, text in HOME.items():
        box.write(box.home / name, text)
    for name, text in PROJECT.items():
        box.write(name, text)
    return box


def answers(box, commands):
    """Each in a session of its own."""
    for number, command in enumerate(commands):
        box.session = f"s{number}"
        yield command, box.bash(command)


def test_a_change_is_held_and_its_target_is_named(ops):
    wrong = {}
    for command, answer in answers(ops, HELD):
        if HELD[command] not in answer.refusal or "hunter2" in answer.text or "only in part" in answer.text:
            wrong[command] = answer.refusal or answer.notice
    assert wrong == {}


def test_what_changes_nothing_is_never_held(ops):
    wrong = {}
    for command, answer in answers(ops, FREE):
        if answer.refusal or "could not finish" in answer.text:
            wrong[command] = answer.refusal or answer.notice
    assert wrong == {}


def test_each_target_is_held_once_and_each_loss_of_data_again(ops):
    calls = [
        ("kubectl apply --dry-run=client -f app.yaml", False),
        ("kubectl apply -f app.yaml", True),
        ("kubectl rollout restart deploy/a -n web", False),
        ("kubectl delete pod a", False),
        ("kubectl --context prod apply -f app.yaml", True),
        ("kubectl --context prod delete ns shop", True),
        ("kubectl --context prod delete ns shop", False),
        ("kubectl --context prod delete ns pay", True),
        ("docker push me/app:1", True),
        ("docker push me/app:2", False),
        ("terraform -chdir=infra apply", True),
        ("cd infra && terraform apply -auto-approve", False),
        ("terraform -chdir=infra destroy", True),
    ]
    for turn, (command, held) in enumerate(calls):
        ops.model_turn(1000 + turn, [f"call{turn}"])
        answer = ops.bash(command, tool_use_id=f"call{turn}")
        assert bool(answer.refusal) == held, (command, answer.refusal)


def test_a_kubeconfig_that_the_command_picks_is_never_handed_to_kubectl(ops):
    ops.write(ops.root / "offline/kubectl", f"#!/bin/sh\necho >> {ops.root}/ran\n")
    ops.write("odd.json", "{}")
    assert "context unknown" in ops.bash("KUBECONFIG=odd.json kubectl delete pod a").refusal
    assert not (ops.root / "ran").exists()


def test_sql_that_cannot_be_read_is_reported_without_a_hold(ops):
    answer = ops.bash('psql -h prod-db -c "select * from a where id = $(pick)"')
    assert not answer.refusal
    assert "checked this call only in part" in answer.context


def test_production_is_pointed_out(ops):
    assert "PRODUCTION" not in ops.bash("kubectl delete pod a").text
    ops.session = "another"
    assert "PRODUCTION" in ops.bash("kubectl delete pod a -n prod").text


@pytest.mark.parametrize(
    ("command", "said"),
    [("cd api && alembic upgrade head", "**Alembic**"), ("cd api && docker build .", "`node_modules`")],
)
def test_a_macro_looks_where_the_command_runs(ops, command, said):
    ops.write("api/alembic.ini", "")
    ops.write("api/node_modules/a", "")
    assert said in ops.bash(command).text
