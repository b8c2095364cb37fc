package transfer

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/rejects"
	"github.com/decantdb/decant/job"
)

// rejected is a run's bad rows.
type rejected struct {
	// count has those of all attempts that have not failed.
	count atomic.Int64

	// mending describes the source, if that is itself a file of bad rows.
	mending *rejects.Table

	mu     sync.Mutex
	folder *rejects.Folder
	files  map[*plan.Table]*rejects.File
	// err is why a file still has the rows of an attempt that failed. The next would add them again.
	err error
}

func (r *rejected) spoil(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = cmp.Or(r.err, err)
}

func (r *rejected) spoilt() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

func (r *run) rejectDir() string { return cmp.Or(r.job.Rejects, job.DefaultRejects) }

func (r *run) rejectFile(t *plan.Table) *rejects.File {
	r.rejected.mu.Lock()
	defer r.rejected.mu.Unlock()
	if r.rejected.folder == nil {
		r.rejected.folder, r.rejected.files = rejects.NewFolder(r.rejectDir(), r.ledger.Header.Run), map[*plan.Table]*rejects.File{}
		r.rejected.folder.Shared = r.pairing()
	}
	if r.rejected.files[t] == nil {
		r.rejected.files[t] = r.rejected.folder.File(r.describeRejects(t))
	}
	return r.rejected.files[t]
}

func (r *run) describeRejects(t *plan.Table) *rejects.Table {
	name := t.Target
	if name.Schema == r.inputs.Schema {
		name.Schema = ""
	}
	described := rejects.Describe(name, t.Into, t.Load.WriteFields())
	if t.Matching != nil {
		for i, c := range described.Columns {
			described.Columns[i].Field = t.Into.Column(c.Name)
		}
	}
	described.Trace(t.Load.Columns, r.plan.TimeZone, r.inputZone(), r.rejected.mending)
	return described
}

// rejectsOf returns the path of the file that this process has written for a table, or "", and the number of its rows.
func (r *run) rejectsOf(t *plan.Table) (path string, rows int64) {
	r.rejected.mu.Lock()
	defer r.rejected.mu.Unlock()
	if file := r.rejected.files[t]; file != nil {
		return file.Contents()
	}
	return "", 0
}

func (r *run) rejectPaths() (paths []string) {
	for _, t := range r.plan.Tables {
		if path, _ := r.rejectsOf(t); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// discardRejects removes the files of an interrupted run, all of whose units with bad rows are loaded again. No unit may be running.
func (r *run) discardRejects(earlier *run) error {
	if !r.rejecting() || earlier.settled() {
		return nil
	}
	r.rejected = rejected{mending: r.rejected.mending}
	changed, err := rejects.Discard(r.rejectDir(), earlier.ledger.Header.Run)
	if err != nil {
		return fmt.Errorf("remove the reject files of the interrupted run: %w", err)
	}
	for _, path := range changed {
		r.notice("%s has changed since the interrupted run wrote it, so it stays; the rows that are still bad go to a new file", path)
	}
	return nil
}

// reportRejects tells of each file once the run has ended.
func (r *run) reportRejects() {
	if r.ledger == nil {
		return
	}
	sums := totals(r.ledger)
	for _, t := range r.plan.Tables {
		path, rows := r.rejectsOf(t)
		if path == "" && r.settled() {
			path, rows = cmp.Or(sums[t].RejectFile, r.rejectDir()), sums[t].Rejected
		}
		if rows > 0 {
			r.emit(event.Event{Kind: event.Rejected, Table: t, Rows: rows, Object: path, Files: r.fillPair(t, path), Message: r.reloadCommand(t, path)})
		}
	}
}
