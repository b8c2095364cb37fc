package mysql

import (
	"slices"
	"testing"
)

func TestStatementsThatCommit(t *testing.T) {
	for sql, want := range map[string]bool{
		"TRUNCATE t":                          true,
		"DO 1; # note\n analyze table t":      true,
		"/*!50100 DROP TABLE t */":            true,
		"SELECT 1--1; LOCK TABLES t WRITE":    true,
		"SET @a = 1, @@autocommit = 1":        true,
		"SET PASSWORD = 'x'":                  true,
		"START TRANSACTION":                   true,
		`INSERT INTO t VALUES ('\'; DROP')`:   false,
		"DELETE FROM `a;DROP` -- ; DROP":      false,
		"/*!40101 SET NAMES utf8mb4 */;":      false,
		"SET @a = 'autocommit'; (SELECT 1)":   false,
		"/* ; DROP */ drop temporary table t": false,
	} {
		if got := slices.ContainsFunc(syntax.Split(sql), commits); got != want {
			t.Errorf("%q commits: got %t", sql, got)
		}
	}
}
