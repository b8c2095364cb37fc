package test

import (
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func TestTypesOfTheSameName(t *testing.T) {
	t.Parallel()
	const table = "CREATE TABLE t (v amount);"
	source := database(t, testdb.Postgres, "CREATE DOMAIN amount AS numeric(10,4);"+table+"INSERT INTO t VALUES (1.2345)")

	_, err := tryCopy(t, source, database(t, testdb.Postgres, "CREATE DOMAIN amount AS real"), decant.Job{})
	wantRefusal(t, err, "another type named public.amount")
	_, err = tryCopy(t, source, database(t, testdb.Postgres, "CREATE DOMAIN amount AS numeric(10,2);"+table), dataOnly)
	wantError(t, err, "1.2345 does not fit")

	target := database(t, testdb.Postgres, "CREATE DOMAIN amount AS numeric(10,4)")
	mustCopy(t, source, target, decant.Job{Strict: true})
	expect(t, target, "TABLE t", "1.2345")
}

func TestTypesThatRoundUncheckedAreALoss(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, "CREATE TABLE t (v text)")
	for _, typ := range []string{"numeric(5,-2)", "interval day", "numeric(3,1)[]", "timestamp(0)[]", "timetz(0)", `"char"`} {
		j := dataOnly
		j.Strict = true
		_, err := tryCopy(t, source, database(t, testdb.Postgres, "CREATE TABLE t (v "+typ+")"), j)
		wantRefusal(t, err, "may round or cut")
	}
}

func TestAnotherExpressionInTheTarget(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := database(t, e, "CREATE TABLE t (a int, g int GENERATED ALWAYS AS (a * 2) STORED); INSERT INTO t (a) VALUES (5)")
		mustCopy(t, source, database(t, e, "CREATE TABLE t (a int, g int GENERATED ALWAYS AS (a + a) STORED)"), dataOnly)
		_, err := tryCopy(t, source, database(t, e, "CREATE TABLE t (a int, g int GENERATED ALWAYS AS (a * 3) STORED)"), dataOnly)
		wantError(t, err, "other values for t.g")
	})
}
