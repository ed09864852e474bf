# Reads SQL. Prints `loss HEAD` for each statement that discards data wholesale, and `write` for other changes.
# Strings and comments are skipped, so no value is ever printed.
NR == 1 { sub(/^\357\273\277/, "") }
{ scan($0 "\n") }

END {
  finish()
  if (rolled_back && !committed && transactional) exit
  for (at = 1; at <= total; at++) print found[at]
}

function scan(text,    at, size, char, pair) {
  if (closer == "" && text ~ /^[ \t]*\\/) return # a command of the client
  size = length(text)
  for (at = 1; at <= size; at++) {
    char = substr(text, at, 1)
    pair = substr(text, at, 2)
    if (closer != "") {
      if (char == "\\" && closer == "'" && !transactional) at++
      else if (substr(text, at, length(closer)) == closer) { at += length(closer) - 1; closer = "" }
    } else if (quote != "") {
      if (char == quote) quote = ""
      else statement = statement (char ~ /[A-Za-z0-9.-]/ ? char : "_")
    } else if (pair == "--" || (char == "#" && !transactional)) {
      statement = statement " "
      return
    } else if (pair == "/*") {
      closer = "*/"
      statement = statement " "
      at++
    } else if (char == "'") {
      closer = char
    } else if (char == ";") {
      finish()
    } else if (char ~ /["`]/) {
      quote = char # a name, which is kept as one word
    } else {
      statement = statement char
    }
  }
}

function finish(    text, upper) {
  text = statement
  statement = ""
  gsub(/[ \t\r\n]+/, " ", text)
  sub(/^ /, "", text)
  sub(/ $/, "", text)
  upper = toupper(text) " "
  if (upper ~ /^(BEGIN|START TRANSACTION) / && !total) begun = 1
  if (upper == " ") return
  rolled_back = begun && upper == "ROLLBACK "
  if (upper ~ /^(COMMIT|END) /) committed = 1
  if (upper ~ /^(DROP (DATABASE|SCHEMA|TABLE|OWNED|KEYSPACE)|TRUNCATE) /) note("loss " text)
  else if (upper ~ /^ALTER TABLE .* DROP / && upper !~ / DROP (CONSTRAINT|DEFAULT|NOT NULL|INDEX|KEY|FOREIGN|PRIMARY) /) note("loss " text)
  else if (upper ~ /^DELETE / && upper !~ / WHERE[ (]/) note("loss " text)
  else if (upper ~ /^UPDATE / && upper !~ / WHERE[ (]/) note("loss " substr(text, 1, index(upper, " SET ") - 1))
  else if (upper ~ /^CREATE TEMP(ORARY)? /) return
  else if (upper ~ /^(INSERT|UPDATE|DELETE|MERGE|REPLACE|CREATE|ALTER|DROP|RENAME|GRANT|REVOKE) /) note("write")
  else if (upper ~ /^(WITH|DO|EXPLAIN \(?ANALYZE).*[ ()](DELETE FROM|INSERT INTO|UPDATE [^ ]+ SET|DROP TABLE) /) note("write")
}

function note(line) {
  if (!seen[line]++) found[++total] = line
}
