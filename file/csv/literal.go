package csv

import (
	"context"
	"errors"
	"io"
	"math"

	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

// examineLiterally takes a file as go-etl does, and guesses nothing: it has no title, header or totals, and every
// line but an empty one is a row, of as many cells as the first. skip counts rows, not lines.
func (o *options) examineLiterally(ctx context.Context, file store.Object, skip int) (*part, error) {
	p := &part{file: file, syntax: o.syntax, end: math.MaxInt64}
	raw, err := file.Open(ctx, 0)
	if err != nil {
		return nil, p.fail(err)
	}
	defer raw.Close()
	decoded := text.NewReader(watched{ctx, raw}, o.encoding)
	rows := newScanner(decoded, o.syntax, chunking.Position{Line: 1}, maxRow)
	p.encoding, p.data = decoded.Encoding(), rows.Position
	for skip >= 0 {
		if err := rows.next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, p.fail(err)
		} else if emptyLine(rows.cells) {
			continue
		}
		p.cells, p.rowSize = len(rows.cells), rows.Offset-rows.start.Offset
		if skip--; skip >= 0 {
			p.data = rows.Position
		}
	}
	if p.cells > 0 {
		p.header = make([]string, p.cells)
	}
	return p, nil
}

func emptyLine(cells []cell) bool {
	return len(cells) == 1 && len(cells[0].text) == 0 && !cells[0].quoted
}
