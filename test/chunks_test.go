package test

import (
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

// A chunk's bounds must select rows as the key sorts them, or the table must not be cut there.
func TestKeysThatAreHardToCut(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, `SET sql_mode = 'ALLOW_INVALID_DATES';
		CREATE TABLE padded (k char(8) COLLATE utf8mb4_nopad_bin PRIMARY KEY, filler char(200));
		INSERT INTO padded SELECT concat(seq DIV 3, elt(seq % 3 + 1, '', '\t', '\n!')), repeat('x', 200) FROM seq_0_to_2999;
		CREATE TABLE invalid (k date PRIMARY KEY, filler char(200));
		INSERT INTO invalid SELECT concat(1000 + seq, '-02-31'), repeat('x', 200) FROM seq_0_to_2999;
		ANALYZE TABLE padded, invalid`)
	target := testdb.New(t, testdb.SQLite)
	mustCopy(t, source, target, decant.Job{ChunkBytes: 16 << 10})
	expect(t, target, "SELECT count(DISTINCT k) FROM padded; SELECT count(DISTINCT k) FROM invalid", "3000", "3000")
}
