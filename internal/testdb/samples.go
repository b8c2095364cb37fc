package testdb

import (
	"regexp"
	"strings"
	"testing"
)

// LoadSakila returns a new MySQL or MariaDB database that holds the Sakila sample.
func LoadSakila(t testing.TB, e Engine) *DB {
	t.Helper()
	if e != MySQL && e != MariaDB {
		t.Fatalf("there is no Sakila for %s", e)
	}
	db := New(t, e)
	db.Exec(t, strings.ReplaceAll(readSample(t, "sakila/sakila-mv-schema.sql"), "sakila.", ""))
	db.Exec(t, readSample(t, "sakila/sakila-mv-data.sql.gz"))
	return db
}

// LoadPagila returns a new PostgreSQL database that holds the Pagila sample.
func LoadPagila(t testing.TB, e Engine) *DB {
	t.Helper()
	if e != Postgres {
		t.Fatalf("there is no Pagila for %s", e)
	}
	db := New(t, e)
	db.Exec(t, readSample(t, "pagila/pagila-schema.sql"))
	db.Exec(t, readSample(t, "pagila/pagila-data.sql.gz"))
	return db
}

// LoadChinook returns a new database that holds the Chinook sample, from its author's
// script for that engine. Names are snake_case on PostgreSQL and CamelCase elsewhere.
func LoadChinook(t testing.TB, e Engine) *DB {
	t.Helper()
	flavour := map[Engine]string{Postgres: "PostgreSql", MySQL: "MySql", MariaDB: "MySql", SQLite: "Sqlite"}[e]
	db := New(t, e)
	db.Exec(t, readSample(t, "chinook/Chinook_"+flavour+".sql.gz"))
	return db
}

var ownDatabase = regexp.MustCompile(`(?m)^(?:(?:DROP|CREATE) (?:DATABASE|SCHEMA)|USE|\\c) .*$`)

// readSample returns a script without the lines that make and choose its own database.
func readSample(t testing.TB, path string) string {
	t.Helper()
	return ownDatabase.ReplaceAllString(ReadShared(t, "data/"+path), "")
}
