package transfer

import (
	"context"
	"errors"
	"io"
	"reflect"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
)

// Exports and comparisons cannot take back what they have made of a table's rows. So they gather a bundle of small tables
// into memory, and once all have come each goes the ordinary way, with a snapshot that has its rows at hand.
const (
	// prefetchBytes limits such a bundle by its estimates, and maxPrefetched by what it turns out to be.
	prefetchBytes = 4 << 20
	maxPrefetched = prefetchBytes + smallBytes
)

// prefetch returns what to read each request from. That is from itself if there is no gatherer, if that calls for a Read of
// each, or if the table is too big to keep. After an error it is so for all, and failed is the request that was being read.
func prefetch(ctx context.Context, gatherer endpoint.Gatherer, from endpoint.Snapshot, requests []endpoint.ReadRequest) (each []endpoint.Snapshot, failed int, err error) {
	kept, room := map[int][]*batch.Batch{}, maxPrefetched
	if gatherer != nil && len(requests) > 1 {
		err = gatherer.Gather(ctx, requests, func(at int, rows endpoint.Batches) error {
			batches, size, err := keepWithin(rows, room)
			if err != nil {
				return err
			} else if size <= room {
				kept[at], room = batches, room-size
			}
			failed = min(at+1, len(requests)-1)
			return nil
		})
	}
	each = make([]endpoint.Snapshot, len(requests))
	for at, request := range requests {
		each[at] = from
		if batches, ok := kept[at]; ok && err == nil {
			each[at] = &prefetched{Snapshot: from, request: request, rows: &keptRows{batches}}
		}
	}
	if errors.Is(err, errors.ErrUnsupported) {
		err = nil
	}
	return each, failed, err
}

// keepWithin reads all rows, and returns their size in memory. It returns copies of them only if that fits the room.
func keepWithin(rows endpoint.Batches, room int) (batches []*batch.Batch, size int, err error) {
	err = endpoint.Each(rows, func(b *batch.Batch) error {
		if size += max(b.Memory(), b.Size()); size > room {
			batches = nil
			return nil
		}
		own := batch.Like(b)
		own.AppendRows(b, 0, b.Len())
		batches = append(batches, own)
		return nil
	})
	return batches, size, err
}

// A prefetched snapshot answers one request from memory, once. It is for one goroutine at a time.
type prefetched struct {
	endpoint.Snapshot
	request endpoint.ReadRequest
	rows    *keptRows
}

func (p *prefetched) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	rows := p.rows
	if p.rows = nil; rows == nil || !reflect.DeepEqual(request, p.request) {
		return p.Snapshot.Read(ctx, request)
	}
	return rows, ctx.Err()
}

type keptRows struct{ left []*batch.Batch }

func (k *keptRows) Next() (b *batch.Batch, _ error) {
	if len(k.left) == 0 {
		return nil, io.EOF
	}
	b, k.left = k.left[0], k.left[1:]
	return b, nil
}

func (*keptRows) Close() error { return nil }
