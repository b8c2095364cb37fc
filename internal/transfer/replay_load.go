package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
)

// A replayer loads the rows of a script.
type replayer struct {
	*run
	script *endpoint.Script
	// into holds the script's tables as the target has them.
	into []*catalog.Table

	mu sync.Mutex
	// By table, started is the time of its first part, and due the number that have not ended.
	started []time.Time
	due     []int
}

// replayRows is loadAll for a script. New tables take a transaction for each part, and existing ones one for all.
func (r *run) replayRows(ctx context.Context) (err error) {
	p := &replayer{run: r, script: r.replay.Script, started: make([]time.Time, len(r.plan.Tables)), due: make([]int, len(r.plan.Tables))}
	if r.loaded = r.settled() || r.plan.Tables[0].Parts == nil; r.loaded {
		return p.finishTables(ctx, "")
	}
	r.existing = nil
	if err := r.inspect(ctx); err != nil {
		return err
	}
	p.into = r.replay.Find(r.existing)
	if at := slices.Index(p.into, nil); at >= 0 {
		return fmt.Errorf("target: table %s %w", r.plan.Tables[at].Target, endpoint.ErrMissing)
	}
	for _, part := range p.script.Parts {
		for _, table := range part.Tables {
			p.due[table]++
		}
	}
	for table, due := range p.due {
		if due == 0 {
			p.due[table]++
			p.begin(table)
			p.end(table)
		}
	}
	if r.plan.Tables[0].Mode.New() {
		return p.loadNew(ctx)
	}
	return p.loadExisting(ctx)
}

func (p *replayer) loadNew(ctx context.Context) error {
	last := ledger.Rows(0, len(p.script.Parts))
	if err := p.restartWithoutRollback(ctx, p.into, last); err != nil {
		return err
	}
	group, within := errgroup.WithContext(ctx)
	// Where new tables have their foreign keys already, the parts come in order, parents first.
	if p.dialect.Traits().Parents == endpoint.CheckAlways {
		group.SetLimit(1)
	} else {
		group.SetLimit(p.jobs)
	}
	for i, part := range p.script.Parts {
		group.Go(guard(func() error {
			if err := within.Err(); err != nil {
				return err
			}
			p.begin(part.Tables...)
			err := p.once(within, ledger.Rows(0, i), part.Tables, func(a *attempt, tx endpoint.Session) error { return p.loadPart(within, a, tx, part) })
			if err == nil {
				p.end(part.Tables...)
			}
			return err
		}))
	}
	if err := group.Wait(); err != nil {
		return p.blame(ctx, err)
	}
	if err := p.checkCounts(ctx); err != nil {
		return err
	}
	// Large values find their rows by key.
	if p.script.Large != nil {
		if err := p.finishTables(ctx, dialect.StepPrimaryKeys); err != nil {
			return err
		}
	}
	if err := p.once(ctx, last, p.all(), func(a *attempt, tx endpoint.Session) error { return p.loadLarge(ctx, a, tx) }); err != nil {
		return err
	}
	p.loaded = true
	if err := p.finishTables(ctx, ""); err != nil {
		return err
	}
	return p.passRows(ctx)
}

func (p *replayer) loadExisting(ctx context.Context) error {
	if err := p.restartWithoutRollback(ctx, p.into, ledger.Appended); err != nil {
		return err
	}
	err := p.once(ctx, ledger.Appended, p.all(), func(a *attempt, tx endpoint.Session) error {
		if p.plan.Tables[0].Mode == plan.Truncate {
			if err := tx.Exec(ctx, p.dialect.Clear(p.into, false)...); err != nil {
				return fmt.Errorf("target: empty the tables: %w", err)
			}
		}
		for _, part := range p.script.Parts {
			p.begin(part.Tables...)
			if err := p.loadPart(ctx, a, tx, part); err != nil {
				return err
			}
			p.end(part.Tables...)
		}
		for table, tally := range a.tallies {
			if err := p.checkCount(table, tally.Rows); err != nil {
				return err
			}
		}
		return p.loadLarge(ctx, a, tx)
	})
	p.loaded = err == nil
	return p.blame(ctx, err)
}

func (p *replayer) all() []int {
	tables := make([]int, len(p.into))
	for i := range tables {
		tables[i] = i
	}
	return tables
}

// once does work on some tables as a unit, unless the ledger has it.
func (p *replayer) once(ctx context.Context, entry string, tables []int, work func(*attempt, endpoint.Session) error) error {
	if p.ledger.Has(entry) {
		return nil
	}
	u := &unit{load: &load{}, entry: entry, work: work}
	for _, table := range tables {
		t := p.plan.Tables[table]
		u.shares = append(u.shares, share{table: t})
		// The first decides whether the unit can be repeated.
		if t.Into.NoRollback {
			u.load.tables = slices.Insert(u.load.tables, 0, t)
		} else {
			u.load.tables = append(u.load.tables, t)
		}
	}
	return p.commit(ctx, u)
}

func (p *replayer) begin(tables ...int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, table := range tables {
		if p.started[table].IsZero() {
			p.started[table] = time.Now()
			p.emit(event.Event{Kind: event.TableStarted, Table: p.plan.Tables[table], Count: int64(p.due[table])})
		}
	}
}

func (p *replayer) end(tables ...int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, table := range tables {
		if p.due[table]--; p.due[table] == 0 {
			p.emit(event.Event{Kind: event.TableDone, Table: p.plan.Tables[table], Took: time.Since(p.started[table])})
		}
	}
}

// blame has an error count for the table that was being loaded.
func (p *replayer) blame(ctx context.Context, err error) error {
	if at, ok := errors.AsType[*tableError](err); ok && ctx.Err() == nil {
		p.failed = func() {
			p.emit(event.Event{Kind: event.TableDone, Table: at.table, Took: time.Since(p.started[p.position(at.table)]), Err: err})
		}
	}
	return err
}

func (a *attempt) tallyOf(table int) *ledger.Tally {
	return &a.tallies[slices.IndexFunc(a.tallies, func(t ledger.Tally) bool { return t.Table == table })]
}

// add counts rows that are on their way.
func (a *attempt) add(table int, rows int64, bytes int) {
	tally := a.tallyOf(table)
	tally.Rows, tally.Bytes = tally.Rows+rows, tally.Bytes+int64(bytes)
	a.emit(event.Event{Kind: event.Progress, Table: a.plan.Tables[table], Rows: rows, Bytes: int64(bytes)})
}

func (p *replayer) failure(table int, where string, err error) error {
	if refused, ok := errors.AsType[*endpoint.RowError](err); ok && refused.Orphan {
		err = fmt.Errorf("%w; if the parent comes later, a package of --format parquet or csv can load them together", err)
	}
	t := p.plan.Tables[table]
	return &tableError{loadError(t, fmt.Errorf("%s: %w", where, err)), t}
}

func (p *replayer) runner(tx endpoint.Session) (endpoint.Runner, error) {
	if runner, ok := tx.(endpoint.Runner); ok {
		return runner, nil
	}
	return nil, fmt.Errorf("target: %s takes no rows as SQL", p.dialect.Engine().Name)
}

func (p *replayer) loadPart(ctx context.Context, a *attempt, tx endpoint.Session, part endpoint.ScriptPart) error {
	if part.Read != nil {
		if err := p.copyPart(ctx, a, tx, part); err != nil {
			return p.failure(part.Tables[0], part.Name, err)
		}
		return nil
	}
	runner, err := p.runner(tx)
	if err != nil {
		return err
	}
	return part.Inserts(ctx, func(table, line int, sql string) error {
		rows, err := runner.Run(ctx, p.into[table], sql)
		if err != nil {
			return p.failure(table, fmt.Sprintf("%s, the statement at line %d", part.Name, line), err)
		}
		a.add(table, rows, len(sql))
		return nil
	})
}

// copyPart loads a part that is a file of rows, with the checks of any copy.
func (p *replayer) copyPart(ctx context.Context, a *attempt, tx endpoint.Session, part endpoint.ScriptPart) error {
	table := part.Tables[0]
	reader, fields, err := part.Read(ctx, p.into[table])
	if err != nil {
		return err
	}
	defer reader.Close()
	load := p.replay.Load(fields, p.into[table])
	s := &stream{attempt: a, table: p.plan.Tables[table], source: reader, converter: convert.New(load), tally: a.tallyOf(table)}
	written, err := tx.Write(ctx, endpoint.WriteRequest{Table: p.into[table], Fields: load.WriteFields(), Bulk: a.job.Bulk}, s)
	if err == nil && written != s.read {
		return fmt.Errorf("%d rows were read, but it took %d", s.read, written)
	}
	return err
}

func (p *replayer) loadLarge(ctx context.Context, a *attempt, tx endpoint.Session) error {
	if p.script.Large == nil {
		return nil
	}
	runner, err := p.runner(tx)
	if err != nil {
		return err
	}
	return p.step(ctx, event.Event{Section: event.After, Step: "Large values", Object: "values in files of their own"}, func() (count int, err error) {
		err = p.script.Large(ctx, func(v endpoint.LargeValue) error {
			cell := endpoint.Cell{Table: p.into[v.Table], Column: v.Column, Where: v.Where, Text: v.Text}
			var found int64
			for _, sql := range p.dialect.(endpoint.Scripter).Assign(cell, v.Content) {
				rows, err := runner.Run(ctx, cell.Table, sql)
				if found += rows; err != nil {
					return p.failure(v.Table, v.File, err)
				}
			}
			if found != 1 {
				return p.failure(v.Table, v.File, fmt.Errorf("%d rows, and not one, took it as their %s where %s", found, v.Column, v.Where))
			}
			count++
			a.add(v.Table, 0, len(v.Content))
			return nil
		})
		return count, err
	})
}

func (p *replayer) checkCount(table int, rows int64) error {
	if want := p.script.Tables[table].Rows; p.script.Counted && rows != want {
		return loadError(p.plan.Tables[table], fmt.Errorf("it took %d rows, but the package says that it has %d", rows, want))
	}
	return nil
}

// checkCounts also asks the tables after a resume, as anything may have happened to them.
func (p *replayer) checkCounts(ctx context.Context) error {
	sums := totals(p.ledger)
	for table, t := range p.plan.Tables {
		if err := p.checkCount(table, sums[t].Rows); err != nil {
			return err
		}
	}
	if !p.resumed || !p.script.Counted {
		return nil
	}
	names, err := p.miscounted(ctx, p.into)
	if names != nil {
		return fmt.Errorf("target: %s lost or gained rows while the import was cut off: start again with --if-exists replace", plan.Some(names))
	}
	return err
}

// finishTables runs the statements of PhaseTable, or only those of one step, for several tables at once.
func (p *replayer) finishTables(ctx context.Context, step string) error {
	var tables []catalog.Name
	statements := map[catalog.Name][]int{}
	for at, s := range p.plan.Statements {
		if s.Phase != endpoint.PhaseTable || step != "" && s.Step != step {
			continue
		}
		if statements[s.Table] = append(statements[s.Table], at); len(statements[s.Table]) == 1 {
			tables = append(tables, s.Table)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(p.jobs)
	for _, table := range tables {
		group.Go(guard(func() error {
			for _, at := range statements[table] {
				if err := p.apply(ctx, pending{at: at}); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	return group.Wait()
}

// passRows moves the counters of new tables past rows that came from files, of which the script's statements know nothing.
func (p *replayer) passRows(ctx context.Context) error {
	if len(p.script.Parts) == 0 || p.script.Parts[0].Read == nil {
		return nil
	}
	for _, s := range p.replay.Refill(p.existing, p.into) {
		if err := p.perform(ctx, s, "", nil, false, nil); err != nil && p.ends(ctx, s, err) {
			return fmt.Errorf("target: %s: %w", s.Object, err)
		}
	}
	return nil
}
