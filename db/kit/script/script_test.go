package script

import (
	"regexp"
	"slices"
	"testing"
)

var standard = Syntax{Comment: regexp.MustCompile(`^--.*`), Quoted: regexp.MustCompile(`^('[^']*'|"[^"]*")`), Nested: true, Dollars: true}

func TestSplit(t *testing.T) {
	for sql, want := range map[string][]string{
		"":                               nil,
		" ;; -- only; this":              nil,
		`a ';'; b ";"`:                   {"a ''", `b ";"`},
		"/* 1 /* 2; */ 3; */ a; b /* ; ": {"a", "b"},
		"a $f$ $$; $f$; é$$; b $1":       {"a ''", "é$$", "b $1"},
		"a $$; never closed":             {"a ''"},
	} {
		var got []string
		for _, s := range standard.Split(sql) {
			got = append(got, s.Code)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", sql, got, want)
		}
	}
}

func TestRefuseEnding(t *testing.T) {
	const function = "CREATE FUNCTION f() BEGIN ATOMIC SELECT 1; END"
	for sql, ends := range map[string]bool{
		"end": true, "SELECT 1; ROLLBACK AND CHAIN": true, "PREPARE TRANSACTION 'x'": true, function + "; END": true,
		function: false, "ROLLBACK WORK TO a": false, "PREPARE p AS SELECT 1": false, "DO $$ BEGIN; END $$": false,
	} {
		if err := RefuseEnding(standard.Split(sql)); (err != nil) != ends {
			t.Errorf("%q: got %v", sql, err)
		}
	}
}
