package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/rejects"
	"github.com/decantdb/decant/job"
)

func (r *run) rejecting() bool { return r.job.OnError == job.Reject }

// spooling is an attempt's bad rows.
type spooling struct {
	spools map[*plan.Table]*rejects.Spool
	// unspooled is why one could not be set aside, which ends the attempt.
	unspooled error
}

// write is put for a piece's stream. If the job says so, it sets aside the rows that the target refuses.
func (a *attempt) write(ctx context.Context, tx endpoint.Session, s *stream) (outcome, error) {
	t := s.table
	if a.sink != nil {
		return a.writePiece(ctx, s)
	} else if loader, ok := tx.(endpoint.Loader); ok {
		return a.handOver(ctx, loader, s)
	}
	// The stages of a cycle are checked only together, and no savepoint undoes a write to a table without transactions.
	if !a.rejecting() || t.Cycle > 0 || t.Into.NoRollback {
		return a.put(ctx, tx, t, s)
	}
	var refused int64
	sieve := &sieve{
		ctx: ctx, tx: tx, table: t, final: a.dialect.Traits().NoSavepoints,
		put: func(tx endpoint.Session, rows endpoint.Batches) (outcome, error) { return a.put(ctx, tx, t, rows) },
		reject: func(r rejects.Reject) error {
			refused++
			return s.reject(r)
		},
	}
	err := sieve.run(s)
	if refused > 0 {
		s.tally.Rows -= refused
		a.emit(event.Event{Kind: event.Progress, Table: t, Rows: -refused})
	}
	return sieve.outcome, err
}

// convert returns the rows of a batch for the target: all of them, or if the job says so the good ones.
func (s *stream) convert(in *batch.Batch) (*batch.Batch, error) {
	if !s.rejecting() {
		return s.converter.Convert(in)
	}
	sifted, err := s.converter.Sift(in)
	if err != nil {
		return nil, err
	}
	for row, m := range sifted.Misfits {
		err := s.reject(rejects.Reject{
			Key: m.Err.Key, Column: s.table.Load.Columns[m.Column].Target, Reason: m.Err.Value + " " + m.Err.Reason.Error(),
			Batch: sifted.Bad, Row: row, Texts: m.Texts, Reasons: m.Reasons, Unread: m.Unread, StandIns: m.StandIns,
		})
		if err != nil {
			return nil, err
		}
	}
	return sifted.Good, nil
}

// reject sets a row aside until its attempt commits.
func (s *stream) reject(r rejects.Reject) (err error) {
	defer func() { s.unspooled = err }()
	spool := s.spools[s.table]
	if spool == nil {
		if spool = s.rejectFile(s.table).Spool(); s.spools == nil {
			s.spools = map[*plan.Table]*rejects.Spool{}
		}
		s.spools[s.table] = spool
	}
	if err := spool.Add(r); err != nil {
		return err
	}
	s.tally.Rejected++
	if count, most := s.rejected.count.Add(1), s.job.MaxRejects; most > 0 && count > most {
		return s.tooManyRejects(s.table, r)
	}
	return nil
}

// tooManyRejects leaves the attempt's bad rows in their files, where they show what is wrong.
func (a *attempt) tooManyRejects(t *plan.Table, last rejects.Reject) error {
	if err := a.keepRejects(); err != nil {
		return err
	}
	a.spools = nil
	where := fmt.Sprintf("table %q, row %s", t.Target, last.Key)
	if last.Column != "" {
		where += fmt.Sprintf(", column %q", last.Column)
	}
	return fmt.Errorf("%s. The last was %s: %s", a.describeTooMany(), where, last.Reason)
}

func (r *run) describeTooMany() string {
	return fmt.Sprintf("more rows are bad than the %d that --max-rejects allows; see %s", r.job.MaxRejects, plan.Some(r.rejectPaths()))
}

// keepRejects precedes the commit, so that no row is ever in neither the table nor its file.
func (a *attempt) keepRejects() (err error) {
	for i, s := range a.unit.shares {
		if spool := a.spools[s.table]; spool != nil && a.helping != nil {
			if a.tallies[i].Parcel, err = a.helping.parcels.Send(spool); err != nil {
				return err
			}
		} else if spool != nil {
			if err := cmp.Or(a.rejected.spoilt(), spool.Keep()); err != nil {
				return err
			}
			a.tallies[i].RejectFile, _ = a.rejectFile(s.table).Contents()
		}
	}
	return nil
}

// withdrawRejects follows an attempt that is known not to have committed. The next finds the same rows again.
func (a *attempt) withdrawRejects() {
	for _, spool := range a.spools {
		a.rejected.count.Add(-spool.Rows())
		a.rejected.spoil(spool.Withdraw())
	}
	a.spools = nil
}

// adviseOnRow says what --on-error reject can do about a row that has stopped the load of a table.
func (r *run) adviseOnRow(t *plan.Table, err error) error {
	switch {
	case t.Into.NoRollback && refusal(err) != nil && r.rejecting():
		return fmt.Errorf("%w; the table has no transactions, so a row that it refuses cannot be set aside", err)
	case t.Cycle > 0 && refusal(err) != nil && r.rejecting():
		return fmt.Errorf("%w; tables that refer to each other are checked as a whole, so a row that they refuse cannot be set aside", err)
	case refusal(err) != nil && r.rejecting() && r.dialect.Traits().NoSavepoints:
		return fmt.Errorf("%w; no query could foresee this, and the target cannot take back part of a transaction, so the row cannot be set aside", err)
	case refusal(err) != nil && refusal(err).Orphan && t.Mode.New():
		return fmt.Errorf("%w; --on-error reject sets such rows aside, and --without foreign-keys keeps them", err)
	case misfit(err) || refusal(err) != nil && t.Cycle == 0 && (!t.Into.NoRollback || t.Matching != nil) && !r.rejecting():
		return fmt.Errorf("%w; --on-error reject sets such rows aside", err)
	}
	return err
}

func misfit(err error) bool { return errors.As(err, new(*convert.ValueError)) }
