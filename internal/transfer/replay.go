package transfer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// A source that is SQL is replayed: its script stands in for the snapshot and the planner, and its files for the chunks.
// The ledger, the statements and what a failure leaves are those of any copy.

// RunsScript is the caveat of such a plan, for whoever sees it before it is carried out.
const RunsScript = "The package is SQL, which runs as it is written, with this user's rights. --sql shows its definitions."

// forReview returns the plan with that caveat if it is due. A run's own plan lacks it, as does one from a ledger.
func (r *run) forReview() *plan.Plan {
	if r.replay == nil || r.plan == nil || slices.Contains(r.plan.Caveats, RunsScript) {
		return r.plan
	}
	p := *r.plan
	p.Caveats = append(slices.Clip(p.Caveats), RunsScript)
	return &p
}

// readScript is readCatalogs for such a source.
func (r *run) readScript(ctx context.Context, source endpoint.Replayable) error {
	if err := r.checkReplayFlags(); err != nil {
		return err
	}
	return r.step(ctx, event.Event{Section: event.Before, Step: "Check the package", Object: r.sourceAddress.String()}, func() (int, error) {
		script, err := source.Script(ctx, r.dialect.Engine(), r.jobs)
		if err != nil {
			return 0, onSide("source", r.sourceAddress, err)
		}
		r.foresee(script.Statements)
		r.replay = &plan.Replay{Inputs: r.inputs, Script: script}
		if err := r.replay.Check(); err != nil {
			return 0, err
		}
		return len(script.Tables), r.inspect(ctx)
	})
}

func (r *run) onlyReplayable() error {
	return job.Usagef("%s is a package of SQL, which can only be run in a database: import it, and copy or verify that", r.sourceAddress)
}

func (r *run) checkReplayFlags() error {
	j := r.job
	if r.session == nil {
		return r.onlyReplayable()
	}
	given := map[string]bool{
		"--if-exists " + string(j.IfExists): j.IfExists.Keyed() || j.IfExists == job.Skip, "--on-error reject": j.OnError == job.Reject, "--verify": j.Verify,
		"--rate-limit": j.RowsPerSecond+j.BytesPerSecond > 0, "--chunk-size": j.ChunkBytes > 0, "--batch-size": j.BatchRows+j.BatchBytes > 0, "--batch-timeout": j.BatchTimeout > 0,
	}
	for flag := range j.Shaping() {
		given[flag] = strings.HasPrefix(flag, "--") && flag != "--if-exists" && flag != "--only" && flag != "--dialect"
	}
	if flags := slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(flag string) bool { return !given[flag] }); len(flags) > 0 {
		return job.Usagef("%s cannot apply to a package of SQL, whose statements run as they are written; %s", strings.Join(flags, ", "), plan.UseTables)
	}
	return nil
}

// designReplay is design for a script.
func (r *run) designReplay(ctx context.Context) error {
	p, err := r.replay.Plan(r.existing)
	if err != nil {
		return err
	}
	if r.setPlan(p); r.dry {
		p.Caveats = append(p.Caveats, RunsScript)
	}
	if p.Source.Address, p.Caveats = r.sourceAddress.String(), append(p.Caveats, r.caveats...); r.job.Target != "" {
		p.Target.Address = r.targetAddress.String()
	}
	if err = r.checkConditions(ctx); err == nil {
		err = r.readMarks(ctx)
	}
	r.emit(event.Event{Kind: event.Planned, Plan: p})
	return err
}

// replayWithoutLedger is resumeWithoutLedger for a script, whose rows can only be counted.
func (r *run) replayWithoutLedger(ctx context.Context, refused error) error {
	if refused == nil {
		return plan.Refusef("there is no unfinished import to resume, and a package of SQL cannot tell whether its rows are among the target's; nothing was written. To append them all, leave out --resume")
	}
	if all, err := r.replayed(ctx); err != nil {
		return err
	} else if !all {
		return plan.Refusef("there is no unfinished import to resume: %v", refused)
	}
	r.notice("there is no unfinished import to resume, and each table has as many rows as the package, so nothing was done")
	return errNothingLeft
}

// replayed reports whether the target has the script's tables, each with as many rows. After an append that would prove nothing.
func (r *run) replayed(ctx context.Context) (bool, error) {
	found := r.replay.Find(r.existing)
	if !r.replay.Script.Counted || slices.Contains(found, nil) || r.job.IfExists == job.Append {
		return false, nil
	}
	miscounted, err := r.miscounted(ctx, found)
	return miscounted == nil, err
}

// miscounted names those of the script's tables, as the target has them, with another number of rows.
func (r *run) miscounted(ctx context.Context, tables []*catalog.Table) (names []string, _ error) {
	for i, t := range tables {
		want := r.replay.Script.Tables[i].Rows
		// A table without rows of its own may have those of its partitions, or be one.
		for beyond := want - 1; want > 0 && beyond <= want; beyond++ {
			rows, err := r.session.Query(ctx, r.dialect.Exceeds(t, beyond))
			if err != nil {
				return nil, fmt.Errorf("look into the target's table %s: %w", t.Name, err)
			} else if len(rows) > 0 != (beyond < want) {
				names = append(names, t.Name.String())
			}
		}
	}
	return names, nil
}

// replaces reports whether a script's tables take the place of others.
func (r *run) replaces() bool {
	return r.replay != nil && slices.ContainsFunc(r.plan.Tables, func(t *plan.Table) bool { return t.Mode == plan.Replace })
}

// replaceByScript is one transaction, as statements cannot be given other names for their tables.
func (r *run) replaceByScript(ctx context.Context) error {
	atomic := *r.job
	atomic.Atomic, r.job, r.jobs = true, &atomic, 1
	unanswered, err := r.transactWhole(ctx, func() error { return nil }, func() error { return r.passWithin(ctx) })
	switch {
	case err == nil:
		return nil
	case unanswered:
		return &StoppedError{Err: cause(ctx, err), State: "The commit got no answer, so the target has either all the new tables or all the old."}
	}
	return &StoppedError{Err: cause(ctx, err), State: dialect.Words("The old tables are as they were.", dialect.If(r.ranBefore, ranBefore))}
}

// dropReplaced undoes the script's statements before they have run, which removes what has the names of their objects. Nothing else may go with it.
func (r *run) dropReplaced(ctx context.Context) error {
	old := map[catalog.Name]bool{}
	for i, found := range r.replay.Find(r.existing) {
		old[r.plan.Tables[i].Target] = found != nil
	}
	// Without savepoints no drop may fail, so only what is known to be there is tried.
	known, careful := r.replay.Objects(r.existing), r.dialect.Traits().NoSavepoints
	left := slices.DeleteFunc(slices.Clone(r.plan.Statements), func(s endpoint.Statement) bool {
		return len(s.Undo) == 0 || s.Step == dialect.StepSchemas || careful && !known[s.Object] && (s.Step != dialect.StepTables || !old[s.Table])
	})
	slices.Reverse(left)
	return r.step(ctx, event.Event{Section: event.Before, Step: "Drop old tables", Object: "tables that are replaced"}, func() (dropped int, stuck error) {
		// The old objects may need each other in another order than the new.
		for before := 0; len(left) != before; {
			before, stuck = len(left), nil
			left = slices.DeleteFunc(left, func(s endpoint.Statement) bool {
				err := r.session.Transact(ctx, func(tx endpoint.Session) error { return tx.Exec(ctx, slices.Concat(s.Setup, s.Undo)...) })
				if s.Step == dialect.StepTables && old[s.Table] {
					if err != nil {
						stuck = fmt.Errorf("target: drop %s: %w; drop what needs it, or use --if-exists truncate", s.Object, err)
					} else {
						dropped++
					}
				}
				return err == nil
			})
		}
		return dropped, stuck
	})
}

// restartWithoutRollback empties the tables of a resumed replay if one may hold part of a file.
func (r *run) restartWithoutRollback(ctx context.Context, tables []*catalog.Table, last string) error {
	if !r.resumed || r.ledger.Has(last) || !slices.ContainsFunc(r.plan.Tables, func(t *plan.Table) bool { return t.Into.NoRollback && t.Mode.Exclusive() }) {
		return nil
	}
	if err := r.forget(ctx, r.ledger.List(ledger.RowsPrefix)...); err != nil {
		return err
	}
	r.reportKept()
	return r.inTarget(ctx, func() error { return r.session.Exec(ctx, r.dialect.Clear(tables, false)...) })
}
