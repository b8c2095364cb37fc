CREATE TABLE item ( -- a comment, with a comma (and a bracket
  id INTEGER PRIMARY KEY,
  name TEXT COLLATE NOCASE UNIQUE ON CONFLICT IGNORE CHECK (name <> ''),
  loud TEXT AS (upper(name))
);
CREATE TABLE log (id INTEGER PRIMARY KEY AUTOINCREMENT, what);
CREATE TABLE pairs (a TEXT, b INT, c ANY, PRIMARY KEY (b DESC, a)) WITHOUT ROWID, STRICT;
CREATE TABLE loose (v, item REFERENCES item DEFERRABLE INITIALLY DEFERRED);
CREATE INDEX by_name ON item (name COLLATE RTRIM DESC, length(name)) WHERE id > 0;
CREATE TRIGGER logged AFTER INSERT ON item BEGIN INSERT INTO log (what) VALUES (NEW.name); END;
CREATE VIEW named AS SELECT name FROM item;
CREATE VIEW a_last AS SELECT name FROM named;
CREATE TRIGGER through INSTEAD OF INSERT ON a_last BEGIN INSERT INTO item (name) VALUES (NEW.name); END;
INSERT INTO item (name) VALUES ('one'), ('two');
INSERT INTO pairs VALUES ('a', 1, '1'), ('b', 1, 1.0);
INSERT INTO loose (v) VALUES (1), (1.0), ('1'), (x'31'), (NULL);
INSERT INTO loose (rowid, v) VALUES (70, 'far');
CREATE TABLE "É" (a CHECK (a > 0));
CREATE TABLE "é" (a, b, c COLLATE NOCASE);
PRAGMA user_version = 42;
