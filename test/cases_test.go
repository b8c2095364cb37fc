package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

// TestCases runs the shared cases: faults that users of other tools have met.
func TestCases(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob(filepath.Join(testdb.Shared(t, "cases"), "*-*"))
	if err != nil || len(folders) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			sources, script := caseFile(t, folder, "source")
			targets, check := caseFile(t, folder, "check")
			expected, err := os.ReadFile(filepath.Join(folder, "expected.txt"))
			if err != nil {
				t.Fatal(err)
			}
			routes(t, sources, targets, func(t *testing.T, from, to testdb.Engine) {
				prelude, separator, null := "", "|", ""
				if from == testdb.MySQL {
					// The cases were written for a server whose default is the whole of Unicode.
					prelude = "ALTER DATABASE CHARACTER SET utf8mb4;"
				}
				if to == testdb.MySQL || to == testdb.MariaDB {
					separator, null = "\t", "NULL"
				}
				target, _ := copied(t, from, to, prelude+script, decant.Job{Verify: true})
				var lines []string
				for _, row := range target.QueryCells(t, check) {
					cells := make([]string, len(row))
					for i, cell := range row {
						if cells[i] = cell.String; !cell.Valid {
							cells[i] = null
						}
					}
					lines = append(lines, strings.Join(cells, separator))
				}
				equal(t, "the check's output", lines, strings.Split(strings.TrimSuffix(string(expected), "\n"), "\n"))
			})
		})
	}
}

// caseFile reads ROLE.ENGINE.sql, and returns the engines that it is for.
func caseFile(t *testing.T, folder, role string) ([]testdb.Engine, string) {
	t.Helper()
	for name, engines := range map[string][]testdb.Engine{"postgres": postgres, "mysql": mysqlFamily, "sqlite": sqlite} {
		if text, err := os.ReadFile(filepath.Join(folder, role+"."+name+".sql")); err == nil {
			return engines, string(text)
		}
	}
	t.Fatalf("%s has no %s", folder, role)
	return nil, ""
}
