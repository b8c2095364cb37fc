package library_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/decantdb/decant/internal/testdb"
)

// outside runs a command in the module of the examples, whose workspace it must find by itself.
func outside(t *testing.T, environment []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = "../../examples", append(append(os.Environ(), "GOWORK="), environment...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, out)
	}
	return string(out)
}

func TestOutsideProgram(t *testing.T) {
	t.Parallel()
	pure, program := []string{"CGO_ENABLED=0"}, scratch(t, "servercopy")
	outside(t, pure, "go", "build", "-o", program, "./servercopy")
	for path := range strings.Lines(outside(t, pure, "go", "list", "-deps", "./servercopy")) {
		for _, part := range []string{"duckdb", "sqlite", "parquet", "excelize", "aws", "gocloud", "decant/file"} {
			if strings.Contains(path, part) {
				t.Errorf("the program links %s", path)
			}
		}
	}
	from := database(t, testdb.MySQL, "CREATE TABLE t (id int PRIMARY KEY, word text); INSERT INTO t VALUES (1, 'é'), (2, NULL); CREATE TABLE other (id int)")
	between, to := testdb.New(t, testdb.Postgres), testdb.New(t, testdb.MariaDB)
	equal(t, outside(t, nil, program, from.URL, between.URL, "t"), "copied 2 rows\n")
	equal(t, outside(t, nil, program, between.URL, to.URL, "t"), "copied 2 rows\n")
	expect(t, to, "SELECT * FROM t ORDER BY id", "1|é", "2|NULL")
}

func TestOutsideEndpoint(t *testing.T) {
	t.Parallel()
	outside(t, nil, "go", "test", "-count=1", "-vet=off", "./...")
}
