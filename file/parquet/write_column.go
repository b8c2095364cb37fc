package parquet

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// The definition levels of a list.
const nullList, emptyList, nullElement, element = 0, 1, 2, 3

// A columnWriter fills one page of a column while another goroutine packs the page before it.
type columnWriter struct {
	form
	name string
	// list is nil unless the column is a LIST.
	list *value.ArrayParser
	// spelled is the most text of a cell that is none in a batch.
	spelled int

	// page is the open one. sealed and chunk are the other goroutine's from seal until wait, when packing is the page's size.
	page
	sealed  page
	chunk   chunk
	packing int
	done    chan error
	// held is the chunk's as of the last wait. Where a file's row groups end must not depend on timing.
	held sizes
}

func newColumnWriter(f batch.Field, codec compress.Compression, dictionaryLimit int) *columnWriter {
	w, t := &columnWriter{name: f.Name, done: make(chan error, 1)}, f.Type
	if isList(t) {
		t = *t.Elem
		w.list = value.NewArrayParser(t)
	}
	if w.form = formOf(t); t.Nanos() {
		w.spelled = len("294246-12-31 23:59:59.999999999+00:00 BC")
	}
	w.chunk = chunk{
		form: w.form, codec: codec, listed: w.list != nil, required: f.NotNull && w.list == nil, dictionaryLimit: dictionaryLimit,
		ranged: (w.physical == pq.Types.Int32 || w.physical == pq.Types.Int64) && (t.Kind != catalog.Int || !t.Unsigned),
	}
	w.chunk.reset()
	return w
}

// bound is the most bytes that cells add to the open page, given the size of their text.
func (w *columnWriter) bound(cells, text int) int {
	switch {
	case w.list != nil: // an element takes two characters at least
		return cells*2 + text + text/2*(w.width+2)
	case w.physical == pq.Types.ByteArray:
		return cells*(w.width+1+w.spelled) + text
	}
	return cells * (w.width + 1)
}

func (w *columnWriter) add(c *batch.Column, from, to int) (err error) {
	for _, flaw := range c.Flaws {
		if flaw.Row >= from && flaw.Row < to && (!c.Type.Nanos() || value.Places(flaw.Text) <= catalog.MicroScale) {
			return fmt.Errorf("%.60q is no value that Parquet holds", flaw.Text)
		}
	}
	if w.list != nil {
		return w.addLists(c, from, to)
	}
	start := len(w.defs)
	w.defs = slices.Grow(w.defs, to-from)[:start+to-from]
	defs := w.defs[start:]
	for i := range defs {
		defs[i] = 1
	}
	if c.Nulls() > 0 {
		for i := range defs {
			if c.Blank(from + i) {
				if w.chunk.required {
					return errors.New("it is NOT NULL, but has a NULL")
				}
				defs[i] = 0
			}
		}
	}
	w.values, err = w.encode(w.values, c, from, to)
	return err
}

func (w *columnWriter) addLists(c *batch.Column, from, to int) (err error) {
	elements := w.list.Elements
	for i := from; i < to; i++ {
		if c.IsNull(i) {
			w.defs, w.reps = append(w.defs, nullList), append(w.reps, 0)
			continue
		}
		if err := w.list.Split(c.Bytes(i)); err != nil {
			return fmt.Errorf("%.60q: %w", c.Bytes(i), err)
		}
		if elements.Len() == 0 {
			w.defs, w.reps = append(w.defs, emptyList), append(w.reps, 0)
		}
		for j := range elements.Len() {
			def := byte(element)
			if elements.IsNull(j) {
				def = nullElement
			}
			w.defs, w.reps = append(w.defs, def), append(w.reps, byte(min(j, 1)))
		}
		if w.values, err = w.encode(w.values, elements, 0, elements.Len()); err != nil {
			return err
		}
	}
	return nil
}

// packers limits the pages that all files pack at once.
var packers = make(chan struct{}, 2*runtime.GOMAXPROCS(0))

// seal starts to pack the open page.
func (w *columnWriter) seal() error {
	if len(w.defs) == 0 {
		return nil
	}
	if err := w.wait(); err != nil {
		return err
	}
	w.packing = w.size()
	w.page, w.sealed = page{w.sealed.values[:0], w.sealed.defs[:0], w.sealed.reps[:0]}, w.page
	big := w.sealed.big()
	packers <- struct{}{}
	go func() {
		var err error
		defer func() { <-packers; w.done <- err }()
		defer endpoint.Recover(&err)
		err = w.chunk.add(&w.sealed)
	}()
	if big {
		return w.wait()
	}
	return nil
}

// wait returns once no page is being packed.
func (w *columnWriter) wait() error {
	if w.packing == 0 {
		return nil
	}
	err := <-w.done
	if w.packing, w.held = 0, w.chunk.held(); w.sealed.big() {
		w.sealed = page{}
	}
	return err
}
