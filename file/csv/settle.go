package csv

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/file/internal/text"
)

const (
	// A file is scanned in stretches of at least minStretch bytes, and in no more than about maxStretches.
	minStretch   = 2 << 20
	maxStretches = 256
	// maxGuessedRow bounds what a scan takes that has wrongly guessed where a row starts.
	maxGuessedRow = 1 << 20
)

// A survey is what a scan has learnt about a part's rows.
type survey struct {
	// starts are places where a chunk may start.
	starts []chunking.Position
	// hollow counts the rows of only delimiters. trailing counts the empty lines that end a file of one column, from offset end on.
	hollow, trailing, end int64
	// last is where the last row with anything in it starts.
	last chunking.Position
}

// A stretch is the rows of a part that start at from <= offset < to.
type stretch struct {
	part     int
	from, to int64

	// The scan found these. If it has guessed its start, their lines count from 0.
	survey
	start, next chunking.Position
	columns     []*notation.Column
	words       []nullWord
	err         error
	done        chan struct{}
}

// A settlement is one scan of a table.
type settlement struct {
	*table
	wanted []batch.Field
	// words has one for each field, and is filled in by scanAll.
	words []nullWord
}

func (t *table) Settle(ctx context.Context, wanted []batch.Field, readers int) ([]*catalog.Profile, error) {
	return t.settle(ctx, wanted, readers, minStretch)
}

func (t *table) settle(ctx context.Context, wanted []batch.Field, readers int, stretchSize int64) ([]*catalog.Profile, error) {
	for _, f := range wanted {
		if _, found := t.columns[f.Name]; !found {
			return nil, fmt.Errorf("column %q %w", f.Name, endpoint.ErrMissing)
		}
	}
	words := make([]nullWord, len(wanted))
	columns, surveys, err := settlement{t, wanted, words}.scanAll(ctx, max(1, readers), stretchSize)
	if err != nil {
		return nil, err
	}
	readings, err := notation.Settle(columns)
	if err == nil {
		err = refuseNullWords(wanted, words, readings)
	}
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.surveys = surveys
	profiles := make([]*catalog.Profile, len(wanted))
	for i, r := range readings {
		profile := *r.Profile
		if r.Stray {
			profile.Note = "" // it is a caveat, which a copy shows too
		}
		t.readings[wanted[i].Name], profiles[i] = r, &profile
	}
	for i, p := range t.parts {
		if err := t.refuseTotals(ctx, i, wanted); err != nil {
			return nil, p.fail(err)
		}
	}
	return profiles, nil
}

// scanAll scans stretches at once, each from the first line end in it, which may lie within quotes.
// They are merged in order, and one that has not started where the one before it ended is scanned again from there.
func (s settlement) scanAll(ctx context.Context, readers int, stretchSize int64) ([]*notation.Column, []survey, error) {
	var scans sync.WaitGroup
	defer scans.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	columns, surveys := s.newColumns(), make([]survey, len(s.parts))
	queue, started := s.stretches(stretchSize), 0
	var next chunking.Position
	for i, found := range queue {
		for ; started < min(i+readers, len(queue)); started++ {
			ahead := queue[started]
			scans.Go(func() {
				defer close(ahead.done)
				ahead.err = s.scanAhead(ctx, ahead)
			})
		}
		<-found.done
		queue[i] = nil
		p, lines := s.parts[found.part], int64(0)
		switch {
		case found.from == p.data.Offset:
		case next.Offset >= found.to:
			continue // a long row covers it
		case found.err == nil && found.start.Offset == next.Offset:
			lines = next.Line
		default:
			found.err = s.scanFrom(ctx, found, next)
		}
		if found.err != nil {
			return nil, nil, p.fail(found.err)
		}
		for c, column := range columns {
			column.Merge(found.columns[c], notation.Place{File: s.fileOf(p), Line: lines})
			s.words[c].note([]byte(found.words[c].text), notation.Place{File: s.fileOf(p), Line: lines + found.words[c].at.Line})
		}
		found.last.Line += lines
		surveys[found.part].add(found.survey, chunking.Position{Offset: found.start.Offset, Line: lines + found.start.Line})
		next = chunking.Position{Offset: found.next.Offset, Line: lines + found.next.Line}
	}
	return columns, surveys, nil
}

func (s *survey) add(later survey, start chunking.Position) {
	s.starts, s.hollow = append(s.starts, start), s.hollow+later.hollow
	if later.end > start.Offset || len(s.starts) == 1 {
		s.trailing, s.end, s.last = 0, later.end, later.last
	}
	s.trailing += later.trailing
}

func (s settlement) stretches(size int64) (all []*stretch) {
	for i, p := range s.parts {
		step := max(size, p.file.Size()/maxStretches)
		for from := p.data.Offset; from < math.MaxInt64; from = all[len(all)-1].to {
			to := from + step
			if !p.seekable() || to+int64(p.encoding.MarkSize()) >= min(p.file.Size(), p.end) {
				to = math.MaxInt64
			}
			all = append(all, &stretch{part: i, from: from, to: to, done: make(chan struct{})})
		}
	}
	return all
}

func (s settlement) newColumns() []*notation.Column {
	columns := make([]*notation.Column, len(s.wanted))
	for i, f := range s.wanted {
		columns[i] = notation.NewColumn(f, notation.Options{Style: s.style.At(s.columns[f.Name]), Literal: s.literal, Canonical: s.literal})
	}
	return columns
}

// scanAhead scans a stretch without knowing where the one before it ends.
func (s settlement) scanAhead(ctx context.Context, into *stretch) error {
	p := s.parts[into.part]
	if into.from == p.data.Offset {
		return s.scanFrom(ctx, into, p.data)
	}
	raw, err := p.file.Open(ctx, int64(p.encoding.MarkSize())+into.from-1)
	if err != nil {
		return err
	}
	defer raw.Close()
	source := bufio.NewReader(watched{ctx, raw})
	skipped, err := skipLine(source)
	if err != nil {
		return err
	}
	return s.scanRows(newScanner(text.Resume(source, 0), p.syntax, chunking.Position{Offset: into.from - 1 + skipped}, maxGuessedRow), into)
}

// skipLine reads past the next line end.
func skipLine(r *bufio.Reader) (size int64, err error) {
	for size < maxGuessedRow {
		b, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		if size++; b == '\r' {
			if next, _ := r.Peek(1); string(next) != "\n" {
				return size, nil
			}
		} else if b == '\n' {
			return size, nil
		}
	}
	return 0, errMore
}

func (s settlement) scanFrom(ctx context.Context, into *stretch, from chunking.Position) error {
	rows, file, err := s.parts[into.part].scan(ctx, from, maxRow)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.scanRows(rows, into)
}

func (s settlement) scanRows(rows *scanner, into *stretch) error {
	p, columns, places := s.parts[into.part], s.newColumns(), s.placesOf(into.part, s.wanted)
	into.start, into.columns, into.survey = rows.Position, columns, survey{end: rows.Offset}
	into.words = make([]nullWord, len(columns))
	trims := len(p.header) == 1 && s.given.Null == nil && !p.nullRows && !s.literal
	for rows.Offset < min(into.to, p.end) {
		if err := rows.next(); err != nil {
			if errors.Is(err, io.EOF) {
				break
			}
			return err
		}
		if s.skips(p, rows.cells) {
			if len(rows.cells) > 1 {
				into.hollow++
			}
			continue
		}
		if err := p.check(rows); err != nil {
			return err
		}
		if s.given.HeaderRows == nil && p.repeatsHeader(rows.cells) {
			return fmt.Errorf("line %d repeats the header: load joined files by a glob of their parts, or give --header-rows 1 to load it as a row", rows.start.Line)
		}
		if trims && rows.cells[0].blank() {
			into.trailing++
		} else {
			into.trailing, into.end, into.last = 0, rows.Offset, rows.start
		}
		for i, column := range columns {
			if c := &rows.cells[places[i]]; s.isNull(c) {
				column.AddNull()
			} else {
				column.Add(c.text, rows.start.Line)
				if mayBeNullWord(c) && s.given.Null == nil && !s.literal {
					into.words[i].note(c.text, notation.Place{Line: rows.start.Line})
				}
			}
		}
	}
	into.next = rows.Position
	return nil
}

// placesOf returns the cell of each field in the rows of a part.
func (t *table) placesOf(part int, fields []batch.Field) []int {
	places := make([]int, len(fields))
	for i, f := range fields {
		places[i] = t.places[part][t.columns[f.Name]]
	}
	return places
}
