package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

// entangled has, for each family, tables with all that a replace or an undo must take apart.
var entangled = map[testdb.Engine]string{
	testdb.Postgres: `
		CREATE TYPE mood AS ENUM ('low', 'high');
		CREATE SEQUENCE ticket;
		CREATE TABLE team (id serial PRIMARY KEY, name text UNIQUE, lead int, code text DEFAULT 'T' || nextval('team_id_seq'));
		CREATE TABLE person (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, team int REFERENCES team, boss int REFERENCES person,
		  mood mood NOT NULL DEFAULT 'low' CHECK (mood >= 'low'), ticket bigint DEFAULT nextval('ticket'), badge int DEFAULT nextval('team_id_seq'));
		ALTER TABLE team ADD FOREIGN KEY (lead) REFERENCES person;
		CREATE INDEX person_team ON person (team) WHERE mood = 'high';
		COMMENT ON INDEX person_team IS 'the glad';
		CREATE TABLE visit (day int PRIMARY KEY CHECK (day > 0), person int REFERENCES person) PARTITION BY RANGE (day);
		CREATE TABLE visit_early PARTITION OF visit FOR VALUES FROM (0) TO (10);
		CREATE TABLE visit_late PARTITION OF visit DEFAULT;
		CREATE INDEX ON visit (person);
		CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
		CREATE TRIGGER passing BEFORE UPDATE ON visit FOR EACH ROW EXECUTE FUNCTION pass();
		ALTER TABLE visit_late DISABLE TRIGGER passing;
		CREATE FUNCTION people() RETURNS SETOF person LANGUAGE sql AS 'TABLE person';
		CREATE VIEW named AS SELECT id, name FROM team WHERE name::varchar IN ('a', 'b');
		CREATE TRIGGER passing INSTEAD OF UPDATE ON named FOR EACH ROW EXECUTE FUNCTION pass();
		CREATE MATERIALIZED VIEW counted AS SELECT count(*) FROM named;
		CREATE RULE kept AS ON DELETE TO team DO INSTEAD NOTHING;
		ALTER TABLE person ENABLE ROW LEVEL SECURITY;
		CREATE POLICY own ON person USING (team IN (SELECT id FROM named));
		INSERT INTO team (name) VALUES ('a'); INSERT INTO person (team, boss) VALUES (1, 1); UPDATE team SET lead = 1;
		INSERT INTO visit VALUES (1, 1), (20, 1); REFRESH MATERIALIZED VIEW counted`,
	testdb.MySQL: `
		CREATE TABLE team (id int AUTO_INCREMENT PRIMARY KEY, name varchar(20) UNIQUE, chief int, size int CHECK (size > 0), CONSTRAINT small CHECK (size < 99));
		CREATE TABLE person (id int AUTO_INCREMENT PRIMARY KEY, team int, boss int, mood enum('low', 'high') NOT NULL DEFAULT 'low',
		  seen datetime DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP, FOREIGN KEY (team) REFERENCES team (id), CONSTRAINT under FOREIGN KEY (boss) REFERENCES person (id));
		ALTER TABLE team ADD FOREIGN KEY (chief) REFERENCES person (id);
		CREATE VIEW named AS SELECT id, name FROM team WHERE name IN ('a', 'b') AND id > 0;
		CREATE FUNCTION people() RETURNS int READS SQL DATA RETURN (SELECT count(*) FROM person);
		CREATE TRIGGER passing BEFORE UPDATE ON team FOR EACH ROW SET NEW.size = 1;
		INSERT INTO team (name) VALUES ('a'); INSERT INTO person (team, boss) VALUES (1, 1); UPDATE team SET chief = 1`,
	testdb.SQLite: `
		CREATE TABLE team (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, lead INT REFERENCES person, CHECK (team.name <> ''));
		CREATE TABLE [person] (id INTEGER PRIMARY KEY, team INT REFERENCES Team (id) ON DELETE CASCADE, boss INT REFERENCES person);
		CREATE UNIQUE INDEX person_team ON person (team, boss) WHERE person.boss > 0;
		CREATE VIEW named AS SELECT id, name FROM team;
		CREATE TRIGGER passing AFTER UPDATE ON team BEGIN SELECT 1; END;
		PRAGMA user_version = 7;
		INSERT INTO team (name, lead) VALUES ('a', 1); INSERT INTO person VALUES (1, 1, 1)`,
}

func entangledIn(t *testing.T, e testdb.Engine) *testdb.DB {
	if e == testdb.MariaDB {
		return database(t, e, entangled[testdb.MySQL])
	}
	return database(t, e, entangled[e])
}

// entangledRoutes runs test between like engines, and from MySQL to the others, which need stand-ins.
func entangledRoutes(t *testing.T, test func(t *testing.T, from, to testdb.Engine)) {
	t.Parallel()
	for _, e := range testdb.Engines {
		routes(t, []testdb.Engine{e}, []testdb.Engine{e}, test)
	}
	routes(t, []testdb.Engine{testdb.MySQL}, []testdb.Engine{testdb.Postgres, testdb.MariaDB, testdb.SQLite}, test)
}

func TestUndoOfAWholeCopy(t *testing.T) {
	entangledRoutes(t, func(t *testing.T, from, to testdb.Engine) {
		db := testdb.New(t, to)
		statements := mustCopy(t, entangledIn(t, from), db, decant.Job{}).Plan.Statements
		whole := definitions(t, db)
		address, _ := endpoint.ParseAddress(db.URL)
		target, err := address.OpenTarget(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer target.Close()
		run := func(s endpoint.Statement, phase endpoint.Phase, sql []string) {
			if s.Phase != phase || len(s.Undo) == 0 || len(sql) == 0 {
				return
			}
			if err := target.Exec(t.Context(), slices.Concat(s.Setup, sql)...); err != nil {
				t.Fatalf("%q: %v", sql, err)
			}
		}
		undo := func(phase endpoint.Phase) {
			for _, s := range slices.Backward(statements) {
				run(s, phase, s.Undo)
			}
		}

		undo(endpoint.PhaseAfter)
		for _, s := range statements {
			run(s, endpoint.PhaseAfter, s.SQL)
		}
		equal(t, "definitions after a second time", definitions(t, db), whole)
		undo(endpoint.PhaseAfter)
		undo(endpoint.PhaseBefore)
		left := slices.DeleteFunc(definitions(t, db), func(line string) bool { return strings.Contains(line, "sqlite_sequence") })
		equal(t, "definitions at the end", left, definitions(t, testdb.New(t, to)))
	})
}
