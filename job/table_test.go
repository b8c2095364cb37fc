package job

import (
	"slices"
	"strings"
	"testing"
)

func TestListsAndColumns(t *testing.T) {
	for text, want := range map[string][]string{
		"a, b:c":                       {"a|", "b|c"},
		"coalesce(a, b):x, 'p, q:r':y": {"coalesce(a, b)|x", "'p, q:r'|y"},
		`(f "a,:'" #\( #\" #\,):"x:y", (concatenate 'string a):b, 'c':d`: {`(f "a,:'" #\( #\" #\,)|x:y`, "(concatenate 'string a)|b", "'c'|d"},
		"a::text, a::text:b":            {"a::text|", "a::text|b"},
		`"a,b":"c:d", list[1:2]:[e f]`:  {`"a,b"|c:d`, "list[1:2]|e f"},
		"'it''s, so':`a``b`, -x, *, -y": {"'it''s, so'|a`b", "-x|", "*|", "-y|"},
	} {
		var got []string
		for _, item := range SplitList(text) {
			source, as := SplitColumn(item)
			got = append(got, source+"|"+as)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gave %q", text, got)
		}
	}
}

func TestNamesOfQueries(t *testing.T) {
	for text, want := range map[string]string{
		"big=SELECT 1 WHERE a=b;\n":   "big|SELECT 1 WHERE a=b",
		"Big orders = select 1":       "Big orders|select 1",
		"select=SELECT 1":             "select|SELECT 1",
		"selection=SELECT 1":          "selection|SELECT 1",
		"SELECT * FROM t WHERE a=b":   "query|SELECT * FROM t WHERE a=b",
		"\nwith\nx AS (SELECT a=b) …": "query|with\nx AS (SELECT a=b) …",
		"-- a=b\nSELECT 1":            "query|-- a=b\nSELECT 1",
	} {
		q := (&Copy{TableFlags: []TableFlag{{"--query", text}}}).Queries()[0]
		if got := q.Name + "|" + q.Query; got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestShown(t *testing.T) {
	for sql, hidden := range map[string]bool{
		"SELECT id, password FROM users":                             false,
		"status = 'open'":                                            false,
		"SELECT * FROM dblink('host=h password=hunter2', 'x')":       true,
		"SELECT * FROM dblink('postgres://u:hunter2@h/d', 'x')":      true,
		"SELECT * FROM read_csv('https://h/a.csv?sig=hunter2')":      true,
		`login(password = "hunter2")`:                                true,
		`login(password = $$hunter2$$)`:                              true,
		`SELECT "password", "id" FROM users WHERE password = $1`:     false,
		"FROM read_csv(\"https://u:a/hunter2@h/a.csv\")":             true,
		`CREATE USER u IDENTIFIED BY hunter2`:                        true,
		`CREATE USER u IDENTIFIED WITH sha256_password AS "hunter2"`: true,
		`CREATE USER u IDENTIFIED /* for now */ BY"hunter2"`:         true,
		`CREATE USER u PASSWORD"hunter2"`:                            true,
		`host=h password=$hunter2`:                                   true,
		`{"password": "hunter2"}`:                                    true,
		`UPDATE u SET "password" = "hunter2"`:                        true,
		`UPDATE u SET "password" = lower($a$hunter2$a$)`:             true,
		`INSERT INTO u ("password", id) VALUES ("hunter2", 1)`:       true,
		`SELECT identified FROM u WHERE password = $12 ORDER BY id`:  false,
		"pgp_sym_decrypt(card, 'hunter2')":                           true,
	} {
		if got := Shown(sql); (got != sql) != hidden || hidden && strings.Contains(got, "hunter2") {
			t.Errorf("%s is shown as %s", sql, got)
		}
	}
}

func FuzzSplitList(f *testing.F) {
	f.Add(`a, f(b, 'c,'):"d"`)
	f.Fuzz(func(t *testing.T, text string) {
		bare := func(s string) string { return strings.Join(strings.Fields(s), "") }
		items := SplitList(text)
		if bare(strings.Join(items, ",")) != bare(text) {
			t.Errorf("%q gave %q", text, items)
		}
		for _, item := range items {
			SplitColumn(item)
		}
	})
}
