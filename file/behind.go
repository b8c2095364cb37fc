package file

import (
	"cmp"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
)

const (
	// queueLength is how many batches the writing may fall behind, as it does while it compresses.
	queueLength = 16
	// maxQueued is the size of the biggest batch that is worth a copy.
	maxQueued = 4 * batch.TargetBytes
)

// writeBehind is endpoint.Each with write in another goroutine, so that one file keeps two cores busy. It returns once write has ended.
func writeBehind(rows endpoint.Batches, write func(*batch.Batch) error) (err error) {
	q := &queue{waiting: make(chan *batch.Batch, queueLength), answers: make(chan answer, queueLength)}
	go q.serve(write)
	defer close(q.waiting)
	defer func() { err = cmp.Or(q.drain(), err) }()
	return endpoint.Each(rows, q.add)
}

// A queue lends batches to the goroutine that writes them, and gets each back in an answer.
type queue struct {
	waiting chan *batch.Batch
	answers chan answer
	lent    int
}

type answer struct {
	rows *batch.Batch
	err  error
}

// serve writes nothing more after a failure.
func (q *queue) serve(write func(*batch.Batch) error) {
	var err error
	for b := range q.waiting {
		if err == nil {
			err = survive(write, b)
		}
		q.answers <- answer{b, err}
	}
}

func survive(write func(*batch.Batch) error, b *batch.Batch) (err error) {
	defer endpoint.Recover(&err)
	return write(b)
}

// add is done with b when it returns. Its error may be about an earlier batch.
func (q *queue) add(b *batch.Batch) error {
	if b.Memory() > maxQueued {
		if err := q.drain(); err != nil {
			return err
		}
		q.lend(b)
		return q.drain()
	}
	var spare answer
	if q.lent < queueLength && len(q.answers) == 0 {
		spare.rows = batch.Like(b)
	} else if spare = q.takeBack(); spare.err != nil {
		return spare.err
	}
	spare.rows.Reset()
	spare.rows.AppendRows(b, 0, b.Len())
	q.lend(spare.rows)
	return nil
}

func (q *queue) lend(b *batch.Batch) {
	q.lent++
	q.waiting <- b
}

func (q *queue) takeBack() answer {
	q.lent--
	return <-q.answers
}

// drain waits until all is written.
func (q *queue) drain() (err error) {
	for q.lent > 0 {
		err = q.takeBack().err
	}
	return err
}
