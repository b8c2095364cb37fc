package mysql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/internal/tsv"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

const (
	// dataPacket is below the least max_allowed_packet that servers have by default.
	dataPacket = 512 << 10
	// insertBytes is the size at which an INSERT is sent.
	insertBytes = 1 << 20
)

// A writer loads one chunk. Both of its ways let the server bend a value and
// only warn, so any warning that was not foreseen is a failure.
type writer struct {
	*conn
	ctx     context.Context
	request endpoint.WriteRequest
	rows    endpoint.Batches
	// foreseen counts the warnings that the running statement will rightly give.
	foreseen int64
	// before counts the rows of earlier statements, and written those that the server took.
	before, written int64
}

// notesFor sets sql_notes for a table. A generated column that rounds gives a note for each row.
// What else a note can tell is checked before the writer.
func notesFor(table *catalog.Table) string {
	return fmt.Sprint("SET sql_notes = ", !slices.ContainsFunc(table.Columns, func(c *catalog.Column) bool { return c.Generated != nil }))
}

// prepare gives the session the settings under which rows are written to a table.
func (t *transaction) prepare(ctx context.Context, table *catalog.Table) error {
	notes, err := notesFor(table), cmp.Or(t.over, ctx.Err())
	if err == nil && t.changed {
		err = t.exec(ctx, mysql.Session+", foreign_key_checks = @@foreign_key_checks", notes)
	} else if err == nil && t.notes != notes {
		err = t.exec(ctx, notes)
	}
	if err == nil {
		t.notes = notes
	}
	return err
}

// Run is endpoint.Runner.
func (t *transaction) Run(ctx context.Context, table *catalog.Table, sql string) (int64, error) {
	if len(sql) >= t.server.maxPacket-1 {
		return 0, fmt.Errorf("a statement takes %d bytes, but max_allowed_packet is %d: raise that", len(sql), t.server.maxPacket)
	}
	if err := t.prepare(ctx, table); err != nil {
		return 0, err
	}
	r, err := t.run(ctx, sql)
	if err != nil {
		return 0, err
	}
	w := &writer{conn: t.conn, ctx: ctx, foreseen: mysql.Foreseen(sql) * r.affected}
	return r.affected, w.account(r)
}

func (t *transaction) Write(ctx context.Context, request endpoint.WriteRequest, rows endpoint.Batches) (int64, error) {
	err := t.prepare(ctx, request.Table)
	if err != nil {
		return 0, err
	}
	w := &writer{conn: t.conn, ctx: ctx, request: request, rows: rows}
	if t.server.loadsFiles {
		err = w.load()
	} else {
		err = w.insert(t.server.maxPacket, w.execute)
	}
	if err != nil {
		return 0, err
	}
	return w.written, nil
}

func (w *writer) load() error {
	formatters := make([]value.Formatter, len(w.request.Fields))
	var targets, assignments []string
	for i, f := range w.request.Fields {
		formatters[i] = fileFormatter(f.Type)
		// The stream is binary, so that nothing is made of the bytes in it. Text that is stored otherwise has to say what it is.
		if name := quoter.Quote(f.Name); storedAsSent(f.Type, w.request.Table.Column(f.Name)) {
			targets = append(targets, name)
		} else {
			targets, assignments = append(targets, fmt.Sprint("@v", i)), append(assignments, fmt.Sprintf("%s = CONVERT(@v%d USING utf8mb4)", name, i))
		}
	}
	sql := dialect.Words("LOAD DATA LOCAL INFILE 'decant' INTO TABLE", quoter.Qualify(w.request.Table.Name), "CHARACTER SET binary",
		"("+strings.Join(targets, ", ")+")", dialect.Clause("SET", strings.Join(assignments, ", ")))
	answer, err := w.stream(sql, formatters)
	if err != nil {
		return err
	}
	return w.account(resultOf(answer))
}

func resultOf(r *wire.Result) result {
	return result{affected: int64(r.AffectedRows), warned: r.Warnings > 0}
}

// stream answers the server's request for a file with the rows, whatever file it names.
func (w *writer) stream(sql string, formatters []value.Formatter) (*wire.Result, error) {
	defer w.watch(w.ctx)()
	if err := w.send(wire.COM_QUERY, []byte(sql)); err != nil {
		return nil, w.explain(err)
	}
	switch answer, err := w.client.ReadPacket(); {
	case err != nil:
		return nil, w.explain(err)
	case answer[0] == wire.ERR_HEADER:
		return nil, w.explain(w.client.HandleErrorPacket(answer))
	case answer[0] != wire.LocalInFile_HEADER:
		return nil, w.explain(errProtocol)
	}
	buffer := make([]byte, headerBytes)
	var sent int64
	b, stopped := w.rows.Next()
	for ; stopped == nil; b, stopped = w.rows.Next() {
		if stopped = w.foresee(b, 0, b.Len(), sent); stopped != nil {
			break
		}
		sent += int64(b.Len())
		buffer = tsv.AppendRows(buffer[:headerBytes], b, formatters)
		// Each packet's header overwrites the end of the packet before it.
		for start := 0; start+headerBytes < len(buffer); start += dataPacket {
			if err := w.client.WritePacket(buffer[start:min(len(buffer), start+headerBytes+dataPacket)]); err != nil {
				return nil, w.explain(err)
			}
		}
	}
	if err := w.client.WritePacket(buffer[:headerBytes]); err != nil {
		return nil, w.explain(err)
	}
	result, err := w.client.ReadOKPacket()
	if err = w.explain(err); !errors.Is(stopped, io.EOF) {
		return nil, stopped
	}
	return result, err
}

// foresee notes the warnings that some rows will cause, and refuses a value that would change without one.
// earlier counts the rows of the Write that came before them.
func (w *writer) foresee(b *batch.Batch, from, to int, earlier int64) error {
	warnings, refused := mysql.Foresee(w.request.Fields, b, from, to)
	if w.foreseen += warnings; refused != nil {
		refused.Row += earlier
		return refused
	}
	return nil
}

// insert gives send each statement, after commandBytes of room.
func (w *writer) insert(maxPacket int, send func(buffer []byte) error) error {
	formatters := make([]value.Formatter, len(w.request.Fields))
	for i, f := range w.request.Fields {
		formatters[i] = literalFormatter(f.Type)
	}
	head := fmt.Sprintf("INSERT IGNORE INTO %s (%s) VALUES ", quoter.Qualify(w.request.Table.Name),
		dialect.Join(w.request.Fields, func(f batch.Field) string { return quoter.Quote(f.Name) }))
	buffer := make([]byte, commandBytes)
	err := endpoint.Each(w.rows, func(b *batch.Batch) error {
		for from, to := 0, 0; from < b.Len(); from = to {
			// The size is that of the packet: the command's byte takes the place of the last comma.
			size := func() int { return len(buffer) - commandBytes }
			for buffer = append(buffer[:commandBytes], head...); to < b.Len(); to++ {
				end := len(buffer)
				if buffer = appendTuple(buffer, b, to, formatters); size() >= min(insertBytes, maxPacket) && to > from {
					buffer = buffer[:end]
					break
				}
			}
			if size() >= maxPacket {
				return fmt.Errorf("a row takes %d bytes as an INSERT, but max_allowed_packet is %d: raise that%s", size(), maxPacket,
					dialect.If(w.lent == nil, ", or turn local_infile on"))
			}
			if err := w.foresee(b, from, to, w.before); err != nil {
				return err
			}
			if err := send(buffer[:len(buffer)-1]); err != nil {
				return err
			}
			w.before += int64(to - from)
		}
		return nil
	})
	if err != nil || w.before > 0 {
		return err
	}
	// Without rows, the server is still to say whether it would take any.
	nothing := "SELECT " + dialect.Join(w.request.Fields, func(batch.Field) string { return "NULL" }) + " FROM DUAL WHERE FALSE"
	return send(append(buffer[:commandBytes], strings.TrimSuffix(head, "VALUES ")+nothing...))
}

// execute runs the statement that follows commandBytes of room.
func (w *writer) execute(buffer []byte) error {
	if w.lent != nil {
		r, err := w.run(w.ctx, string(buffer[commandBytes:]))
		if err != nil {
			return w.locate(err)
		}
		return w.account(r)
	}
	defer w.watch(w.ctx)()
	if err := w.sendInPlace(wire.COM_QUERY, buffer); err != nil {
		return w.explain(err)
	}
	answer, err := w.client.ReadOKPacket()
	if err != nil {
		return w.locate(w.explain(err))
	}
	return w.account(resultOf(answer))
}

// locate makes the number of a refused row count from the start of the Write.
func (w *writer) locate(err error) error {
	if refused, ok := errors.AsType[*endpoint.RowError](err); ok && refused.Row > 0 {
		refused.Row += w.before
	}
	return err
}

// account adds up a statement's rows, and fails if it gave other warnings than were foreseen.
func (w *writer) account(r result) error {
	foreseen := w.foreseen
	if w.written, w.foreseen = w.written+r.affected, 0; !r.warned {
		return nil
	}
	warnings, err := w.query(w.ctx, "SHOW WARNINGS")
	if err != nil {
		return err
	}
	counted, err := w.query(w.ctx, "SHOW COUNT(*) WARNINGS")
	if err != nil {
		return err
	}
	count, first := counted[0].number(0), &serverError{message: "it gave a warning"}
	for _, warning := range slices.Backward(warnings) {
		if code := uint16(warning.number(1)); code == wire.ER_BINLOG_UNSAFE_STATEMENT {
			count-- // about replication, not about a value
		} else if foreseen == 0 || code != wire.WARN_DATA_TRUNCATED {
			first = &serverError{code: code, message: warning.text(2)}
		}
	}
	if count == foreseen {
		return nil
	}
	refused := first.rowError()
	refused.Message = "the server would not store the rows as they are: " + first.message
	if first.code == wire.ER_NO_DEFAULT_FOR_FIELD { // no row is to blame for a column that all of them lack
		return errors.New(refused.Message)
	}
	return w.locate(refused)
}
