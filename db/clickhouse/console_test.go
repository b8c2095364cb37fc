package clickhouse_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb/clicktest"
)

func TestTotalsAreAResultOfTheirOwn(t *testing.T) {
	t.Parallel()
	address, err := endpoint.ParseAddress(clicktest.New(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	console, err := address.OpenConsole(t.Context(), endpoint.ConsoleOptions{Notice: func(string) { got.WriteString("!") }})
	if err != nil {
		t.Fatal(err)
	}
	defer console.Close()
	const grouped = " FROM numbers(5) GROUP BY number % 2 WITH TOTALS ORDER BY number % 2"
	for sql, want := range map[string]string{
		"SELECT number % 2, count()" + grouped:                "[0 3][1 2];![0 5];",
		"SELECT count()" + grouped:                            "[3][2];![5];",
		"SELECT count()" + grouped + " SETTINGS extremes = 1": "[3][2];![5];![2][3];",
		"SELECT arrayJoin(['a', '', 'b'])":                    "[a][][b];",
		"SELECT '', ''":                                       "[ ];",
	} {
		got.Reset()
		answer, err := console.Run(t.Context(), endpoint.Command{Parts: []string{sql}})
		if err != nil {
			t.Fatal(err)
		}
		for ; err == nil; err = answer.NextResult() {
			row := make([]any, len(answer.Columns()))
			for answer.Next(row) == nil {
				fmt.Fprint(&got, row)
			}
			got.WriteString(";")
		}
		if closed := answer.Close(); closed != nil || !errors.Is(err, io.EOF) || got.String() != want {
			t.Errorf("%s gives %s (%v, %v), want %s", sql, &got, err, closed, want)
		}
	}
}
