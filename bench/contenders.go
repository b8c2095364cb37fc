//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// The names of contenders. relayed and distant are decant through a relay, without and with latency.
const decant, pgloader, clients, verify, workers, relayed, distant = "decant", "pgloader", "clients", "verify", "workers", "relayed", "distant"

// verifyRelayed and verifyDistant are the same for verify.
const verifyRelayed, verifyDistant = verify + "-" + relayed, verify + "-" + distant

// A contender is one way to copy the source into an empty targetDB, primary keys included, or to verify decant's copy.
type contender struct {
	from, to string
	name     string // as -contenders has it
	label    string // as the results have it
	script   func(b *bench, from, to server) string
}

func (c contender) route() string { return c.from + "-" + c.to }

func (c contender) title() string {
	names := map[string]string{postgres: "PostgreSQL", mariadb: "MariaDB", sqlite: "SQLite", csv: "CSV", parquet: "Parquet", mongodb: "MongoDB", h2: "H2"}
	return names[c.from] + " → " + names[c.to]
}

func (c contender) isPeer() bool { return c.name == clients || c.name == pgloader }

func (c contender) verifies() bool { return strings.HasPrefix(c.name, verify) }

func (c contender) isDistant() bool { return strings.HasSuffix(c.name, distant) }

func (c contender) hasRelay() bool { return strings.HasSuffix(c.name, relayed) || c.isDistant() }

func contenders() []contender {
	all := []contender{
		{mariadb, postgres, decant, "decant", (*bench).decantCopy},
		{mariadb, postgres, clients, "mariadb -q -B | psql COPY", (*bench).clientPipe},
		{mariadb, postgres, pgloader, "pgloader", (*bench).pgloaderCopy},
		{mariadb, postgres, verify, "decant verify", (*bench).decantVerify},
		{postgres, postgres, decant, "decant", (*bench).decantCopy},
		{postgres, postgres, clients, "pg_dump | psql", (*bench).dumpPipe},
		{postgres, postgres, verify, "decant verify", (*bench).decantVerify},
		{postgres, postgres, workers, "decant on two Temporal workers", nil},
		{postgres, mariadb, decant, "decant", (*bench).decantCopy},
		{postgres, mariadb, clients, "LOAD DATA of ready files", (*bench).loadData},
		{postgres, mariadb, verify, "decant verify", (*bench).decantVerify},
		{postgres, parquet, decant, "decant", (*bench).decantPackage},
		{postgres, parquet, clients, "binary COPY to nowhere", (*bench).copyToNowhere},
		{csv, postgres, decant, "decant", (*bench).decantLoad},
		{csv, postgres, clients, `psql \copy`, (*bench).psqlCopy},
		{csv, parquet, decant, "decant", (*bench).decantConvert},
		{csv, parquet, clients, "DuckDB", (*bench).duckdbConvert},
		{sqlite, postgres, decant, "decant", (*bench).decantFromSQLite},
		{sqlite, postgres, pgloader, "pgloader", (*bench).pgloaderFromSQLite},
		{postgres, mongodb, decant, "decant", (*bench).decantCopy},
		{postgres, mongodb, clients, "mongoimport of ready files", (*bench).mongoimport},
		{h2, parquet, decant, "decant", (*bench).decantFromH2},
		{h2, parquet, clients, "bare JDBC loop", (*bench).bareLoop},
	}
	for _, c := range all {
		if names, ok := map[string][2]string{decant: {relayed, distant}, verify: {verifyRelayed, verifyDistant}}[c.name]; ok {
			script := func(b *bench, from, to server) string {
				return fmt.Sprint(c.script(b, from, to), " --jobs ", relayedJobs)
			}
			all = append(all, contender{c.from, c.to, names[0], c.label + " through a relay", script}, contender{c.from, c.to, names[1], c.label + " with latency", script})
		}
	}
	return all
}

// An entry is a contender and how it has done.
type entry struct {
	contender
	// goal, if set, is the most that decant may take of its time.
	goal    float64
	samples []sample
	err     error
}

// find returns an entry that has not failed, or nil.
func find(entries []*entry, route, name string) *entry {
	if i := slices.IndexFunc(entries, func(e *entry) bool { return e.route() == route && e.name == name && e.err == nil }); i >= 0 {
		return entries[i]
	}
	return nil
}

func (b *bench) copy(source, target string) string {
	return fmt.Sprintf("%s copy %s %s --quiet", quote(b.decant), quote(source), quote(target))
}

func (b *bench) decantCopy(from, to server) string {
	return b.copy(from.url(b.source), to.url(targetDB))
}

func (b *bench) decantVerify(from, to server) string {
	return fmt.Sprintf("%s verify %s %s --quiet", quote(b.decant), quote(from.url(b.source)), quote(to.url(targetDB)))
}

func (b *bench) pgloaderCopy(from, to server) string {
	return b.runPgloader(strings.Replace(from.url(b.source), "mariadb:", "mysql:", 1), to)
}

func (b *bench) runPgloader(source string, to server) string {
	program := quote(b.pgloader)
	if len(b.tables) > fewTables {
		// Its own heap of 1 GB runs out, and its queues are sized for big tables.
		program += " --dynamic-space-size 8192 --with 'prefetch rows = 1000' --with 'batch rows = 1000'"
	}
	return fmt.Sprintf("%s --root-dir %s %s %s >&2", program, quote(b.scratch), quote(source), quote(to.url(targetDB)))
}

func (b *bench) clientPipe(from, to server) string { return b.pipeInto(from, to, targetDB) }

func (b *bench) pipeInto(maria, pg server, db string) string {
	return perTable(b.tables, func(t table) string {
		return maria.client(b.source, "SELECT * FROM "+t.name) + " | " +
			pg.client(db, t.createOnPostgres(), "COPY "+t.name+" FROM STDIN (NULL 'NULL')", t.addKey())
	})
}

func (b *bench) dumpPipe(from, to server) string {
	return "pg_dump " + quote(from.url(b.source)) + " | " + to.client(targetDB)
}

func (b *bench) loadData(_, to server) string {
	return perTable(b.tables, func(t table) string {
		return to.client(targetDB,
			fmt.Sprintf("CREATE TABLE %s LIKE %s.%[1]s", t.name, b.source),
			fmt.Sprintf("LOAD DATA LOCAL INFILE '%s' INTO TABLE %s CHARACTER SET utf8mb4", b.readyFile(t), t.name))
	})
}

func (b *bench) readyFile(t table) string { return filepath.Join(b.files, t.name+".tsv") }
