package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
)

// A Rule is what the target's rows must be to the source's.
type Rule string

// The rules.
const (
	// Equal wants the same rows, each as often.
	Equal Rule = "equal"
	// Contained wants each row of the source, at least as often.
	Contained Rule = "contained"
	// Matched wants, for each key of the source, a row that equals one of the source's with that key.
	Matched Rule = "matched"
	// Present wants a row for each key of the source.
	Present Rule = "present"
)

// ErrDiffers ends a copy that must not go on with the rows that it has written.
var ErrDiffers = errors.New("the new tables differ from the source")

// A Side is where the rows of one side lie.
type Side struct {
	Snapshot endpoint.Snapshot
	Parts    []*catalog.Table
}

// A Table is one comparison.
type Table struct {
	Source, Target Side
	// Columns are compared with those of Stored, the table as the target's snapshot describes it.
	Columns *convert.Table
	Stored  *catalog.Table
	// Key holds the positions of the columns that identify a row. Without any, a row is known by all its values.
	Key  []int
	Rule Rule
	// Rejected is how many of the source's rows may have been left out.
	Rejected int64
	// Samples is the most differences to describe.
	Samples int
	// Spell holds, by position, what gives the text of a column whose cells people cannot read.
	Spell map[int]func(cell []byte) []byte
	// ChunkBytes is the size that big tables are split into; 0 chooses by their size.
	ChunkBytes int64
	// Progress, if set, is told of the source's rows as they are first read. Calls may be concurrent.
	Progress func(rows, bytes int64)
}

// A Result is how a table compares.
type Result struct {
	Rule       Rule  `json:"rule"`
	SourceRows int64 `json:"sourceRows"`
	TargetRows int64 `json:"targetRows"`
	// Missing rows are only in the source and Extra ones only in the target. Changed ones have their key in both.
	Missing int64 `json:"missing"`
	Extra   int64 `json:"extra"`
	Changed int64 `json:"changed"`
	// Rejected rows did not arrive, and were known not to. They are not among the others.
	Rejected int64 `json:"rejected,omitempty"`
	// Absent names what the target lacks: the table, or columns.
	Absent  []string `json:"absent,omitempty"`
	Samples []Sample `json:"samples,omitempty"`
}

// Differs reports whether the table breaks its rule.
func (r *Result) Differs() bool { return r.Missing+r.Extra+r.Changed > 0 || len(r.Absent) > 0 }

// excuse takes the rejected rows off the differences. Where the target keeps older rows, one may pass for a change.
func (r *Result) excuse(rejected int64) {
	missing, changed := min(r.Missing, rejected), int64(0)
	if r.Rule != Equal {
		changed = min(r.Changed, rejected-missing)
	}
	r.Missing, r.Changed, r.Rejected = r.Missing-missing, r.Changed-changed, missing+changed
}

type comparison struct {
	Table
	pair   *Pair
	pieces []piece
	result Result
}

// Compare reads both sides at once, each with all its snapshot's readers. If the tables are to be equal and are,
// that takes one pass. Otherwise the hashes of the rows in doubt are matched up, in bounded memory,
// and a last pass reads the chunks that hold the samples.
func Compare(ctx context.Context, t Table) (*Result, error) {
	c, err := newComparison(t)
	if err != nil {
		return nil, err
	}
	if err := c.split(ctx); err != nil {
		return nil, err
	}
	var doubted []bool
	if c.Rule == Equal {
		if doubted, err = c.sumBuckets(ctx); err != nil || !slices.Contains(doubted, true) {
			return &c.result, err
		}
	}
	leads, err := c.match(ctx, doubted)
	if err != nil {
		return nil, err
	}
	if c.result.excuse(t.Rejected); c.result.Differs() {
		c.result.Samples, err = c.describe(ctx, leads)
	}
	return &c.result, err
}

// FirstReads returns the requests with which Compare begins, for a table that is one uncut part on each side.
func FirstReads(t Table) (source, target endpoint.ReadRequest, err error) {
	c, err := newComparison(t)
	if err != nil {
		return source, target, err
	}
	return endpoint.ReadRequest{Table: t.Source.Parts[0], Fields: c.pair.fields(sourceSide)},
		endpoint.ReadRequest{Table: t.Target.Parts[0], Fields: c.pair.fields(targetSide)}, nil
}

func newComparison(t Table) (*comparison, error) {
	if t.Key == nil && t.Rule != Equal {
		t.Rule = Contained
	}
	if t.Rule == Present {
		keys := &convert.Table{Name: t.Columns.Name}
		for i, at := range t.Key {
			keys.Columns, keys.Key = append(keys.Columns, t.Columns.Columns[at]), append(keys.Key, i)
		}
		t.Columns, t.Key = keys, keys.Key
	}
	pair, err := NewPair(t.Columns, t.Stored)
	if err != nil {
		return nil, fmt.Errorf("target: %w", err)
	}
	pair.key, pair.collates = t.Key, t.Rule == Present
	return &comparison{Table: t, pair: pair, result: Result{Rule: t.Rule}}, nil
}

// A table has one bucket for so many rows, within limits.
const rowsPerBucket, fewestBuckets, mostBuckets = 256, 8, 4096

// sumBuckets sums the rows by their keys' hashes, and marks the buckets in which the sides differ.
func (c *comparison) sumBuckets(ctx context.Context) (doubted []bool, err error) {
	var estimate int64
	for _, part := range c.Source.Parts {
		estimate += part.Rows
	}
	count := uint64(min(max(estimate/rowsPerBucket, fewestBuckets), mostBuckets))
	var mu sync.Mutex
	totals := [2][]Sum{make([]Sum, count), make([]Sum, count)}
	err = c.pass(ctx, c.pieces, true, func(p piece, scan scanner) error {
		var sums []Sum
		err := scan(func(h *hasher) error {
			if sums == nil { // not while it waits for a reader
				sums = make([]Sum, count)
			}
			for i := range h.read.Len() {
				key, row := h.hashes(i)
				sums[key.Lo%count].include(row)
			}
			return nil
		})
		mu.Lock()
		defer mu.Unlock()
		for i, sum := range sums {
			totals[p.side][i] = totals[p.side][i].Add(sum)
		}
		return err
	})
	doubted = make([]bool, count)
	for i := range doubted {
		doubted[i] = totals[sourceSide][i] != totals[targetSide][i]
	}
	return doubted, err
}

// match counts the differences among the rows of the doubted buckets, or of all if there are none.
func (c *comparison) match(ctx context.Context, doubted []bool) ([]lead, error) {
	records := newSorter()
	defer records.Close()
	err := c.pass(ctx, c.pieces, doubted == nil, func(p piece, scan scanner) error {
		var some []record
		return scan(func(h *hasher) error {
			some = some[:0]
			for i := range h.read.Len() {
				if key, row := h.hashes(i); doubted == nil || doubted[key.Lo%uint64(len(doubted))] {
					some = append(some, record{key: key, row: row, piece: p.number, side: p.side, unfit: h.unfit(i)})
				}
			}
			return records.Add(some...)
		})
	})
	if err != nil {
		return nil, err
	}
	t := &tally{result: &c.result, samples: c.Samples}
	if err := records.Each(ctx, func(r record) error { t.add(r); return nil }); err != nil {
		return nil, err
	}
	t.endKey()
	return t.leads(c.Rejected > 0), nil
}
