package test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

var advisedCast = regexp.MustCompile(`(?:add|with|,) --cast '([^']*)'`)

// A value that does not fit stops the copy with its table, key, column and value, and every flag that the message offers helps.
func TestValuesThatDoNotFit(t *testing.T) {
	t.Parallel()
	maria, mysql := []testdb.Engine{testdb.MariaDB}, []testdb.Engine{testdb.MySQL}
	for _, c := range []struct {
		from, to         []testdb.Engine
		typ, value, cast string
		shown            string
	}{
		{from: postgres, to: mysqlFamily, typ: "float8", value: "'NaN'", shown: "NaN"},
		{from: postgres, to: mysqlFamily, typ: "real", value: "'-Infinity'", shown: "-Infinity"},
		{from: postgres, to: mysqlFamily, typ: "numeric(5,2)", value: "'NaN'", shown: "NaN"},
		{from: postgres, to: mysqlFamily, typ: "date", value: "'infinity'", shown: "infinity"},
		{from: postgres, to: mysqlFamily, typ: "date", value: "'0044-03-15 BC'", shown: "0044-03-15 BC"},
		{from: postgres, to: mysqlFamily, typ: "timestamptz", value: "'10000-01-01 00:00+00'", shown: "10000-01-01"},
		{from: postgres, to: maria, typ: "timestamp", value: "'294276-12-31 00:00'", shown: "294276-12-31"},
		{from: postgres, to: maria, typ: "jsonb", value: "'" + strings.Repeat("[", 32) + strings.Repeat("]", 32) + "'", shown: "[[["},
		{from: postgres, to: maria, typ: "json", value: `'"\ud800"'`, shown: "ud800"},
		{from: sqlite, to: mysqlFamily, typ: "real", value: "9e999", shown: "Infinity"},
		{from: sqlite, to: postgres, typ: "text", value: "'a' || char(0)", shown: `"a\x00"`},
		{from: mysqlFamily, to: postgres, typ: "text", value: `'a\0b'`, shown: `"a\x00b"`},
		{from: mysql, to: postgres, typ: "json", value: `'"\\u0000"'`, shown: "u0000"},
		{from: mysqlFamily, to: postgres, typ: "date NOT NULL", value: "'2024-00-15'", shown: "2024-00-15"},
		{from: mysqlFamily, to: postgres, typ: "datetime", value: "'2023-02-31 01:02:03'", shown: "2023-02-31 01:02:03"},
		{from: maria, to: slices.Concat(postgres, sqlite), typ: "varchar(9) CHARACTER SET cp1251", value: "x'6198'", shown: "x98"},
		{from: maria, to: postgres, typ: "json", value: "'1.'", shown: `"1."`},
		{from: sqlite, to: servers, typ: "int", value: "''", cast: "bigint", shown: "empty-string-to-null"},
		{from: postgres, to: mysqlFamily, typ: "float8", value: "1.23456789012", cast: "float4", shown: "1.23456789012"},
		{from: postgres, to: mysqlFamily, typ: "text", value: "'b,a'", cast: `"set('a','b')"`, shown: `"b,a"`},
		{from: postgres, to: postgres, typ: "text", value: "repeat('9', 140000)", cast: "numeric", shown: "140000 bytes"},
		{from: postgres, to: sqlite, typ: "text", value: "'007'", cast: "string", shown: `"007"`},
		{from: postgres, to: sqlite, typ: "json", value: "'1.10'", cast: "json", shown: `"1.10"`},
		{from: postgres, to: servers, typ: "int", value: "40000", cast: "smallint", shown: "40000"},
		{from: postgres, to: servers, typ: "numeric", value: "1.005", cast: "decimal(6,2)", shown: "1.005"},
		{from: postgres, to: servers, typ: "text", value: "'éééé'", cast: "varchar(3)", shown: `"éééé"`},
		{from: postgres, to: testdb.Engines, typ: "text", value: "'12 kg'", cast: "integer", shown: `"12 kg"`},
		{from: postgres, to: testdb.Engines, typ: "timestamp", value: "'2024-01-01 12:00'", cast: "date", shown: "2024-01-01 12:00:00"},
		{from: postgres, to: postgres, typ: "float8", value: "0.1234567891", cast: "real", shown: "0.1234567891"},
		{from: postgres, to: mysqlFamily, typ: "timestamp", value: "'2024-01-01 12:00:00.5'", cast: "datetime", shown: "12:00:00.5"},
		{from: postgres, to: mysqlFamily, typ: "timestamptz(0)", value: "'2200-01-01 00:00+00'", cast: "timestamp", shown: "2200-01-01"},
		{from: postgres, to: mysqlFamily, typ: "int", value: "-1", cast: `"decimal(5,0) unsigned"`, shown: "-1"},
		{from: postgres, to: mysqlFamily, typ: "int", value: "1800", cast: "year", shown: "1800"},
		{from: postgres, to: mysqlFamily, typ: "float8", value: "1.005", cast: "double(6,2)", shown: "1.005"},
		{from: postgres, to: mysqlFamily, typ: "text", value: "'839:00:00'", cast: "time", shown: "839:00:00"},
	} {
		t.Run(c.typ+" "+c.shown, func(t *testing.T) {
			t.Parallel()
			routes(t, c.from, c.to, func(t *testing.T, from, to testdb.Engine) {
				script := "CREATE TABLE things (v " + c.typ + ", id int PRIMARY KEY); INSERT INTO things VALUES (" + c.value + ", 42)"
				if slices.Contains(mysqlFamily, from) {
					script = "SET sql_mode = 'ALLOW_INVALID_DATES';" + script
				}
				source, target, j := database(t, from, script), testdb.New(t, to), decant.Job{}
				if c.cast != "" {
					j.Casts = []string{"column things.v to " + c.cast}
				}
				_, err := tryCopy(t, source, target, j)
				wantError(t, err, "things", "row id=42", `column "v"`, c.shown, "--cast")
				equal(t, "a ValueError", errors.As(err, new(*decant.ValueError)), true)
				equal(t, "tables left", tablesOf(t, target), []string{})
				for _, advice := range advisedCast.FindAllStringSubmatch(err.Error(), -1) {
					equal(t, "rows with "+advice[0], mustCopy(t, source, testdb.New(t, to), decant.Job{Casts: advice[1:]}).Total.Rows, int64(1))
				}
			})
		})
	}
}
