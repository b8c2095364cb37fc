package transfer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// exporting is the part of a run whose target is files.
type exporting struct {
	sink   endpoint.Sink
	layout endpoint.Layout
	// occupied means that there is something at the target's address.
	occupied bool
	output   endpoint.Output

	amendMu    sync.Mutex
	amendments []string
}

func (r *run) openSink(ctx context.Context) (err error) {
	j := r.job
	if len(j.Before)+len(j.AfterSchema)+len(j.After)+len(j.TargetSettings) > 0 {
		return job.Usagef("--before, --after-schema, --after and --target-set need a database as the target")
	}
	if r.sink, err = r.targetAddress.OpenSink(ctx); err != nil {
		return r.onTarget(err)
	}
	r.layout = r.sink.Layout()
	switch {
	case r.layout.Typing != nil && j.Dialect != "":
		return job.Usagef("--dialect is for SQL, and %s holds none: add --format sql to write a package of it", r.targetAddress)
	case r.layout.Streams && (j.Atomic || j.Verify || j.Resume):
		return job.Usagef("--atomic, --verify and --resume do not work with standard output, which cannot be taken back or read again")
	case r.layout.Typing == nil && j.Verify:
		return job.Usagef("files of SQL cannot be compared: import them, and verify that database")
	case slices.Contains(r.identity, r.targetAddress.Location()):
		return plan.Refusef("the target %s is one of the source's files; nothing was written. Write it to another folder", r.targetAddress)
	case r.layout.Subfolder != "" && slices.ContainsFunc(r.identity, r.amongRows):
		return plan.Refusef("the source is among the files of the package %s, which would give way; nothing was written. Write to another folder", r.targetAddress)
	}
	// The mode is about the files, and what is in them is planned as new.
	planned := *j
	if planned.IfExists = ""; planned.Only == job.OnlyData && r.layout.Typing == nil {
		planned.Only = ""
	}
	in := &r.inputs
	in.Job, in.Typing, in.Archive, in.Scripted = &planned, r.layout.Typing, r.layout.Archive, r.layout.Typing == nil
	return nil
}

// amongRows reports whether a file lies where the target keeps its rows.
func (r *run) amongRows(file string) bool {
	folder, _, _ := strings.Cut(filepath.ToSlash(r.targetAddress.Location()), "?")
	return strings.HasPrefix(filepath.ToSlash(file), strings.TrimSuffix(folder, "/")+"/"+r.layout.Subfolder+"/")
}

// startExport starts the planner for a target of files. SQL is by default that of the source.
func (r *run) startExport() (err error) {
	in := &r.inputs
	if in.Scripted {
		if in.Dialect == nil {
			if in.Dialect, err = endpoint.DialectOf(in.Source.Engine); err != nil {
				return job.Usagef("say which server the SQL is for with --dialect, such as --dialect postgres")
			}
		}
		r.dialect, in.Schema = in.Dialect, in.Dialect.Traits().UsualSchema
		r.planner, err = plan.New(*in)
		r.stepper = r.planner
		return err
	}
	exporter, err := plan.NewExporter(*in)
	if err != nil {
		return err
	}
	r.planner, r.stepper = exporter.Planner, exporter
	if count := len(r.planner.Targets()); count > 1 && !r.layout.Several {
		return job.Usagef("%s holds one table, but %d are to be copied: choose one with --table%s", r.targetAddress, count,
			dialect.If(r.options.Sink == nil, ", or give a folder such as out/ to write a package"))
	}
	return nil
}

// checkOccupied refuses a job that may not touch what is at the target's address.
func (r *run) checkOccupied(ctx context.Context) (err error) {
	mode := r.job.IfExists
	if r.occupied, err = r.sink.Occupied(ctx, mode); err != nil {
		return r.onTarget(err)
	}
	if r.occupied && (mode == "" || mode == job.Fail) {
		return &plan.RefusedError{Exists: r.layout.Typing != nil, Reason: fmt.Sprintf("the target %s exists; nothing was written. Choose what becomes of it with --if-exists replace or skip%s",
			r.targetAddress, dialect.If(!r.layout.Archive && r.layout.Typing != nil, ", or add to it with append"))}
	}
	return nil
}

// fitToSink gives a new plan the target's mode, and keeps tables whole where their pieces would only queue.
func (r *run) fitToSink(p *plan.Plan) {
	for _, t := range p.Tables {
		if t.Whole = r.layout.Whole || !r.layout.Parallel; r.occupied {
			if t.Mode = plan.Replace; r.job.IfExists == job.Append {
				t.Mode = plan.Append
			}
		}
	}
}

// planExport plans a copy to files. It returns errNothingLeft if they are to be left alone.
func (r *run) planExport(ctx context.Context) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	refused := r.checkOccupied(ctx)
	if refused == nil && r.occupied && r.job.IfExists == job.Skip {
		r.notice("the target %s exists, and --if-exists skip leaves it alone", r.targetAddress)
		return errNothingLeft
	}
	if r.job.Resume && !r.dry {
		refused = r.resumeWithoutLedger(ctx, refused)
	}
	if refused != nil {
		return refused
	}
	if err := r.readCatalogs(ctx); err != nil {
		return err
	}
	return r.design(ctx)
}

// export copies to files. They appear together at the end, so there is never anything to resume: comparing
// kept files with a new snapshot would read the source again, and cost about as much as writing them again.
func (r *run) export(ctx context.Context) error {
	if err := guard(func() error { return r.planExport(ctx) })(); errors.Is(err, errNothingLeft) {
		return nil
	} else if err != nil {
		return r.stopEarly(ctx, err)
	} else if err := r.approve(ctx); err != nil {
		return r.stopEarly(ctx, err)
	}
	r.planner, r.stepper = nil, nil // they take a third of the memory, where there are thousands of tables
	header := r.header()
	var err error
	for failures := 0; ; failures++ {
		r.ledger = ledger.InMemory(header)
		err = guard(func() error { return r.writeFiles(ctx, failures > 0) })()
		if !restartable(err) || r.layout.Streams {
			break
		} else if !r.pause(ctx, failures, err) {
			err = gaveUp(err, failures)
			break
		}
	}
	if err != nil {
		return r.stopExport(ctx, err)
	}
	if r.job.Verify {
		if err := guard(func() error { return r.verifyCopy(ctx) })(); err != nil {
			return &StoppedError{Err: cause(ctx, err), State: "The files were written before this."}
		}
	}
	return nil
}

// writeFiles makes one attempt at all the files: again means with a new snapshot.
func (r *run) writeFiles(ctx context.Context, again bool) (err error) {
	if r.failed = nil; again {
		if err := r.restartExport(ctx); err != nil {
			return err
		}
	}
	r.output, err = r.sink.Start(ctx, endpoint.Export{
		Source: r.plan.Source.Address, From: r.plan.Source.Engine, Flags: r.job.Shaping(), Mode: r.job.IfExists, Only: r.job.Only,
		Tables: r.plan.Exported(), Catalog: r.plan.Archive, Dialect: r.dialect, Statements: r.plan.Statements,
	})
	if err != nil {
		return r.onTarget(err)
	}
	if err := r.loadAll(ctx); err != nil {
		return err
	}
	if err := r.decide(ctx); err != nil {
		return err
	}
	if err := r.reach(ctx, Finishing, Resume); err != nil {
		return err
	}
	return r.step(ctx, event.Event{Section: event.After, Step: "Publish files", Object: r.targetAddress.String()}, func() (int, error) {
		// The target may have gained something since the plan was made.
		if _, err := r.checkOthers(ctx, r.plan); err != nil {
			return 0, err
		}
		if err := r.output.Commit(ctx, r.amendments); err != nil {
			return 0, r.onTarget(err)
		}
		if warner, ok := r.output.(endpoint.Warner); ok {
			for _, warning := range warner.Warnings() {
				r.notice("%s", warning)
			}
		}
		return 1, nil
	})
}

func (r *run) restartExport(ctx context.Context) error {
	if r.output != nil {
		_ = r.output.Abort(ctx) // the next Start clears away what is left
	}
	r.output, r.amendments = nil, nil
	r.reportKept()
	if err := r.discardRejects(r); err != nil {
		return err
	}
	err := r.renewSnapshot(ctx)
	if err == nil {
		err = r.checkSource(ctx)
	}
	if passing(err) {
		return endpoint.Mark(err, endpoint.ErrSnapshotLost)
	}
	return err
}

func (r *run) stopExport(ctx context.Context, err error) error {
	if r.failed != nil {
		r.failed()
	}
	stopped := &StoppedError{Err: cause(ctx, err), State: "Nothing of the copy is left in the target."}
	if r.occupied {
		stopped.State = "The target is as it was."
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoPatience)
	defer cancel()
	if r.layout.Streams {
		stopped.State = "What has been written is incomplete."
	}
	if r.output != nil {
		if err := r.output.Abort(ctx); err != nil {
			stopped.State = fmt.Sprintf("The clean-up failed: %v.", err)
		}
	}
	return stopped
}

// writePiece is put for a target of files.
func (a *attempt) writePiece(ctx context.Context, s *stream) (o outcome, err error) {
	o.written, err = a.output.Write(ctx, a.position(s.table), a.unit.piece, s)
	if err != nil && !errors.Is(err, s.err) {
		err = a.forTarget(err)
	}
	a.amend(s.table, s.converter.Relaxed())
	return o, err
}

// amend lets columns take the NULLs that their zero dates have become. No table exists yet, so no piece need run again.
func (r *run) amend(t *plan.Table, columns []*convert.Spec) {
	r.amendMu.Lock()
	defer r.amendMu.Unlock()
	for _, spec := range columns {
		if sql := r.relaxation(t, spec); !slices.Contains(r.amendments, sql) {
			r.amendments = append(r.amendments, sql)
		}
	}
}

// verifyFiles compares the source with files that a copy has written.
func (r *run) verifyFiles(ctx context.Context) (stored endpoint.Snapshot, err error) {
	if r.layout.Typing == nil || r.layout.Streams {
		return nil, job.Usagef("neither files of SQL nor standard output can be compared: import the files, and verify that database")
	}
	if err := r.readCatalogs(ctx); err != nil {
		return nil, err
	}
	r.inputs.Job.Strict = false
	questions, err := r.stepper.Begin(&catalog.Catalog{})
	if err != nil {
		return nil, err
	}
	answers, err := r.answer(ctx, questions)
	if err != nil {
		return nil, err
	}
	if r.plan, err = r.stepper.Finish(answers); err != nil {
		return nil, err
	}
	if stored, err = r.sink.Stored(ctx, r.plan.Exported(), r.jobs); err != nil {
		return nil, r.onTarget(err)
	}
	r.plan.CompareWith(stored.Catalog(), r.job.IfExists)
	return stored, nil
}
