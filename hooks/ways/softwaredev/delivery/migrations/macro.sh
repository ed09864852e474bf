#!/usr/bin/env bash
# The migration tool, its folders, and which migrations are still safe to edit.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

enter_folder "$WAYS_COMMAND_DIR" || exit 0

folders=(':(glob)**/migrations/**' ':(glob)**/migration/**' ':(glob)**/db/migrate/**' ':(glob)**/alembic/versions/**'
  ':(glob)**/Migrations/**' ':(glob)drizzle/*.sql')

# Of the paths on stdin, the numbered ones, cut off after the migration's own name.
numbered() {
  awk 'match($0, /(^|\/)([Mm]igrations?|migrate|versions|drizzle)\/(versions\/)?[Vv]?[0-9a-f]*[0-9][^\/]*/) && !/\.(md|pyc)$/ {
    path = substr($0, 1, RSTART + RLENGTH - 1)
    if (!seen[path]++) print path
  }'
}

[[ -e alembic.ini || -e migrations/alembic.ini ]] &&
  echo "**Alembic**: \`alembic revision --autogenerate -m NAME\`; \`alembic heads\` must show one head"
[[ -e manage.py ]] && echo "**Django**: \`manage.py makemigrations\`; \`sqlmigrate\` shows the SQL"
[[ -e prisma/schema.prisma ]] && echo "**Prisma**: edit the schema, then \`prisma migrate dev --create-only --name NAME\`"
[[ -e bin/rails ]] && echo "**Rails**: \`bin/rails generate migration NAME\`; commit the regenerated schema file too"
existing drizzle.config.* knexfile.* .sequelizerc flyway.{conf,toml} liquibase.properties diesel.toml atlas.hcl |
  listed "**Migration config**"

all=$(project_files "${folders[@]}" | numbered)
if [[ ! $all ]]; then
  echo "No numbered migration files were found under this folder."
  exit 0
fi
# Names that start with a hash have no order, though a hash can be all digits. V1_10 comes after V1_9.
awk '{ folder = name = $0; sub(/\/[^\/]*$/, "", folder); sub(/.*\/[Vv]?/, "", name); key = "" }
  name !~ /^[0-9]+([-_.]|$)/ { unordered[folder] }
  { for (; match(name, /^[0-9]+[-_.]?/); name = substr(name, RLENGTH + 1)) key = key sprintf("#%020.0f", int(substr(name, 1, RLENGTH))) }
  !(folder in last) { folders[++total] = folder }
  key >= highest[folder] { highest[folder] = key; last[folder] = $0 }
  END { for (at = 1; at <= total; at++) if (!(folders[at] in unordered)) print last[folders[at]] }' < <(lines "$all") | listed "**Latest in each folder**" 4

base=$(default_ref) || exit 0
{ git ls-tree -r --name-only "$base" | numbered; echo; echo "$all"; } |
  awk '!NF { here = 1 } !here { merged[$0] } here && !($0 in merged)' |
  listed "**Not on $(code "${base#refs/*/}") yet, so still editable**" ||
  echo "All of them are on $(code "${base#refs/*/}"), so none may be edited."
