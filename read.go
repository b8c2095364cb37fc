package decant

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/records"
	"github.com/decantdb/decant/internal/transfer"
	"github.com/decantdb/decant/job"
)

// Read starts to read the one table or query that a job selects, as Apache Arrow records. The job has no Target.
// It returns once the schema is known. The caller must Release the reader, and ctx must last until then.
//
// One connection reads the rows, in the source's order. If the job has more than one of Jobs, or splits
// its table, several do, and their records come mixed. Nothing is tried again.
func Read(ctx context.Context, j Job, options ...Option) (*Reader, error) {
	o, recorder := recorded(options)
	if j.Target != "" || o.Transaction != nil || j.Dialect != "" || j.Atomic || j.Resume || j.Verify || j.Retries > 0 || len(j.TargetFile.Flags()) > 0 {
		return nil, job.Usagef("Read has no target, and so takes no Target, TargetFile, Dialect, Atomic, Resume, Verify, Retries or transaction")
	}
	if j.Retries = job.NoRetries; j.Jobs == 0 && !j.Has("--split-by") && !j.Has("--split-where") {
		j.Jobs = 1
	}
	ctx, cancel := context.WithCancel(ctx)
	r := &Reader{sink: records.NewSink(j.Jobs != 1), cancel: cancel, done: make(chan struct{})}
	r.Retain()
	o.Sink = endpoint.Lend(records.Name, nil, r.sink)
	go func() {
		defer close(r.done)
		defer cancel()
		err := transfer.Copy(ctx, &j, o)
		// There is no target whose state would be worth telling.
		if stopped, ok := errors.AsType[*StoppedError](err); ok {
			err = stopped.Err
		}
		r.report, r.result = recorder.Finish(j.Secrets.HideIn(err))
	}()
	select {
	case <-r.sink.Started:
	case <-r.done:
		if r.sink.Schema == nil {
			return nil, r.result
		}
	}
	return r, nil
}

// A Reader is the rows that Read has begun to read, as an array.RecordReader. It reads only a little ahead of Next.
// Retain and Release may be called concurrently; the other methods may not.
type Reader struct {
	sink    *records.Sink
	cancel  context.CancelFunc
	holders atomic.Int64
	current arrow.RecordBatch
	// ended means that Next has returned false.
	ended bool

	// done is closed once the source is, and report and result are set.
	done   chan struct{}
	report *Report
	result error
}

var _ array.RecordReader = (*Reader)(nil)

// Schema describes the records, even if there are none.
func (r *Reader) Schema() *arrow.Schema { return r.sink.Schema }

// Next moves on to the next record, which has at least one row. Once it returns false, the source is closed, and Err says why.
func (r *Reader) Next() bool {
	r.drop()
	select {
	case r.current = <-r.sink.Records:
	case <-r.done:
		r.ended = true
	}
	return !r.ended
}

// RecordBatch returns the current record. It is valid until Next or the reader's last Release, unless it is retained.
func (r *Reader) RecordBatch() arrow.RecordBatch { return r.current }

// Record is part of array.RecordReader.
//
// Deprecated: Use RecordBatch.
func (r *Reader) Record() arrow.RecordBatch { return r.current }

// Err returns what made Next return false, or nil if the records held every row. After rejected rows it is an IncompleteError.
func (r *Reader) Err() error {
	if !r.ended {
		return nil
	}
	return r.result
}

// Report returns what was read and converted, or nil until Next has returned false.
func (r *Reader) Report() *Report {
	if !r.ended {
		return nil
	}
	return r.report
}

// Retain adds a holder, who must call Release.
func (r *Reader) Retain() { r.holders.Add(1) }

// Release removes a holder. The last one stops the reading, and waits until the source is closed.
func (r *Reader) Release() {
	if r.holders.Add(-1) == 0 {
		r.cancel()
		<-r.done
		r.drop()
	}
}

func (r *Reader) drop() {
	if r.current != nil {
		r.current.Release()
		r.current = nil
	}
}
