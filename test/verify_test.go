package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func tryVerify(t *testing.T, from, to *testdb.DB, j decant.Job) (*decant.Report, error) {
	j.Source, j.Target = from.URL, to.URL
	return decant.Verify(t.Context(), j)
}

func mustVerify(t *testing.T, from, to *testdb.DB, j decant.Job) *decant.Report {
	t.Helper()
	report, err := tryVerify(t, from, to, j)
	if err != nil {
		t.Fatalf("verify: %v\n%s", err, strings.Join(findings(report), "\n"))
	}
	return report
}

// findings words each sample as "table: kind key column:source→target".
func findings(report *decant.Report) (lines []string) {
	for _, v := range report.Verification {
		for _, s := range v.Samples {
			line := fmt.Sprintf("%s: %s %s", v.Table[strings.LastIndex(v.Table, ".")+1:], s.Kind, s.Key)
			for _, d := range s.Columns {
				line += fmt.Sprintf(" %s:%s→%s", d.Column, d.Source, d.Target+d.Reason)
			}
			lines = append(lines, line)
		}
	}
	return lines
}
