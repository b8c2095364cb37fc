package render

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/value"
)

// The first rows size the columns. A wider cell is written whole, and pushes the rest of its own row aside.
const (
	sampleRows  = 1000
	sampleBytes = 1 << 20
	maxAligned  = 64
)

// A grid is a table of plain text or of Markdown.
type grid struct {
	columns  []Column
	markdown bool
	widths   []int
	// right marks the columns of numbers.
	right []bool
	// sample holds the names and the first rows, and is nil once they are written.
	sample [][]string
	size   int
	// only is the row, as long as there is just one.
	only []any
}

func newTable(columns []Column) layout    { return newGrid(columns, false) }
func newMarkdown(columns []Column) layout { return newGrid(columns, true) }

func newGrid(columns []Column, markdown bool) *grid {
	g := &grid{columns: columns, markdown: markdown, widths: make([]int, len(columns)), right: make([]bool, len(columns))}
	names := make([]string, len(columns))
	for i, c := range columns {
		if names[i], g.widths[i] = g.cell(c.Name), 1; markdown {
			g.widths[i] = len("--:")
		}
	}
	g.sample = [][]string{names}
	return g
}

func (g *grid) cell(v any) string {
	switch {
	case v == nil && g.markdown:
		return "*NULL*"
	case v == nil:
		return "NULL"
	}
	text := string(value.AppendAny(nil, v))
	if g.markdown {
		text = escapeMarkdown(text)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return report.OneLine(text)
	}
	return text
}

func (g *grid) row(dst []byte, values []any) []byte {
	cells := make([]string, len(values))
	for i, v := range values {
		cells[i] = g.cell(v)
		if g.sample != nil {
			g.size += len(cells[i])
			g.right[i] = g.right[i] || isNumber(v, g.columns[i].Kind)
		}
	}
	if g.sample == nil {
		return g.line(dst, cells)
	}
	if g.only = nil; len(g.sample) == 1 && !g.markdown {
		g.only = slices.Clone(values)
	}
	if g.sample = append(g.sample, cells); len(g.sample) > sampleRows || g.size > sampleBytes {
		return g.settle(dst)
	}
	return dst
}

// unfold gives a lone row, such as a plan or a table's definition, a line for each of its own.
func (g *grid) unfold() {
	for i, v := range g.only {
		if text, ok := v.(string); ok && strings.Contains(text, "\n") && utf8.ValidString(text) {
			for n, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
				if 1+n == len(g.sample) {
					g.sample = append(g.sample, make([]string, len(g.only)))
				}
				g.sample[1+n][i] = g.cell(line)
			}
		}
	}
	g.only = nil
}

func (g *grid) settle(dst []byte) []byte {
	g.unfold()
	for _, cells := range g.sample {
		for i, cell := range cells {
			if width := runewidth.StringWidth(cell); width <= maxAligned {
				g.widths[i] = max(g.widths[i], width)
			}
		}
	}
	for n, cells := range g.sample {
		if dst = g.line(dst, cells); n == 0 {
			dst = g.line(dst, g.rule())
		}
	}
	g.sample = nil
	return dst
}

func (g *grid) end(dst []byte, _ bool) []byte { return dst }

func (g *grid) rule() []string {
	cells := make([]string, len(g.widths))
	for i, width := range g.widths {
		if cells[i] = strings.Repeat("-", width); g.markdown && g.right[i] {
			cells[i] = cells[i][1:] + ":"
		}
	}
	return cells
}

func (g *grid) line(dst []byte, cells []string) []byte {
	start, between, end := "", "  ", "\n"
	if g.markdown {
		start, between, end = "| ", " | ", " |\n"
	}
	for i, cell := range cells {
		padding := bytes.Repeat([]byte(" "), max(0, g.widths[i]-runewidth.StringWidth(cell)))
		switch dst, start = append(dst, start...), between; {
		case g.right[i]:
			dst = append(append(dst, padding...), cell...)
		case i == len(cells)-1 && !g.markdown:
			dst = append(dst, cell...)
		default:
			dst = append(append(dst, cell...), padding...)
		}
	}
	return append(dst, end...)
}

// escapeMarkdown keeps text from being read as markup, HTML or the end of its cell.
func escapeMarkdown(text string) string {
	inWord := func(at int) bool {
		return 0 <= at && at < len(text) && (text[at]-'0' <= 9 || (text[at]|0x20)-'a' < 26)
	}
	var out strings.Builder
	for i := range len(text) {
		switch b := text[i]; {
		case b == '\n':
			out.WriteString("<br>")
		case b == '\r' && strings.HasPrefix(text[i+1:], "\n"):
		case strings.IndexByte("\\|*`<[&~", b) >= 0, b == '_' && (!inWord(i-1) || !inWord(i+1)):
			out.Write([]byte{'\\', b})
		default:
			out.WriteByte(b)
		}
	}
	return out.String()
}
