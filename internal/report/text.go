package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
)

// Count writes a number of things: "1 table", "1,200 tables".
func Count(n int64, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(n) + " " + thing
}

// Size writes a number of bytes.
func Size(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }

// Duration writes a time to the millisecond.
func Duration(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.3fs", d.Seconds())
	}
	return d.Round(time.Millisecond).String()
}

// Printable escapes what a terminal would obey and not show, but for line ends and tabs,
// so that a name or a value from a database cannot steer it.
func Printable(text string) string { return escape(text, "\n\t") }

func steers(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func escape(text, keep string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if malformed := r == utf8.RuneError && size == 1; malformed || steers(r) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// OneLine is Printable for text that must stay on its line.
func OneLine(text string) string { return escape(text, "") }

// A page collects text, and remembers the first error in writing it.
type page struct {
	w   io.Writer
	err error
}

func (p *page) line(format string, args ...any) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, strings.TrimRight(Printable(fmt.Sprintf(format, args...)), " ")+"\n")
	}
}

// maxAligned keeps one long cell, such as an enum's labels, from pushing all other rows apart.
const maxAligned = 64

// grid writes rows in columns. align has an l or an r for each; a nil row is a rule.
func (p *page) grid(indent, align string, rows [][]string) {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i := range row {
			row[i] = OneLine(row[i])
			if width := runewidth.StringWidth(row[i]); width <= maxAligned {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		cells := make([]string, len(widths))
		for i, width := range widths {
			switch {
			case row == nil:
				cells[i] = strings.Repeat("-", width)
			case align[i] == 'r':
				cells[i] = runewidth.FillLeft(row[i], width)
			default:
				cells[i] = runewidth.FillRight(row[i], width)
			}
		}
		p.line("%s%s", indent, strings.Join(cells, "  "))
	}
}

// pageWidth is where paragraphs are wrapped.
const pageWidth = 100

// paragraph writes words, wrapped, with one indent on the first line and another on the rest.
func (p *page) paragraph(first, rest, text string) {
	line, empty := first, true
	for word := range strings.FieldsSeq(OneLine(text)) {
		if !empty && runewidth.StringWidth(line+word) > pageWidth {
			p.line("%s", line)
			line = rest
		}
		line, empty = line+word+" ", false
	}
	p.line("%s", line)
}
