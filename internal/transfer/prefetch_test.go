package transfer

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// sized gives each table so many batches of a megabyte, and ends with err.
type sized struct {
	megabytes []int
	err       error
}

func (s sized) Gather(_ context.Context, requests []endpoint.ReadRequest, use func(int, endpoint.Batches) error) error {
	for at, count := range s.megabytes {
		b := requests[at].NewBatch()
		b.Columns[0].AppendBytes(make([]byte, 1e6))
		b.EndRow(1e6)
		if err := use(at, &keptRows{slices.Repeat([]*batch.Batch{b}, count)}); err != nil {
			return err
		}
	}
	return s.err
}

func TestPrefetchKeepsWhatFitsAndIsVouchedFor(t *testing.T) {
	request := endpoint.ReadRequest{Fields: []batch.Field{{Type: catalog.Type{Kind: catalog.Bytes}}}}
	// The rows of a table that is not kept are asked of noTables.
	const asked = -1
	for name, test := range map[string]struct {
		from sized
		rows []int
		err  error
	}{
		"all fit":                {sized{[]int{2, 0, 1}, nil}, []int{2, 0, 1}, nil},
		"one is big":             {sized{[]int{1, 1000, 1}, nil}, []int{1, asked, 1}, nil},
		"together they are":      {sized{[]int{3, 3, 2}, nil}, []int{3, asked, 2}, nil},
		"lost after all rows":    {sized{[]int{1, 1, 1}, endpoint.ErrSnapshotLost}, []int{asked, asked, asked}, endpoint.ErrSnapshotLost},
		"each is to be read":     {sized{[]int{1}, errors.ErrUnsupported}, []int{asked, asked, asked}, nil},
		"some are never reached": {sized{[]int{1}, nil}, []int{1, asked, asked}, nil},
	} {
		each, _, err := prefetch(t.Context(), test.from, noTables{}, []endpoint.ReadRequest{request, request, request})
		count := func(from endpoint.Snapshot) (rows int) {
			if endpoint.Scan(t.Context(), from, request, func(b *batch.Batch) error { rows += b.Len(); return nil }) != nil {
				return asked
			}
			return rows
		}
		var rows []int
		for _, from := range each {
			if rows = append(rows, count(from)); count(from) != asked {
				t.Errorf("%s: a second read is answered from memory", name)
			}
		}
		if !errors.Is(err, test.err) || !slices.Equal(rows, test.rows) {
			t.Errorf("%s: rows %v, %v", name, rows, err)
		}
	}
}
