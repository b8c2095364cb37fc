package decant

import (
	"cmp"
	"context"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/excerpt"
	"github.com/decantdb/decant/internal/records"
	"github.com/decantdb/decant/internal/transfer"
	"github.com/decantdb/decant/job"
)

// Write is Copy with Apache Arrow records for a source: they become the job's TargetTable, or its file. The job has no Source,
// and its Casts and PerTable know the records by that table's name, or as "records" if a file is written without one.
//
// The rows are one transaction, so an error from the reader leaves none of them behind. They cannot be read again,
// and a lost connection therefore ends the copy. Write does not release the reader, and cannot interrupt its Next.
func Write(ctx context.Context, j Job, from array.RecordReader, options ...Option) (*Report, error) {
	o, recorder := recorded(options)
	if err := checkWrite(&j, from, o.Transaction != nil); err != nil {
		return recorder.Finish(err)
	}
	source, err := records.NewSource(cmp.Or(j.TargetTable, "records"), from)
	if err != nil {
		return recorder.Finish(err)
	}
	if j.Resume {
		// The target may have to be searched for the rows before they are written.
		var release func()
		source, release = excerpt.Keep(source)
		defer release()
	}
	j.Retries, o.Source = job.NoRetries, endpoint.Lend(records.Name, source, nil)
	return recorder.Finish(j.Secrets.HideIn(transfer.Copy(ctx, &j, o)))
}

func checkWrite(j *Job, from array.RecordReader, lent bool) error {
	// The copy itself says what is wrong with a target.
	target, err := endpoint.ParseFileAddress(j.Target, j.TargetFile)
	switch {
	case from == nil:
		return job.Usagef("Write needs a reader of records")
	case j.Source != "" || len(j.SourceSettings)+len(j.SourceFile.Flags()) > 0 || j.Retries > 0:
		return job.Usagef("Write reads only its records, and once, so it takes no Source, SourceFile, SourceSettings or Retries")
	case j.TargetTable == "" && (lent || err == nil && !target.IsData()):
		return job.Usagef("Write needs a TargetTable, as records have no name")
	}
	return nil
}
