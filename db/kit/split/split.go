// Package split makes the chunks of a table from the places where it is to be cut.
package split

import (
	"math/big"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// At returns the chunks between rising cuts. The first and the last are open, so no row is missed.
func At(by string, cuts []string) []endpoint.Chunk {
	cuts = slices.Compact(cuts)
	if len(cuts) == 0 {
		return nil
	}
	chunks := make([]endpoint.Chunk, len(cuts)+1)
	for i := range chunks {
		chunks[i].By = by
	}
	for i, cut := range cuts {
		chunks[i].To, chunks[i+1].From = cut, cut
	}
	return chunks
}

// Of marks chunks as cut by a column, if that holds whole numbers.
func Of(column *catalog.Column, chunks []endpoint.Chunk) []endpoint.Chunk {
	for i := 0; i < len(chunks) && column != nil && column.Type.Kind == catalog.Int; i++ {
		chunks[i].Column = column.Name
	}
	return chunks
}

// sparseness is how much wider than its number of rows a range may be before even cuts are likely to be lopsided.
const sparseness = 8

// Evenly returns the cuts that divide the whole numbers from low to high. ok is
// false if those are no whole numbers, or so sparse that the rows should be counted instead.
func Evenly(low, high string, chunks int, rows int64) (cuts []string, ok bool) {
	from, okFrom := new(big.Int).SetString(low, 10)
	to, okTo := new(big.Int).SetString(high, 10)
	if !okFrom || !okTo {
		return nil, false
	}
	span := new(big.Int).Sub(to, from)
	if span.Cmp(new(big.Int).Mul(big.NewInt(rows), big.NewInt(sparseness))) > 0 {
		return nil, false
	}
	for i := 1; i < chunks; i++ {
		cut := new(big.Int).Mul(span, big.NewInt(int64(i)))
		if cut.Div(cut, big.NewInt(int64(chunks))).Sign() > 0 {
			cuts = append(cuts, cut.Add(cut, from).String())
		}
	}
	return cuts, true
}

// Walk finds cuts by stepping through a key. next returns the value that lies so
// many rows past after, which is empty at first, or "" if the rows run out.
func Walk(chunks int, rows int64, next func(after string, skip int64) (string, error)) (cuts []string, err error) {
	// The number of rows is an estimate, so the walk may need more steps than chunks.
	for cut := ""; len(cuts) < 2*chunks; cuts = append(cuts, cut) {
		if cut, err = next(cut, max(1, rows/int64(chunks))); err != nil || cut == "" {
			break
		}
	}
	return cuts, err
}
