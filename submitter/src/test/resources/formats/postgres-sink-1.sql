-- What the Postgres sink stored in version 1 of its format. It is never regenerated.
CREATE SCHEMA raw;
CREATE TABLE raw.p (id bigint, note text);
INSERT INTO raw.p VALUES (1, 'a');
CREATE TABLE raw._skippr_progress (workspace text, pipeline text, name text, relation regclass, layout text NOT NULL, standing text NOT NULL, PRIMARY KEY (workspace, pipeline, name));
CREATE TABLE raw._skippr_refused (workspace text, pipeline text, name text, number bigint, record text NOT NULL, reason text NOT NULL, PRIMARY KEY (workspace, pipeline, name, number));
INSERT INTO raw._skippr_progress VALUES ('default', 'p', 'p', 'raw.p', '{"version":1,"crc32c":"f68c763b","content":{"schema":{"columns":[{"id":1,"name":"id","source":"id","type":"long"},{"id":2,"name":"Note","source":"Note","type":"string"}],"lastId":2},"names":{"1":"id","2":"note"},"isShared":false}}', '{"version":1,"crc32c":"07c8d19d","content":{"marker":{"logId":"394686f5-98bf-49de-9290-8d6c0300022b","entry":{"number":3,"id":"796bfd4f-65d7-4b90-aab2-c56d79971a64"}},"refused":1,"lastRefusal":1798800413721001}}');
INSERT INTO raw._skippr_refused VALUES ('default', 'p', 'p', '1798800413721001', E'{"id":2,"Note":"\\u0000"}', 'Field ''Note'' has the character U+0000, which Postgres cannot store');
