BEGIN TRANSACTION;
CREATE TABLE log (
    id INTEGER PRIMARY KEY, time REAL, session TEXT, agent TEXT, project TEXT, token TEXT, action TEXT,
    way TEXT, trigger TEXT, fragment TEXT, score REAL, chars INTEGER, tokens INTEGER, window INTEGER,
    macro TEXT, macro_ms INTEGER);
INSERT INTO "log" VALUES(1,1.7989101092499973774e+09,'s1','','/PROJECT','','start','','startup','',0.0,0,0,0,'',0);
INSERT INTO "log" VALUES(2,1.79891010944299411774e+09,'s1','','/PROJECT','21428-709e148f','shown','x','pattern','zork',1.04,24,0,200000,'ok',2);
INSERT INTO "log" VALUES(3,1.79891010956286597245e+09,'s1','','/PROJECT','21432-78e86e54','held','push','commands','git push https://bob:SESAME@host/x --for',1.4,25,0,200000,'',0);
CREATE TABLE records (
    session TEXT, agent TEXT, day INTEGER, record TEXT, PRIMARY KEY (session, agent)) WITHOUT ROWID;
INSERT INTO "records" VALUES('s1','',20820,'{"shown": {"x": {"digest": "90517c6fc8299f0e59523928", "tokens": 0, "epoch": 0, "debt": {"trigger": "pattern", "fragment": "zork", "score": 1.04, "owner": "21428-709e148f", "at": 1798910109.435737, "kept": ""}}, "push": {"digest": "b54bfa28d6106d4a22424de6", "tokens": 0, "epoch": 0, "debt": {"trigger": "commands", "fragment": "git push https://bob:SESAME@host/x --for", "score": 1.4, "owner": "21432-78e86e54", "at": 1798910109.562179, "kept": ""}}}, "owed": {}, "counts": {"x": 1, "push": 1}, "holds": {"push": {"call": "toolu_21424_1", "at": 1798910109.562774, "inputs": ["47a58a9a"]}}, "told": [], "epoch": 0, "window": 0, "stale_turn": "", "transcript": "/SCRATCH/transcripts/s1.jsonl", "project": "/PROJECT", "scope": "", "day": 20820}');
CREATE INDEX records_by_day ON records (day);
CREATE INDEX log_by_session ON log (session);
COMMIT;
PRAGMA user_version = 1;
