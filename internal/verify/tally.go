package verify

import "slices"

// A Kind is a way in which a row differs.
type Kind string

// The kinds.
const (
	Changed Kind = "changed"
	Missing Kind = "missing"
	Extra   Kind = "extra"
)

// A lead is a difference whose rows are yet to be looked up. It has a record for each side that its kind concerns.
type lead struct {
	kind Kind
	rows [2]record
}

func (l lead) records() []record {
	switch l.kind {
	case Missing:
		return l.rows[:1]
	case Extra:
		return l.rows[1:]
	default:
		return l.rows[:]
	}
}

// A tally counts the differences among sorted records.
type tally struct {
	result  *Result
	samples int
	// kept holds the first leads of each kind, and those with a value that does not fit on their own.
	kept [4][]lead

	// current is the latest record and last that of each side. copies is how often a side has the present row.
	current record
	last    [2]record
	copies  [2]int64
	// Within the present key, unmatched counts the rows that the other side lacks, and odd is one of them.
	unmatched [2]int64
	odd       [2]record
	matched   bool
}

func (t *tally) add(r record) {
	if r.key != t.current.key {
		t.endKey()
	} else if r.row != t.current.row {
		t.endRow()
	}
	t.current, t.last[r.side] = r, r
	t.copies[r.side]++
}

func (t *tally) endRow() {
	both := min(t.copies[sourceSide], t.copies[targetSide])
	for s, copies := range t.copies {
		if copies > both {
			t.unmatched[s], t.odd[s] = t.unmatched[s]+copies-both, t.last[s]
		}
	}
	t.matched, t.copies = t.matched || both > 0, [2]int64{}
}

func (t *tally) endKey() {
	t.endRow()
	missing, extra := t.unmatched[sourceSide], t.unmatched[targetSide]
	if rule := t.result.Rule; rule == Matched || rule == Present {
		missing = min(missing, int64(bit(!t.matched)))
	}
	changed := min(missing, extra)
	t.count(Changed, &t.result.Changed, changed)
	t.count(Missing, &t.result.Missing, missing-changed)
	if t.result.Rule == Equal {
		t.count(Extra, &t.result.Extra, extra-changed)
	}
	t.unmatched, t.matched = [2]int64{}, false
}

func (t *tally) count(kind Kind, total *int64, rows int64) {
	if rows == 0 {
		return
	}
	*total += rows
	l := lead{kind: kind, rows: t.odd}
	list := &t.kept[1+slices.Index([]Kind{Changed, Missing, Extra}, kind)]
	if kind != Extra && l.rows[sourceSide].unfit {
		list = &t.kept[0]
	}
	if len(*list) < t.samples {
		*list = append(*list, l)
	}
}

// leads takes from each kind in turn. After a copy with rejects, rows that do not fit are no news.
func (t *tally) leads(rejects bool) (leads []lead) {
	if rejects {
		t.kept[0] = nil
	}
	for i := range t.samples {
		for _, list := range t.kept {
			if i < len(list) && len(leads) < t.samples {
				leads = append(leads, list[i])
			}
		}
	}
	return leads
}
