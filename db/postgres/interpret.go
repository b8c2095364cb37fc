package postgres

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/zone"
)

// Interpret is endpoint.Interpreter.
func (t *target) Interpret(ctx context.Context, home, native, in string, texts []string) (all []endpoint.Interpretation, err error) {
	all = make([]endpoint.Interpretation, len(texts))
	err = t.Use(ctx, func(c *conn) error {
		asked := make([]int, len(texts))
		for i := range asked {
			asked[i] = i
		}
		q := inquiry{conn: c, home: home, native: native, zone: zone.ToPOSIX(in), texts: texts, answers: all, canSift: c.version.AtLeast(16)}
		return q.read(ctx, asked)
	})
	return all, err
}

// An inquiry finds the answers for some texts. Its methods take their positions.
type inquiry struct {
	*conn
	home, native, zone string
	texts              []string
	answers            []endpoint.Interpretation
	// canSift means that the server may name all the texts that it refuses at once.
	canSift bool
}

// read halves the texts where it cannot sift them. All is read before any is printed, which is in UTC.
func (q *inquiry) read(ctx context.Context, asked []int) error {
	if len(asked) == 0 {
		return nil
	}
	value := "CAST(t AS " + q.native + ")"
	if q.native == "money" {
		value += "::pg_catalog.numeric"
	}
	rows, refusal, err := q.ask(ctx, asked, `WITH read AS (SELECT `+value+` AS v FROM pg_catalog.unnest($1::pg_catalog.text[]) t)
		SELECT v FROM read WHERE (SELECT pg_catalog.set_config('timezone', 'UTC', true) FROM (SELECT pg_catalog.count(v) AS n FROM read) every WHERE n >= 0) IS NOT NULL`)
	switch half := len(asked) / 2; {
	case refusal == nil:
		for i, row := range rows {
			q.answers[asked[i]].Text = string(row[0])
		}
		return err
	case half == 0:
		q.answers[asked[0]].Refusal = refusal.Message
		return nil
	case q.canSift:
		return q.sift(ctx, asked)
	default:
		if err := q.read(ctx, asked[:half]); err != nil {
			return err
		}
		return q.read(ctx, asked[half:])
	}
}

// sift is tried once: the input function of an extension may still fail the whole query.
func (q *inquiry) sift(ctx context.Context, asked []int) error {
	q.canSift = false
	rows, refusal, err := q.ask(ctx, asked, `SELECT CASE WHEN NOT pg_catalog.pg_input_is_valid(t, $2) THEN (pg_catalog.pg_input_error_info(t, $2)).message END
		FROM pg_catalog.unnest($1::pg_catalog.text[]) t`, []byte(q.native))
	if err != nil {
		return err
	} else if refusal != nil {
		return q.read(ctx, asked)
	}
	var rest []int
	for i, row := range rows {
		if q.answers[asked[i]].Refusal = string(row[0]); len(row[0]) == 0 {
			rest = append(rest, asked[i])
		}
	}
	return q.read(ctx, rest)
}

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// ask runs a query whose first parameter is the texts. A refusal is an error that one of them has caused.
func (q *inquiry) ask(ctx context.Context, asked []int, sql string, more ...[]byte) (rows [][][]byte, refusal *pgconn.PgError, err error) {
	list := []byte{'{'}
	for _, i := range asked {
		list = append(append(append(list, '"'), elementEscaper.Replace(q.texts[i])...), `",`...)
	}
	list[len(list)-1] = '}'
	var work pgconn.Batch
	if q.zone != "" {
		work.ExecParams("SELECT "+setConfig("timezone", q.zone, true), nil, nil, nil, nil)
	}
	if q.home != "" {
		work.ExecParams("SELECT pg_catalog.set_config('search_path', $1 || ',' || pg_catalog.current_setting('search_path'), true)", [][]byte{[]byte(quoter.Quote(q.home))}, nil, nil, nil)
	}
	work.ExecParams(sql, append([][]byte{list}, more...), nil, nil, nil)
	results, err := q.pg.ExecBatch(ctx, &work).ReadAll()
	if err == nil {
		return results[len(results)-1].Rows, nil, nil
	} else if server, ok := errors.AsType[*pgconn.PgError](err); ok && (blamesRow(server) || unparsable(server)) {
		return nil, server, nil
	}
	return nil, nil, q.explainIn(ctx, err)
}
