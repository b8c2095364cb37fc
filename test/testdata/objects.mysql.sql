CREATE TABLE item (
  id int unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name varchar(20) COLLATE utf8mb4_unicode_ci NOT NULL COMMENT 'shown',
  old varchar(9) CHARACTER SET latin1 COLLATE latin1_german2_ci DEFAULT 'ä',
  ratio float DEFAULT 1.2345678, flags bit(3) DEFAULT b'101', born year DEFAULT 1999, never date NULL,
  loud varchar(20) AS (upper(name)) VIRTUAL, secret int INVISIBLE,
  UNIQUE KEY by_name (name(5), id DESC) COMMENT 'short', FULLTEXT KEY words (name),
  CONSTRAINT named_well CHECK (name <> 'it''s')
) COLLATE utf8mb4_bin ROW_FORMAT=COMPACT COMMENT 'things';
CREATE TABLE log (id int AUTO_INCREMENT, kind int NOT NULL DEFAULT 0, what text, PRIMARY KEY (kind, id)) ENGINE=MyISAM;
CREATE TABLE event (id int, at date, PRIMARY KEY (id, at))
  PARTITION BY RANGE (year(at)) (PARTITION old VALUES LESS THAN (2025), PARTITION new VALUES LESS THAN MAXVALUE);
INSERT INTO event VALUES (1, '2020-01-01'), (2, '2030-01-01');

DELIMITER //
CREATE TRIGGER z_first AFTER INSERT ON item FOR EACH ROW INSERT INTO log (what) VALUES (concat('first ', NEW.name))//
CREATE TRIGGER a_second AFTER INSERT ON item FOR EACH ROW BEGIN INSERT INTO log (what) VALUES (concat('second ', NEW.name)); END//
CREATE FUNCTION shout(s text) RETURNS text DETERMINISTIC RETURN upper(s)//
SET sql_mode = 'ANSI_QUOTES'//
CREATE PROCEDURE add_item(s text) COMMENT 'adds one' BEGIN INSERT INTO "item" ("name") VALUES (s); END//
DELIMITER ;
SET sql_mode = DEFAULT;
INSERT INTO item (name) VALUES ('one'), ('two');

-- Each needs the one before it, against the order of their names.
CREATE SQL SECURITY INVOKER VIEW named AS SELECT id, name FROM item WHERE id > 0 WITH CHECK OPTION;
CREATE VIEW a_last AS SELECT shout(name) AS name FROM named;
