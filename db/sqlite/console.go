package sqlite

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/console"
	"github.com/decantdb/decant/db/kit/dbfile"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// A userConsole answers queries of a missing file from an empty database in memory.
type userConsole struct {
	*conn
	endpoint.ConsoleOptions
	path     string
	settings []endpoint.Setting
	// missing means that conn is that database in memory; made that the file is this console's work.
	missing, made bool
}

func openConsole(ctx context.Context, a endpoint.Address, options endpoint.ConsoleOptions) (_ endpoint.Console, err error) {
	c := &userConsole{ConsoleOptions: options, path: a.Path, settings: a.Settings}
	if info, err := os.Stat(a.Path); err == nil && info.IsDir() {
		return nil, dbfile.ErrFolder
	}
	if c.missing, err = console.Missing(a.Path, options.ReadOnly); err != nil {
		return nil, err
	}
	mode := "rw"
	if c.missing || a.Path == console.Memory {
		mode = "memory"
	} else if options.ReadOnly {
		mode = "ro"
	}
	if err := c.open(ctx, mode); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *userConsole) open(ctx context.Context, mode string) error {
	opened, err := open(ctx, c.path, mode)
	if err != nil {
		return err
	}
	opened.writes = true // so that errors have classes
	settings, err := opened.checkSettings(ctx, setting.Console, c.settings)
	if err == nil {
		// The driver turns on what SQLite and its shell leave off.
		err = opened.exec(ctx, "PRAGMA foreign_keys = OFF")
	}
	if err == nil {
		err = opened.settle(ctx, setting.Console, settings, true)
	}
	if err == nil && c.ReadOnly {
		// Even where the main file is only read, ATTACH would open others to write, and make those that are missing.
		_, err = opened.db.Config(sqlite3.DBCONFIG_ENABLE_ATTACH_WRITE, false)
		err = errors.Join(err, opened.exec(ctx, "PRAGMA query_only = ON"))
	}
	if err != nil {
		_ = opened.Close()
		return err
	}
	if c.conn != nil {
		_ = c.conn.Close()
	}
	c.conn = opened
	return nil
}

func (c *userConsole) Lexis() endpoint.Lexis { return sqlite.ScriptLexis }
func (c *userConsole) InTransaction() bool   { return !c.db.GetAutocommit() }

var (
	writesRows = regexp.MustCompile(`(?i)^(INSERT|UPDATE|DELETE|REPLACE|WITH)\b`)

	errNamedMark = job.Usagef("marks have no names: write ? for each value, in their order")
	errSeveral   = errors.New("SQLite takes it for several statements")
)

func (c *userConsole) Run(ctx context.Context, command endpoint.Command) (_ endpoint.Answer, err error) {
	sql := command.SQL()
	if !utf8.ValidString(sql) {
		return nil, errors.New("SQLite would store its bytes as text that no program can read")
	}
	if c.missing {
		if _, absent := os.Stat(c.path); absent == nil || !console.Query.MatchString(sql) {
			if err := c.open(ctx, "rwc"); err != nil {
				return nil, err
			}
			c.missing, c.made = false, absent != nil
		}
	}
	a := &answer{conn: c.conn, ctx: ctx, unwatch: c.watch(ctx)}
	if err := a.start(sql, command); err != nil {
		_ = a.Close()
		return nil, err
	}
	return a, nil
}

func (c *userConsole) Close() error {
	err := c.conn.Close()
	if info, absent := os.Stat(c.path); c.made && absent == nil && info.Size() == 0 {
		err = errors.Join(err, os.Remove(c.path))
	} else if !c.missing || absent == nil {
		return err
	}
	c.Notice(console.NoFile(c.path))
	return err
}

type answer struct {
	conn      *conn
	ctx       context.Context
	unwatch   func()
	statement *sqlite3.Stmt
	columns   []endpoint.ResultColumn
	// writes means that the statement counts rows. ready means that it is at one which is unread, and ended that it has no more.
	writes, ready, ended bool
}

func (a *answer) start(sql string, command endpoint.Command) (err error) {
	var tail string
	a.statement, tail, err = a.conn.db.Prepare(sql)
	switch {
	case err != nil || a.statement == nil:
		a.ended = true
		return a.explain(err)
	case len(syntax.Split(tail)) > 0:
		return errSeveral
	case a.statement.BindCount() != len(command.Values):
		return errNamedMark
	}
	for i, v := range command.Values {
		if text, ok := v.(endpoint.Untyped); ok {
			v = typed(string(text), command.Parts[i], command.Parts[i+1])
		}
		if err := bind(a.statement, i+1, v); err != nil {
			return a.explain(err)
		}
	}
	a.writes = writesRows.MatchString(sql) && !a.statement.ReadOnly()
	// The first step may prepare it anew, with other columns.
	err = a.step()
	for i := range a.statement.ColumnCount() {
		a.columns = append(a.columns, endpoint.ResultColumn{Name: a.statement.ColumnName(i), Kind: catalog.Dynamic})
	}
	return err
}

var (
	fraction      = regexp.MustCompile(`^-?(0|[1-9]\d*)\.\d+$`)
	ordersBefore  = regexp.MustCompile(`(?i)((^|[^<>-])[<>]=?|\bBETWEEN|\bBETWEEN\s+\S+\s+AND)\s*$`)
	ordersAfter   = regexp.MustCompile(`^\s*[<>]($|[^<>])`)
	betweenBounds = regexp.MustCompile(`(?i)^\s*AND\s*$`)
)

// typed makes a number of text if the number is written just so: a column of text then turns it back, and an
// expression, which converts nothing, gets what it most likely holds. Where size is compared, 19.90 is a number too.
func typed(text, before, after string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text {
		return n
	}
	const sureDigits = 15
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || !fraction.MatchString(text) {
		return text
	}
	exact := strconv.FormatFloat(f, 'f', -1, 64) == text && len(text) <= sureDigits && math.Abs(f) >= 1e-4
	if exact || ordersBefore.MatchString(before) || ordersAfter.MatchString(after) || betweenBounds.MatchString(before) {
		return f
	}
	return text
}

func bind(s *sqlite3.Stmt, at int, v any) error {
	switch v := v.(type) {
	case bool:
		return s.BindBool(at, v)
	case int64:
		return s.BindInt64(at, v)
	case float64:
		if math.IsNaN(v) {
			return errors.New("SQLite would turn NaN into NULL")
		}
		return s.BindFloat(at, v)
	case string:
		return s.BindText(at, v)
	case []byte:
		return s.BindBlob(at, v)
	case time.Time:
		return s.BindText(at, v.Format(console.Clock))
	}
	return s.BindNull(at)
}

func (a *answer) explain(err error) error {
	if errors.Is(err, sqlite3.INTERRUPT) && a.ctx.Err() != nil {
		return a.ctx.Err()
	}
	return a.conn.explain(err)
}

func (a *answer) step() error {
	a.ready = a.statement.Step()
	a.ended = !a.ready
	return a.explain(a.statement.Err())
}

func (a *answer) Columns() []endpoint.ResultColumn { return a.columns }
func (a *answer) NextResult() error                { return io.EOF }

func (a *answer) Next(row []any) error {
	if !a.ready && !a.ended {
		if err := a.step(); err != nil {
			return err
		}
	}
	if a.ready = false; a.ended {
		return io.EOF
	}
	for i := range row {
		switch s := a.statement; s.ColumnType(i) {
		case sqlite3.INTEGER:
			row[i] = s.ColumnInt64(i)
		case sqlite3.FLOAT:
			row[i] = s.ColumnFloat(i)
		case sqlite3.TEXT:
			row[i] = s.ColumnText(i)
		case sqlite3.BLOB:
			row[i] = s.ColumnBlob(i, []byte{})
		default:
			row[i] = nil
		}
	}
	return a.explain(a.statement.Err())
}

func (a *answer) Changed() int64 {
	if !a.writes {
		return endpoint.NoCount
	}
	return a.conn.db.Changes()
}

func (a *answer) Close() error {
	defer a.unwatch()
	// After the last step, closing only repeats its error.
	if err := a.statement.Close(); !a.ended {
		return a.explain(err)
	}
	return nil
}
