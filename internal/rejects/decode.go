package rejects

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/value"
)

// A decoder turns lines into Dynamic cells. Whether those fit the target is for the conversion to say.
type decoder struct {
	columns   []Column
	positions map[string]int
	// cells has a column for each of columns.
	cells *batch.Batch
	seen  []bool
	json  jsontext.Decoder

	// rereaders are by column, and made when they are needed. interpret and asText come from a Target, if there is one.
	rereaders map[string]*convert.Rereader
	interpret func(native, zone string, texts []string) ([]endpoint.Interpretation, error)
	asText    bool
}

func newDecoder(t *Table) *decoder {
	d := &decoder{columns: t.Columns, positions: map[string]int{}, seen: make([]bool, len(t.Columns)), rereaders: map[string]*convert.Rereader{}}
	fields := make([]batch.Field, len(t.Columns))
	for i, c := range t.Columns {
		d.positions[c.Name], fields[i] = i, batch.Field{Name: c.Name, Type: catalog.Type{Kind: catalog.Dynamic}}
	}
	d.cells = batch.New(fields)
	return d
}

// decode appends a line's row to cells, which are of no use after an error.
func (d *decoder) decode(line []byte) error {
	if !utf8.Valid(line) {
		return errors.New("it is not UTF-8: save the file as UTF-8, or as UTF-16 with a byte order mark")
	}
	d.json.Reset(bytes.NewBuffer(line))
	clear(d.seen)
	summed := false
	err := d.object("the line", func(name string) error {
		switch name {
		case "row":
			return d.object(`"row"`, d.member)
		case "key", "column", "constraint", "reason":
			token, err := d.json.ReadToken()
			if err == nil && (token.Kind() == '{' || token.Kind() == '[') {
				return fmt.Errorf("%q must be a string: make it one, or take it out", name)
			}
			return err
		case "sums":
			summed = true
			return d.json.SkipValue()
		case "format":
			return errors.New("it is a second header: load each file on its own")
		}
		return fmt.Errorf(`it has the unknown member %q: values belong inside "row"`, name)
	})
	if _, syntactic := errors.AsType[*jsontext.SyntacticError](err); syntactic {
		return fmt.Errorf("it is not valid JSON (%s): mend that, and keep each row on one line", syntaxProblem(err))
	} else if err != nil {
		return err
	}
	if _, err := d.json.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("something follows the row: give each row a line of its own, with no comma after it")
	}
	if at := slices.Index(d.seen, false); at >= 0 {
		return fmt.Errorf(`"row" lacks the column %q: give it a value, or null`, d.columns[at].Name)
	}
	if d.cells.EndRow(len(line)); summed {
		return checkSums(d.columns, line)
	}
	return nil
}

func syntaxProblem(err error) string {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("%v, at byte %d", e.Err, e.ByteOffset+1)
	}
	return "a member has the wrong type"
}

// object has member read the value of each name.
func (d *decoder) object(what string, member func(name string) error) error {
	token, err := d.json.ReadToken()
	if err == nil && token.Kind() != '{' {
		return fmt.Errorf("%s must be a JSON object, in braces", what)
	}
	for err == nil {
		if token, err = d.json.ReadToken(); err != nil || token.Kind() == '}' {
			break
		}
		err = member(token.String())
	}
	return err
}

func (d *decoder) member(name string) error {
	at, known := d.positions[name]
	if !known {
		return fmt.Errorf("the header has no column %q: spell the name as it does, or take it out", name)
	}
	d.seen[at] = true
	if err := d.value(d.columns[at], d.cells.Columns[at]); err != nil {
		return fmt.Errorf("column %q: %w", name, err)
	}
	return nil
}

func (d *decoder) value(c Column, cells *batch.Column) error {
	switch d.json.PeekKind() {
	case '[':
		return errNested
	case '{':
		return d.tagged(c, cells)
	}
	token, err := d.json.ReadToken()
	if err != nil {
		return err
	}
	token, null := c.cleaned(token)
	if null && c.From != nil {
		return d.convert(c, cells, nil)
	} else if null {
		token = jsontext.Null
	}
	if token, err = c.placed(token); err != nil {
		return err
	}
	return c.appendPlain(cells, token)
}

var errNested = errors.New(`a value is null, true, false, a number, a string or one tag such as {"hex":"00ff"}: write a document or an array as a string`)

func (d *decoder) tagged(c Column, cells *batch.Column) error {
	before := cells.Len()
	err := d.object("a tag", func(tag string) error {
		switch {
		case cells.Len() > before:
			return errNested
		case transform.ReadsDocuments(tag):
			return d.unread(c, cells, tag)
		case tag == tagSource:
			return d.reread(c, cells)
		case tag == tagInstead:
			return d.standIn(cells)
		case tag == tagExact:
			c.Cleanup = catalog.Cleanup{}
			return d.value(c, cells)
		}
		token, err := d.json.ReadToken()
		if err != nil {
			return err
		}
		if token.Kind() != '"' {
			return errNested
		}
		return c.appendTagged(cells, tag, token.String())
	})
	if err == nil && cells.Len() == before {
		return errNested
	}
	return err
}

// unread takes a document through its converter. One that is not mended makes its row a bad one again.
func (d *decoder) unread(c Column, cells *batch.Column, converter string) error {
	var spelled any
	if err := json.UnmarshalDecode(&d.json, &spelled); err != nil {
		return err
	}
	of := &transform.Origin{Kind: catalog.Text}
	document, ok := spelled.(string)
	if tagged, _ := spelled.(map[string]any); len(tagged) == 1 {
		if document, ok = tagged[tagPercent].(string); ok {
			var err error
			if document, err = url.PathUnescape(document); err != nil {
				return errPercent
			}
			of.Kind = catalog.Bytes
		}
	}
	if !ok {
		return fmt.Errorf(`%q takes a string, or bytes as {"percent":"caf%%E9"}`, converter)
	}
	t, _ := transform.Find(converter, "")
	result, err := t.For(of)(nil, []byte(document))
	if err != nil {
		cells.AppendBad(document, err)
		return nil
	}
	return c.appendPlain(cells, jsontext.String(string(result)))
}

var errPercent = errors.New(`"percent" takes two hexadecimal digits after each %: write %25 for the sign itself`)

func (c Column) appendTagged(cells *batch.Column, tag, text string) error {
	switch {
	case tag == tagHex:
		decoded, err := hex.DecodeString(text)
		if err != nil {
			return errors.New(`"hex" takes two of the digits 0-9 and a-f for each byte`)
		}
		cells.AppendStringCell(batch.ClassBytes, decoded)
	case tag == tagPercent:
		decoded, err := url.PathUnescape(text)
		if err != nil {
			return errPercent
		}
		cells.AppendStringCell(batch.ClassText, []byte(decoded))
	case tag == tagDate && c.dated():
		cells.AppendFlaw(text)
	case tag == tagFloat && text == "Infinity":
		cells.AppendFloatCell(math.Inf(1))
	case tag == tagFloat && text == "-Infinity":
		cells.AppendFloatCell(math.Inf(-1))
	default:
		return errNested
	}
	return nil
}

// appendPlain goes by the column's kind, and by the JSON type only where each cell has a type of its own.
func (c Column) appendPlain(cells *batch.Column, token jsontext.Token) error {
	kind, text := token.Kind(), token.String()
	dynamic := c.Kind == catalog.Dynamic && c.Prefers != catalog.Text
	switch {
	case kind == 'n':
		cells.AppendNull()
	case c.Kind == catalog.Bool && (text == "true" || text == "false"), dynamic && (kind == 't' || kind == 'f'):
		cells.AppendIntCell(int64(slices.Index([]string{"false", "true"}, text)))
	case dynamic && (kind == '0' || c.Prefers == catalog.Decimal && number.MatchString(text)):
		if !appendInt(cells, text) && !appendFloat(cells, text) {
			return fmt.Errorf("%.40s is neither a 64-bit integer nor a float: give it fewer digits", text)
		}
	case c.Kind == catalog.Int && (appendInt(cells, text) || appendInt(cells, plainInt(text))), c.Kind == catalog.Float && appendFloat(cells, text):
	case c.binary():
		cells.AppendStringCell(batch.ClassBytes, []byte(text))
	default:
		cells.AppendStringCell(batch.ClassText, []byte(text))
	}
	return nil
}

func appendInt(cells *batch.Column, text string) bool {
	v, err := strconv.ParseInt(text, 10, 64)
	if err == nil {
		cells.AppendIntCell(v)
	}
	return err == nil
}

// plainInt turns 12.0 and 1.2e1 into 12, and what is no integer into "".
func plainInt(text string) string {
	plain, _ := value.Canonical(catalog.Type{Kind: catalog.Int, Width: 64}, text)
	return plain
}

// appendFloat refuses NaN, which no Dynamic cell holds.
func appendFloat(cells *batch.Column, text string) bool {
	v, err := value.ParseFloat([]byte(text), 64)
	if err != nil || math.IsNaN(v) {
		return false
	}
	cells.AppendFloatCell(v)
	return true
}
