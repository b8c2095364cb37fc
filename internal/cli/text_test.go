package cli_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestNamesAndValuesCannotSteerATerminal(t *testing.T) {
	const name, shown = "x\x1b[2J\r\u009b\u202e\nforged", `x\x1b[2J\r\u009b\u202e\nforged`
	source := sqliteWith(t, strings.ReplaceAll(`CREATE TABLE "t?" ("c?" TEXT DEFAULT '?' CHECK ("c?" <> '!?'), p REFERENCES "p?");
		CREATE TABLE "p?" (id INTEGER PRIMARY KEY); CREATE INDEX "i?" ON "t?" ("c?"); CREATE VIEW "v?" AS SELECT 1;
		INSERT INTO "t?" VALUES ('? ', 9)`, "?", name)).URL
	target := func() string { return filepath.Join(t.TempDir(), "out.db") }
	for _, c := range []struct {
		code int
		args []string
	}{
		{0, []string{"inspect", source}},
		{0, []string{"inspect", source, "t*"}},
		{0, []string{"plan", source, "--dialect", "postgres"}},
		{0, []string{"copy", source, target(), "--table", "t*", "--verbose", "--cast", "type text using right-trim"}},
		{3, []string{"copy", source, target()}},
		{1, []string{"copy", source, target(), "--cast", "type text using hex-to-bytea"}},
	} {
		stdout, stderr := decant(t, c.code, c.args...)
		if all := stdout + stderr; strings.ContainsAny(all, "\x1b\r\u009b\u202e") || strings.Contains(all, "\nforged") || !strings.Contains(all, shown) {
			t.Errorf("%q printed %q", c.args, all)
		}
	}
	if stdout, _ := decant(t, 0, "inspect", source, "--json"); !strings.Contains(stdout, `"tx\u001b[2J\r\u009b\u202e\nforged"`) {
		t.Errorf("JSON does not escape the name: %q", stdout)
	}
	// A script that is piped must have the true names.
	if stdout, _ := decant(t, 0, "plan", source, "--dialect", "postgres", "--case", "keep", "--sql"); !strings.Contains(stdout, `"t`+name+`"`) || !strings.Contains(stdout, "-- Not carried: view v"+shown+": ") {
		t.Errorf("the script is %q", stdout)
	}
}
