package transfer

import (
	"errors"
	"slices"
	"strconv"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
)

const (
	// screenRows is the most rows of a window that are screened at once, and fewestScreened the fewest that are worth it.
	screenRows     = 32 << 10
	fewestScreened = 8
	// screenRounds is how often a row may wait to see what becomes of an earlier one with its key.
	screenRounds = 3
)

// screening is what a sieve has learnt of its table's screen.
type screening struct {
	// unusable means that it has failed, as for want of the right to make its stage.
	unusable bool
	// trusted holds the rules that have been put to the test: whether the target refused a row that they found.
	trusted map[*endpoint.Rule]bool
}

// verdicts holds the rule that each bad row breaks, by position; nil for a row that repeats an earlier one's key.
type verdicts map[int]*endpoint.Rule

// errUndo ends a savepoint whose work was only a question.
var errUndo = errors.New("undo")

// settle writes, rejects or holds back each row of the window.
func (s *sieve) settle() error {
	for from := 0; from < s.window.Len(); from += screenRows {
		rows := make([]int, min(screenRows, s.window.Len()-from))
		for i := range rows {
			rows[i] = from + i
		}
		var err error
		for round := 0; s.worthScreening(round, len(rows)) && err == nil; round++ {
			rows, err = s.screenRound(rows)
		}
		if err == nil {
			err = s.search(rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// worthScreening may go on while rows are left, as each round settles at least the first.
func (s *sieve) worthScreening(round, rows int) bool {
	return s.screens() && (s.final && rows > 0 || round < screenRounds && rows >= fewestScreened)
}

func (s *sieve) screens() bool { return s.table.Screen != nil && !s.unusable }

// screenRound rejects the rows that break a rule, and writes the others, but for those that it returns:
// they repeat a key, and are bad only if the earlier row has got in.
func (s *sieve) screenRound(rows []int) (repeats []int, err error) {
	found, err := s.screen(s.pick(rows), false)
	if err != nil {
		return nil, err
	}
	var others []int
	for i, row := range rows {
		rule, suspect := found[i]
		if rule != nil {
			if suspect, err = s.trusts(rule, row); suspect {
				err = s.refuse(s.window, row, rule)
			}
			if err != nil {
				return nil, err
			}
		}
		if !suspect {
			others = append(others, row)
		} else if rule == nil {
			repeats = append(repeats, row)
		}
	}
	return repeats, s.search(others)
}

// trusts has the target confirm the first row that a rule finds: a setting may have switched the rule off.
func (s *sieve) trusts(rule *endpoint.Rule, row int) (bool, error) {
	if trusted, tested := s.trusted[rule]; tested || s.final {
		return trusted || s.final, nil
	}
	err := s.tx.Transact(s.ctx, func(tx endpoint.Session) error {
		if _, err := s.put(tx, s.pick([]int{row})); err != nil {
			return err
		}
		return errUndo
	})
	refused := refusal(err)
	if refused == nil && !errors.Is(err, errUndo) {
		return false, err
	}
	if s.trusted == nil {
		s.trusted = map[*endpoint.Rule]bool{}
	}
	s.trusted[rule] = refused != nil
	return refused != nil, nil
}

// screen asks about some rows. whole says that no others of the table are to come. If the screen fails, it has found nothing.
func (s *sieve) screen(rows endpoint.Batches, whole bool) (verdicts, error) {
	found, screen := verdicts{}, s.table.Screen
	// Undoing the savepoint drops the stage, and frees its locks too.
	err := s.tx.Transact(s.ctx, func(tx endpoint.Session) error {
		if err := s.stage(tx, rows); err != nil {
			return err
		}
		note := func(query string, rule *endpoint.Rule) error {
			numbers, err := tx.Query(s.ctx, query)
			for _, number := range numbers {
				n, _ := strconv.Atoi(number[0]) // 0 is no row's
				if _, seen := found[n-1]; !seen {
					found[n-1] = rule
				}
			}
			return err
		}
		for i := range screen.Rules {
			if err := note(screen.Rules[i].Query, &screen.Rules[i]); err != nil {
				return err
			}
		}
		for known := -1; whole && known < len(found) && len(found) < endpoint.MostScreened; {
			known = len(found)
			for i := range screen.Lineage {
				if err := note(screen.Lineage[i].Query, &screen.Lineage[i]); err != nil {
					return err
				}
			}
		}
		// A row that is put off is no parent meanwhile, so among held rows that is the last resort.
		for i := 0; i < len(screen.Repeats) && (!whole || len(found) == 0); i++ {
			if err := note(screen.Repeats[i], nil); err != nil {
				return err
			}
		}
		if s.final {
			return tx.Exec(s.ctx, screen.Stage.Drop...)
		}
		return errUndo
	})
	switch {
	case err == nil || errors.Is(err, errUndo):
		return found, nil
	case s.final || endsTransaction(err) || s.ctx.Err() != nil:
		return nil, err
	}
	// A value that its type refuses spoils only the screening of these rows.
	s.unusable = refusal(err) == nil
	return nil, nil
}

func (s *sieve) stage(tx endpoint.Session, rows endpoint.Batches) error {
	screen := s.table.Screen
	if err := tx.Exec(s.ctx, slices.Concat(screen.Setup, screen.Stage.Create)...); err != nil {
		return err
	}
	fields, columns := make([]batch.Field, len(screen.Columns)), make([]*batch.Column, len(screen.Columns))
	for i, at := range screen.Columns {
		fields[i] = s.window.Columns[at].Field
	}
	_, err := writeStage(s.ctx, tx, s.table, &screen.Stage, fields, batchesFunc(func() (*batch.Batch, error) {
		b, err := rows.Next()
		if err != nil {
			return nil, err
		}
		for i, at := range screen.Columns {
			columns[i] = b.Columns[at]
		}
		return b.With(columns), nil
	}))
	return err
}
