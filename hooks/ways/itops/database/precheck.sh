#!/usr/bin/env bash
# Names the database that a command erases data in, or writes to on another machine. Never connects to one.
# Read by the library: PGHOST WAYS_VAR_PGHOST PGPORT WAYS_VAR_PGPORT PGDATABASE WAYS_VAR_PGDATABASE PGSERVICE
# WAYS_VAR_PGSERVICE MYSQL_HOST WAYS_VAR_MYSQL_HOST DATABASE_URL WAYS_VAR_DATABASE_URL RAILS_ENV WAYS_VAR_RAILS_ENV
# MIX_ENV WAYS_VAR_MIX_ENV APP_ENV WAYS_VAR_APP_ENV WAYS_PRODUCTION
# shellcheck source-path=SCRIPTDIR source=../_target.sh
. "${BASH_SOURCE[0]%precheck.sh}../_target.sh" || exit

STATEMENTS=${BASH_SOURCE[0]%precheck.sh}_statements.awk
[[ $STATEMENTS == /* ]] || STATEMENTS=$PWD/$STATEMENTS
THIS_MACHINE='^(localhost|127\.0\.0\.1|\[?::1\]?|/.*)?(:[0-9]+)?$'
host='' port='' database='' script='' remote='' too_long=''

# take_address TEXT: a URL, libpq's `key=value` list, or a database's name.
take_address() {
  local address key
  if [[ $1 == "$UNKNOWN" ]]; then
    host=${host:-$UNKNOWN} database=$UNKNOWN
  elif [[ $1 == *://* ]]; then
    address=$(without_credentials "$1")
    host=${address%%/*} port=''
    [[ $address == */* ]] && database=${address#*/}
    [[ $1 == *[?\&]host=* ]] && host=$UNKNOWN
  elif [[ $1 == *=* ]]; then
    for key in service host port dbname; do
      [[ " $1" =~ \ $key\ *=\ *\'?([^ \']+) ]] || continue
      case $key in
        service | host) host=${BASH_REMATCH[1]} ;;
        port) port=${BASH_REMATCH[1]} ;;
        dbname) database=${BASH_REMATCH[1]} ;;
      esac
    done
  elif [[ $1 ]]; then
    database=$1
  fi
}

name_database() {
  [[ $host =~ $THIS_MACHINE ]] || remote=yes
  name_target database "$database"
  name_target host "${host:+$host${port:+:$port}}"
  TARGET=${TARGET:-"the database that $PROGRAM reaches by default"}
}

add_files() {
  local file text
  for file; do
    if [[ $file == - ]]; then
      script+="$WAYS_COMMAND_INPUT;"$'\n'
    elif readable "$file"; then
      IFS= read -r -d '' -n 100000 text <"$file" && too_long=yes
      script+=$text$'\n;'
    else
      script+="$UNKNOWN;"
    fi
  done
}

add_texts() {
  local text
  for text; do script+=$text$'\n;\n'; done
}

is_shared() {
  [[ $remote || $(warn_of_production "$WAYS_PRODUCTION" "${TARGET_NAMES[@]}") ]]
}

report_write() {
  if is_shared; then report_change "$PROGRAM"; fi
}

# report_sql [TRANSACTIONAL]: with 1, a transaction that is rolled back undoes everything.
report_sql() {
  local verdicts losses unread="(^|;[[:space:]]*)$UNKNOWN"
  local switches=$'(^|[;\n]) *(use|USE|\\\\c|\\\\connect) +["`]?([0-9A-Za-z_-]+)["`]? *($|[;\r\n])'
  script=${script:-$WAYS_COMMAND_INPUT}
  if [[ $script =~ $switches ]]; then name_target 'switching to database' "${BASH_REMATCH[3]}"; fi
  verdicts=$(awk -v "transactional=${1:-0}" -f "$STATEMENTS" < <(lines "$script")) || exit 2
  losses=$(awk 'sub(/^loss /, "") { printf "%s%s", count++ ? "; " : "", $0 }' < <(lines "$verdicts"))
  if [[ $losses ]]; then
    report_loss "$losses" 'discards data'
  elif [[ $verdicts ]]; then
    report_write
  elif [[ $script =~ $unread && ! $WAYS_COMMAND_CUT ]] && is_shared; then
    echo 'partial: some of the SQL is unknown until the command runs' >&2
    exit 2
  fi
}

check_postgres() {
  local valued='-h --host -p --port -U --username -d --dbname -f --file --maintenance-db'
  [[ $PROGRAM == psql ]] && valued+=' -c --command -v --set --variable -o --output -F -P --pset -R -L -T'
  [[ $PROGRAM == pg_restore ]] && valued+=' -j --jobs -n --schema -t --table -F --format'
  parse_options "$valued"
  asks_for_help && return
  if option -h --host || setting PGHOST PGSERVICE; then host=$VALUE; fi
  if option -p --port || setting PGPORT; then port=$VALUE; fi
  if option -d --dbname; then
    take_address "$VALUE"
  elif [[ $PROGRAM == pg_restore ]]; then
    return # it only prints
  elif [[ ${OPERANDS[0]} ]]; then
    take_address "${OPERANDS[0]}"
  elif setting PGDATABASE; then
    database=$VALUE
  fi
  name_database
  if [[ $PROGRAM == dropdb ]]; then
    [[ $database ]] && report_loss dropdb 'deletes the whole database'
  elif [[ $PROGRAM == pg_restore ]]; then
    if has_flag -c --clean; then report_loss 'pg_restore --clean' 'drops what is there first'; else report_write; fi
  else
    option -c --command && add_texts "${VALUES[@]}"
    option -f --file && add_files "${VALUES[@]}"
    report_sql 1
  fi
}

check_mysql() {
  parse_options '-h --host -P --port -u --user -p? -D --database -e --execute -S --socket --login-path --defaults-file'
  asks_for_help && return
  if option -h --host || setting MYSQL_HOST; then
    host=$VALUE
  elif option --login-path --defaults-file --defaults-extra-file; then
    host=$UNKNOWN
  fi
  if option -P --port; then port=$VALUE; fi
  if [[ $PROGRAM == mysqladmin ]]; then
    [[ " ${OPERANDS[*]}" =~ \ drop\ ([^ ]+) ]] || return
    database=${BASH_REMATCH[1]}
    name_database
    report_loss 'mysqladmin drop' 'deletes the whole database'
    return
  fi
  # After a bare -p, the next word is a database to mysql, but is often a password typed by mistake.
  if option -D --database; then
    database=$VALUE
  elif [[ " ${WORDS[*]} " != *" -p ${OPERANDS[0]} "* && " ${WORDS[*]} " != *" --password ${OPERANDS[0]} "* ]]; then
    database=${OPERANDS[0]}
  fi
  name_database
  option -e --execute && add_texts "${VALUES[@]}"
  report_sql
}

check_sqlite() {
  parse_options 'single-dash -cmd -separator -init -nullvalue'
  has_flag -readonly --readonly && return
  [[ -s ${OPERANDS[0]} ]] || is_unknown "${OPERANDS[0]}$WAYS_COMMAND_DIR" || return
  [[ ${OPERANDS[0]} == /* ]] || PLACE=$WAYS_COMMAND_DIR
  name_target 'database file' "${OPERANDS[0]}"
  add_texts "${OPERANDS[@]:1}"
  report_sql 1
}

check_mongo() {
  local erases='[A-Za-z0-9_.]*\.(dropDatabase\(\)|drop\(\)|(deleteMany|remove)\( *(\{ *\})? *\))'
  local writes='\.(insert|update|delete|replace|remove|bulkWrite|findOneAnd|createIndex|dropIndex)[A-Za-z]*\('
  parse_options '--host --port -u --username -p --password --eval -f --file --authenticationDatabase'
  asks_for_help && return
  if option --host; then host=$(without_credentials "$VALUE"); fi
  if option --port; then port=$VALUE; fi
  if [[ ${OPERANDS[0]} == */* && ${OPERANDS[0]} != *.js ]]; then
    take_address "mongodb://${OPERANDS[0]#*://}"
  elif [[ ${OPERANDS[0]} != *.js ]]; then
    take_address "${OPERANDS[0]}"
  fi
  name_database
  option --eval && add_texts "${VALUES[@]}"
  option -f --file && add_files "${VALUES[@]}"
  script=${script:-$WAYS_COMMAND_INPUT}
  if [[ $script =~ $erases ]]; then
    report_loss "${BASH_REMATCH[0]}" 'discards data'
  elif [[ $script =~ $writes ]]; then
    report_write
  fi
}

check_redis() {
  local flushes=$'(^|\n) *(flushall|flushdb)'
  parse_options '-h -p -a --pass --user -n -u -s -r -i --cacert --cert --key'
  asks_for_help && return
  if option -h; then host=$VALUE; fi
  if option -p; then port=$VALUE; fi
  if option -u; then take_address "$VALUE"; fi
  if option -n; then database=$VALUE; fi
  name_database
  shopt -s nocasematch
  if [[ ${OPERANDS[0]:-$WAYS_COMMAND_INPUT} =~ $flushes ]]; then
    report_loss "${BASH_REMATCH[2]}" 'deletes every key'
  elif [[ ${OPERANDS[0]} =~ ^(del|unlink)$ ]]; then
    report_write
  fi
}

# A framework finds its database in code, so this says only what the environment tells it.
check_framework() {
  local word action=$PROGRAM environment='' url=''
  parse_options '-e --env --environment --schema --db-url --url --database-url --settings'
  is_rehearsal --pretend --sql && return
  for word in "${OPERANDS[@]}"; do
    case $word in
      RAILS_ENV=*) environment=${word#*=} ;;
      DATABASE_URL=*) url=${word#*=} ;;
      *=* | *://*) ;;
      *) action+=" $word" ;;
    esac
  done
  if option -e --env --environment --settings || setting RAILS_ENV MIX_ENV APP_ENV; then environment=${environment:-$VALUE}; fi
  if option --db-url --url --database-url || setting DATABASE_URL; then url=${url:-$VALUE}; fi
  [[ $environment =~ ^test(ing)?$ && ! $url ]] && return

  name_folder 'the database of the project in' "$WAYS_COMMAND_DIR"
  name_target environment "$environment"
  if has_flag --linked; then
    TARGET+=', the linked remote one'
  elif [[ $url ]]; then
    name_target 'database URL' "$(without_credentials "$url")"
  elif url=$(first_value .env "^(export +DATABASE_URL *=.*|DATABASE_URL *=.*)") && [[ $url != *\$* ]]; then
    url=${url#*=}
    url=${url%% #*}
    name_target 'URL in .env' "$(without_credentials "${url//[\"\' $'\r']/}")"
  else
    TARGET+=', address unknown'
  fi
  report_loss "$action" 'can erase data'
}

load_tool "$WAYS_COMMAND_WORDS" || exit 0
enter_command_folder "$WAYS_COMMAND_DIR"
case $PROGRAM in
  psql | dropdb | pg_restore) check_postgres ;;
  mysql | mariadb | mysqladmin) check_mysql ;;
  sqlite3) check_sqlite ;;
  mongosh | mongo) check_mongo ;;
  redis-cli | valkey-cli) check_redis ;;
  *) check_framework ;;
esac
if [[ $too_long ]] || { [[ $WAYS_COMMAND_CUT ]] && is_unknown "$script"; }; then
  echo "This sends more statements than can be checked, and they may erase data: $TARGET."
  echo 'partial: the statements are too long' >&2
fi
exit 0
