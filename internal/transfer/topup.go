package transfer

import (
	"context"
	"errors"
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// toppingUp is the part of a run that is about the marks of --since.
type toppingUp struct {
	// activity is the source's just before the snapshot.
	activity endpoint.Activity
	// marks holds those of each schema that has or needs some; unmade are the schemas without their table.
	marks  map[string]*ledger.Marks
	unmade []string
	// stale removes the marks that the run's first write makes untrue.
	stale []string
	next  map[*plan.Table]*ledger.Mark
}

// watchSource comes just before a snapshot, so that it sees every transaction that is older.
func (r *run) watchSource(ctx context.Context) (err error) {
	if watcher, ok := r.source.(endpoint.Watcher); ok && r.job.Has("--since") {
		r.activity, err = watcher.Watch(ctx)
	}
	return err
}

// readMarks narrows the tables that are topped up to what has changed, and finds out which marks will be untrue. It writes nothing.
func (r *run) readMarks(ctx context.Context) error {
	if r.sink != nil && r.job.Has("--since") {
		return job.Usagef("--since needs a database as the target, which keeps the mark and matches rows by their key")
	} else if r.session == nil {
		return nil
	}
	if err := r.inspect(ctx); err != nil {
		return err
	}
	r.marks, r.unmade, r.stale, r.next = map[string]*ledger.Marks{}, nil, nil, map[*plan.Table]*ledger.Mark{}
	for _, t := range r.plan.Tables {
		marks, err := r.marksFor(ctx, t)
		if err != nil {
			return err
		} else if marks == nil {
			continue
		}
		afresh := t.Mode.Exclusive()
		if ids := marks.Of(t.Target); ids != nil {
			if !afresh {
				if afresh, err = r.session.Empty(ctx, t.Target); err != nil {
					return fmt.Errorf("look into the target's table %s: %w", t.Target, err)
				}
			}
			if afresh {
				r.stale = append(r.stale, marks.Delete(ids...))
			}
		}
		if tops(t) {
			if err := r.topUp(ctx, t, marks, afresh); err != nil {
				return err
			}
		}
	}
	if r.activity.Blind && !r.job.Has("--overlap") {
		r.notice("this user cannot see the source's open transactions, so a top-up misses the rows of one that lasts longer than its overlap: "+
			"grant it %s, or give an --overlap that is longer than any", r.activity.Privilege)
	}
	return nil
}

func tops(t *plan.Table) bool { return t.Reads != nil && t.Reads.Since != "" }

// marksFor returns the marks of a table's schema, or nil if it has none and the table needs none.
func (r *run) marksFor(ctx context.Context, t *plan.Table) (*ledger.Marks, error) {
	schema := t.Target.Schema
	marks, looked := r.marks[schema]
	if marks != nil || looked && !tops(t) {
		return marks, nil
	}
	r.marks[schema], marks = nil, ledger.NewMarks(r.dialect, schema)
	if r.existing.Table(catalog.Name{Schema: schema, Name: ledger.MarksTable}) == nil {
		if !tops(t) {
			return nil, nil
		}
		r.unmade = append(r.unmade, schema)
	} else if err := r.retry(ctx, func(error) error {
		return r.session.Transact(ctx, func(tx endpoint.Session) error { return marks.Load(ctx, tx) })
	}); errors.Is(err, endpoint.ErrDenied) && !tops(t) {
		r.notice("this user may not read %s: if a table of this copy is also topped up with --since, delete its row there", marks.Table())
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("target: read %s: %w", marks.Table(), err)
	}
	r.marks[schema] = marks
	return marks, nil
}

func (r *run) topUp(ctx context.Context, t *plan.Table, marks *ledger.Marks, afresh bool) error {
	o := r.inputs.Selection.Options[t.Source]
	mark := &ledger.Mark{
		Table: t.Target, Source: r.sourceAddress.Location() + " " + t.Source.String(), Column: o.Since,
		// With other rows or columns, what an earlier job has copied says nothing.
		Job: []any{r.sourceAddress.Location(), t.Source, o.Query, o.Where, o.Since, r.job.IfExists == job.InsertNew, loadedNames(t)},
	}
	last, err := marks.Get(mark)
	if err != nil {
		return plan.Refusef("%v; nothing was written", err)
	} else if afresh {
		last = ""
	}
	up, err := r.excerpts.Since(ctx, t.Source, last, r.activity)
	if err != nil {
		return err
	}
	if up.Notice != "" {
		r.notice("%s", up.Notice)
	}
	if t.Reads.From, mark.Value, r.next[t] = up.From, up.Mark, mark; up.From != "" {
		t.Rows, t.Bytes = 0, 0
	}
	return nil
}

func loadedNames(t *plan.Table) (names []string) {
	for _, c := range t.Columns {
		names = append(names, c.Source, c.Expression, c.Target)
	}
	return names
}

// readyMarks comes before the first write, so that no crash leaves a mark for rows that are gone.
func (r *run) readyMarks(ctx context.Context) error {
	if len(r.stale) > 0 {
		if err := r.inTarget(ctx, func() error { return r.session.Exec(ctx, r.stale...) }); err != nil {
			return err
		}
	}
	r.stale = nil
	return nil
}

// moveMarks follows the commit of all rows, or in an atomic run is part of it.
func (r *run) moveMarks(ctx context.Context) error {
	if r.undecided && r.unmade != nil && !r.dialect.Traits().TransactionalDDL {
		if r.options.Transaction != nil {
			r.notice("no mark is kept, as making the table %s would commit the transaction: run the copy once without one", ledger.MarksTable)
		}
		return nil
	}
	defer clear(r.next)
	var sql []string
	loaded := totals(r.ledger)
	for _, t := range r.plan.Tables {
		switch mark := r.next[t]; {
		case mark == nil:
		case loaded[t].Rejected > 0 || r.differs.Load():
			r.notice("the mark of %s stays where it was, so that the next run reads the rows again that are not there", t.Target)
		default:
			sql = append(sql, r.marks[t.Target.Schema].Put(mark)...)
		}
	}
	if sql == nil {
		return nil
	}
	err := r.step(ctx, event.Event{Section: event.After, Step: "Move marks", Object: "marks of --since in " + ledger.MarksTable}, func() (int, error) {
		return len(r.next), r.inTarget(ctx, func() error { return r.putMarks(ctx, sql) })
	})
	if err != nil && r.ends(ctx, endpoint.Statement{Phase: endpoint.PhaseAfter}, err) {
		return err
	}
	return nil
}

func (r *run) putMarks(ctx context.Context, sql []string) error {
	for ; len(r.unmade) > 0; r.unmade = r.unmade[1:] {
		if err := r.marks[r.unmade[0]].Create(ctx, r.session); err != nil && !errors.Is(err, endpoint.ErrExists) {
			return err
		}
	}
	return r.session.Transact(ctx, func(tx endpoint.Session) error {
		if err := r.ledger.Check(ctx, tx); err != nil {
			return err
		}
		return tx.Exec(ctx, sql...)
	})
}
