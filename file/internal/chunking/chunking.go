// Package chunking names the places at which a table in text files is cut into chunks.
package chunking

import (
	"fmt"
	"math"

	"github.com/decantdb/decant/endpoint"
)

// A Bound is a place between two rows, in one of a table's parts. Those count from 0.
type Bound struct {
	Part         int
	Offset, Line int64
}

// A Position is the start of a row in one part. Its Offset counts bytes of UTF-8, from where the part's text starts.
type Position struct{ Offset, Line int64 }

// In returns the position as a bound, given its part.
func (p Position) In(part int) Bound { return Bound{Part: part, Offset: p.Offset, Line: p.Line} }

// Position returns the place within the part.
func (b Bound) Position() Position { return Position{Offset: b.Offset, Line: b.Line} }

const boundFormat = "file %d, byte %d, line %d"

func (b Bound) String() string { return fmt.Sprintf(boundFormat, b.Part+1, b.Offset, b.Line) }

// End lies after all rows of so many parts.
func End(parts int) Bound { return Bound{Part: parts - 1, Offset: math.MaxInt64} }

// At returns the chunks that the bounds divide a table into, or nil if there are no bounds.
func At(bounds []Bound) []endpoint.Chunk {
	if len(bounds) == 0 {
		return nil
	}
	chunks := []endpoint.Chunk{{By: "position"}}
	for i, b := range bounds {
		chunks[i].To = b.String()
		chunks = append(chunks, endpoint.Chunk{By: "position", From: chunks[i].To})
	}
	return chunks
}

// Spread picks, of evenly spread bounds, those that make up to so many chunks of about one size.
func Spread(bounds []Bound, chunks int) (picked []Bound) {
	pieces := len(bounds) + 1
	chunks = min(chunks, pieces)
	for i := 1; i < chunks; i++ {
		picked = append(picked, bounds[i*pieces/chunks-1])
	}
	return picked
}

// Parse returns the bounds of a chunk of a table in so many parts. An open chunk reaches from first, or to the End.
func Parse(chunk endpoint.Chunk, first Bound, parts int) (from, to Bound, err error) {
	if from, err = parse(chunk.From, first, parts); err == nil {
		to, err = parse(chunk.To, End(parts), parts)
	}
	return from, to, err
}

func parse(text string, open Bound, parts int) (b Bound, _ error) {
	if text == "" {
		return open, nil
	}
	_, err := fmt.Sscanf(text, boundFormat, &b.Part, &b.Offset, &b.Line)
	if b.Part--; err != nil || b.Part < 0 || b.Part >= parts || b.Offset < 0 {
		return b, fmt.Errorf("%q is no place in the table's files", text)
	}
	return b, nil
}
