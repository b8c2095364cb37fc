package convert

import (
	"bytes"
	"errors"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/internal/zone"
	"github.com/decantdb/decant/value"
)

// Text that is written for the target's own input functions may have any of their spellings. decant reads what is
// canonical and fits, and asks the target what the rest stands for. So every value is known, checked and compared as any other.

// An Interpreter is endpoint.Interpreter within one run.
type Interpreter func(native string, texts []string) ([]endpoint.Interpretation, error)

// Interpreted is the conversion of the values that the target has had to read.
const Interpreted = "read by the target"

const (
	// mostAnswered is about the most bytes of answers that are kept from batch to batch.
	mostAnswered = 1 << 20
	// longestAsked keeps a value that cannot be a number or a time from the server.
	longestAsked = 1 << 18
)

var errUnasked = errors.New("is not in standard form")

// An interpreter stands in for a column's parser.
type interpreter struct {
	*column
	ask      Interpreter
	zone     *zone.Zone
	plain    value.Parser
	answers  map[string]endpoint.Interpretation
	answered int
	// askedSingly means that the last question was about a batch of one row.
	askedSingly bool
	// While collecting, texts are only noted in questions.
	collecting bool
	questions  []string
}

func (c *column) interpretWith(ask Interpreter, in string) {
	c.interpreter = &interpreter{column: c, ask: ask, plain: c.parse, answers: map[string]endpoint.Interpretation{}}
	if in != "" {
		c.interpreter.zone, _ = zone.Load(in) // without it, the target is asked
	}
	if c.parse = c.interpreter.read; c.cell == nil {
		c.cell = c.viaText
	}
}

// Unchecked reports whether only the target knows the values of a type, which so reach it as they are spelled.
func Unchecked(t catalog.Type) bool {
	return t.Kind == catalog.Other || t.Kind == catalog.Array || t.Kind == catalog.Interval || t.Kind == catalog.Geometry
}

// SpelledFreely reports whether the column's text reaches a stored type unchecked, in any spelling that the target
// reads. That leaves out types which round or cut: asking the target would hide what they have lost.
func (s *Spec) SpelledFreely(stored catalog.Type) bool {
	switch {
	case s.Verbatim || stored.Rounds || s.Write.Kind != stored.Kind:
		return false
	case stored.Kind == catalog.Array:
		return (s.Read.Kind != catalog.Array || stored.Elem.Kind == catalog.Other) && s.Read.Kind != catalog.Set && !strings.Contains(stored.Native, "(")
	}
	return stored.Kind == catalog.Other || stored.Kind == catalog.Interval && s.Read.Kind != catalog.Interval && s.Read.Kind != catalog.Duration
}

func (p *interpreter) read(out *batch.Column, text []byte) error {
	answer, known := p.answers[string(text)]
	switch {
	case known && answer.Refusal != "":
		return errors.New("is refused by the target: " + answer.Refusal)
	case known:
		p.counts[Interpreted] += p.weight
		return p.store(out, answer.Text)
	case p.collecting:
		if (len(text) <= longestAsked || Unchecked(p.Write)) && utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
			p.questions = append(p.questions, string(text))
			p.answers[p.questions[len(p.questions)-1]] = endpoint.Interpretation{Refusal: "it was not asked"}
		}
		return errUnasked
	case Unchecked(p.Write), p.Write.Dated() && bytes.HasPrefix(text, []byte("0000")): // which is 1 BC to decant
		return errUnasked
	case p.Write.Kind == catalog.Instant:
		if m, err := value.ParseMoment(text); err == nil && !m.HasOffset {
			return p.readWallClock(out, m)
		}
	}
	return p.plain(out, text)
}

// Versions of the zone database disagree about the times before 1970, and the target's own has the last word.
const firstAgreedDay, lastAgreedDay = 1, 2_000_000

func (p *interpreter) readWallClock(out *batch.Column, m value.Moment) error {
	if p.zone == nil || m.Days < firstAgreedDay || m.Days > lastAgreedDay {
		return errUnasked
	}
	wall := int64(m.Days)*value.Day + m.Clock
	out.AppendInt64(wall - p.zone.OffsetOf(wall))
	return nil
}

func (p *interpreter) store(out *batch.Column, text string) error {
	if p.Write.Kind != catalog.Geometry {
		return p.plain(out, []byte(text))
	}
	shape, err := transform.FromHex(nil, []byte(text))
	if err == nil {
		out.AppendBytes(shape)
	}
	return err
}

// convert is the column's, once more if the target has had to be asked.
func (p *interpreter) convert(in *batch.Column) error {
	// A batch that has failed may come again row by row, and then needs all its answers.
	if p.answered > mostAnswered && (in.Len() > 1 || p.askedSingly) {
		clear(p.answers)
		p.answered = 0
	}
	counts, relaxed := maps.Clone(p.counts), p.relaxed
	if p.column.convert(in, 1); len(p.faults.rows) == 0 {
		return nil
	}
	all, out := maps.Clone(p.counts), p.out
	p.collecting, p.questions, p.out = true, p.questions[:0], batch.NewColumn(out.Field)
	for _, row := range p.faults.rows {
		if !in.IsNull(row) {
			_ = p.cell(in, row) // it has failed before
		}
	}
	if p.collecting, p.counts, p.out = false, all, out; len(p.questions) == 0 {
		return nil
	}
	answers, err := p.ask(p.InterpretAs, p.questions)
	if err != nil {
		return err
	}
	for i, text := range p.questions {
		const overhead = 64
		p.answers[text], p.answered = answers[i], p.answered+len(text)+len(answers[i].Text)+len(answers[i].Refusal)+overhead
	}
	p.counts, p.relaxed, p.askedSingly = counts, relaxed, in.Len() == 1
	p.column.convert(in, 1)
	return nil
}

// inputSteps do what an input function does to text that no question is needed for.
func inputSteps(to catalog.Type) []step {
	switch {
	case to.Kind == catalog.Bytes:
		return []step{{apply: unescapeBytes}}
	case to.Kind == catalog.Text && to.Fixed:
		return []step{{apply: transform.RightTrim}}
	case to.Kind == catalog.Text && to.Length > 0:
		return []step{{name: Padding, apply: func(dst, text []byte) ([]byte, error) {
			if int64(len(text)) > to.Length {
				excess := max(int64(utf8.RuneCount(text))-to.Length, 0)
				text = text[:max(len(bytes.TrimRight(text, " ")), len(text)-int(excess))]
			}
			return append(dst, text...), nil
		}}}
	}
	return nil
}

// unescapeBytes reads \x and hexadecimal digits, or else text in which \\ and \ooo stand for one byte.
func unescapeBytes(dst, text []byte) ([]byte, error) {
	if bytes.HasPrefix(text, []byte(`\x`)) {
		return transform.FromHex(dst, bytes.Join(bytes.Fields(text), nil))
	}
	for {
		plain, rest, found := bytes.Cut(text, []byte{'\\'})
		switch dst = append(dst, plain...); {
		case !found:
			return dst, nil
		case len(rest) > 0 && rest[0] == '\\':
			dst, text = append(dst, '\\'), rest[1:]
		case len(rest) > 2 && rest[0]-'0' < 4 && rest[1]-'0' < 8 && rest[2]-'0' < 8:
			dst, text = append(dst, rest[0]<<6|rest[1]&7<<3|rest[2]&7), rest[3:]
		default:
			return nil, errors.New(`has a \ that starts neither \\ nor three octal digits`)
		}
	}
}
