package xlsx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/job"
)

// cutHeader leaves out the further rows of a header.
func (l *layout) cutHeader(head []row, o job.FileOptions) error {
	at := slices.IndexFunc(head, func(r row) bool { return r.number == l.after })
	below := head[at+1:]
	if o.HeaderRows != nil {
		l.after = head[min(at+*o.HeaderRows, len(head))-1].number
		return nil
	} else if at < 0 || len(below) < 3 || !allWords(below[0]) {
		return nil
	}
	cells := make([][]byte, len(l.columns))
	for _, c := range below[0].cells {
		cells[slices.Index(l.columns, c.column)] = c.text
	}
	typed := func(i int) (found bool) {
		// The last of the rows may be one of totals.
		for _, r := range below[1:max(3, len(below)-1)] {
			if at := slices.IndexFunc(r.cells, func(c cell) bool { return c.column == l.columns[i] }); at >= 0 {
				if found = r.cells[at].class != words; !found {
					break
				}
			}
		}
		return found
	}
	if notation.IsUnits(cells, typed, notation.Options{}) {
		return notation.UnitsError(fmt.Sprintf("%s: row %d", l.sheet, below[0].number))
	}
	return nil
}

// findFooter returns the number of the first of the last n rows that show something.
func findFooter(ctx context.Context, s *sheet, cache *stringCache, n int) (int, error) {
	r, err := s.open(ctx, cache)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	for last := []int{1}; ; {
		if err := r.next(); errors.Is(err, io.EOF) {
			return last[0], nil
		} else if err != nil {
			return 0, err
		}
		if r.shows() {
			last = append(last, r.number)
			last = last[max(0, len(last)-n):]
		}
	}
}

// A tally follows the rows of a sheet, to see whether they end in totals.
type tally struct {
	rows int
	// totals is the number of the last row, if it looks like them.
	totals int
}

func (t *tally) add(r *row) {
	if t.rows, t.totals = t.rows+1, 0; t.rows == 1 || len(r.cells) == 0 {
		return
	}
	if slices.ContainsFunc(r.cells, func(c cell) bool { return c.sum }) ||
		r.cells[0].class == words && notation.IsTotal(r.cells[0].text) && slices.ContainsFunc(r.cells, func(c cell) bool { return c.class == number }) {
		t.totals = r.number
	}
}
