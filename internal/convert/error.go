package convert

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/shell"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/value"
)

// Reasons. Each follows the value in a sentence.
var (
	errBeyondRange  = errors.New("is beyond the range of dates that decant converts")
	errPartlyZero   = errors.New("is a date with a zero part")
	errNoSuchDate   = errors.New("is not a date of the calendar")
	errNull         = errors.New("is not allowed in the target column")
	errBecomesNull  = errors.New("would become NULL, which the target column does not allow")
	errEmpty        = errors.New("is empty, and the target stores that as NULL, which this column does not allow")
	errFinerSeconds = errors.New("has finer seconds")
	errNotUnsigned  = errors.New("is not a whole number of 0 or more")
	errNotBits      = errors.New("is not a string of 0s and 1s")
	errNotTimeOfDay = errors.New("is not a time of day")
	errNUL          = errors.New("holds the character U+0000, which the target's text cannot")
	errEscapedNUL   = errors.New(`holds \u0000, which the target's JSON type cannot`)
	errMalformed    = errors.New("is not valid text in its character set")
	errCoerced      = errors.New("is text that the target column would turn into a number")
	errNotJSON      = errors.New("is not valid JSON")
	errFragileJSON  = errors.New("has a number that the target's JSON type would round, or a key twice")
)

// A ValueError is a value that the target cannot hold, with enough to find it at the source.
type ValueError struct {
	Table, Column string
	// Key and Value are for people: quoted, and cut if they are long.
	Key, Value string
	// Reason says what is wrong with the value, and Advice what would help.
	Reason error
	Advice string
}

// Error reads: table "orders", row id=4182, column "total": 1234.567 does not fit numeric(6,2); ...
func (e *ValueError) Error() string {
	return fmt.Sprintf("table %q, row %s, column %q: %s %v; %s", e.Table, e.Key, e.Column, e.Value, e.Reason, e.Advice)
}

func (e *ValueError) Unwrap() error { return e.Reason }

func (t *Table) valueError(in *batch.Batch, row, column int, reason error) *ValueError {
	spec, shown := t.Columns[column], Show(in.Columns[column], row)
	return &ValueError{
		Table: t.Name.String(), Column: spec.Source, Key: t.KeyOf(in, row),
		Value: shown, Reason: reason, Advice: t.advise(spec, reason, shown == `""`),
	}
}

// KeyOf tells people which row of a source's or a target's batch is meant.
func (t *Table) KeyOf(b *batch.Batch, row int) string {
	key := make([]string, len(t.Key))
	for i, k := range t.Key {
		key[i] = b.Columns[k].Name + "=" + Show(b.Columns[k], row)
	}
	return strings.Join(key, ", ")
}

const maxShown = 80

// Show words a cell for people: quoted, and cut if it is long.
func Show(c *batch.Column, row int) string {
	text, flawed := c.Flaw(row)
	switch {
	case flawed && errors.As(c.Bad(row), new(*transform.UnreadError)):
		text, cut := shorten(text)
		return strconv.Quote(text) + cut
	case flawed && c.Type.Kind == catalog.Text:
		text, cut := shorten(text)
		return text + cut
	case flawed:
		return text
	case c.IsNull(row):
		return "NULL"
	}
	text, cut := shorten(string(value.FormatterOf(c.Type)(nil, c, row)))
	number := c.Type.Kind == catalog.Dynamic && (c.Cell(row).Class() == batch.ClassInt || c.Cell(row).Class() == batch.ClassFloat)
	if !number && !c.Type.Numeric() && batch.LayoutOf(c.Type) == batch.LayoutBytes {
		text = strconv.Quote(text)
	}
	return text + cut
}

// shorten returns the start of a long text, and the words that stand for the rest.
func shorten(text string) (start, cut string) {
	if len(text) <= maxShown {
		return text, ""
	}
	end := maxShown
	for end > maxShown-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], fmt.Sprintf("… (%d bytes)", len(text))
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// CastFlag writes a cast rule for a column, ready for a shell.
func CastFlag(table catalog.Name, column, action string) string {
	quote := func(name string) string {
		if plainName.MatchString(name) {
			return name
		}
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return RuleFlag(fmt.Sprintf("column %s.%s %s", quote(table.Name), quote(column), action))
}

// RuleFlag writes any cast rule so.
func RuleFlag(rule string) string { return "--cast " + shell.Quote(rule) }

// AddCast tells how to give a column an action. It takes only its first rule, so one that it has, if any, must give way.
func AddCast(table catalog.Name, column, has, action string) string {
	rules, err := cast.Parse([]string{has})
	if has == "" || err != nil {
		return "add " + CastFlag(table, column, action)
	}
	flag := CastFlag(table, column, rules[0].Besides(action)+action)
	if len(rules[0].Column) < 2 { // it is about other columns too
		return "put " + flag + " before " + RuleFlag(has)
	}
	return "replace " + RuleFlag(has) + " with " + flag
}

// advise names the flag that would help.
func (t *Table) advise(s *Spec, reason error, empty bool) string {
	flag := func(action string) string { return AddCast(t.Name, s.Source, s.Rule, action) }
	finer := errors.Is(reason, errFinerSeconds) || errors.Is(reason, value.ErrFiner)
	micros := s.Write.Timed() && (s.Write.Scale >= catalog.MicroScale || s.Write.Alters&catalog.FineSeconds != 0)
	switch advised, _ := errors.AsType[*batch.Advised](reason); {
	case advised != nil:
		return advised.Advice
	case errors.Is(reason, errNUL):
		return "to drop that character, " + flag("using remove-null-characters")
	case errors.Is(reason, errFinerSeconds) && s.Uncut:
		return "rows are matched by it, so two could become one; if no two keys differ only in such digits, cut them off: " + flag("to "+s.Write.Native)
	case finer && s.Write.Timed() && s.Write.Scale == 0:
		return "to drop the fraction, " + flag("using "+transform.CutFractionalSeconds)
	case finer && micros && t.TextType == "":
		return "to cut it to microseconds, " + flag("using "+transform.CutToMicroseconds)
	case finer && micros:
		return "to keep it as text, " + flag("to "+t.TextType) + "; to cut it to microseconds, " + flag("using "+transform.CutToMicroseconds)
	case errors.Is(reason, errEmpty):
		return "give it a value in the source, or set such rows aside with --on-error reject"
	case errors.Is(reason, errPartlyZero) && t.TextType == "":
		return "to load it as NULL, " + flag("using "+transform.ZeroDatesToNull)
	case errors.Is(reason, errPartlyZero):
		return "to load it as NULL, " + flag("drop not null using "+transform.ZeroDatesToNull) + "; to keep it, " + flag("to "+t.TextType)
	case empty && !s.NotNull && s.Transforms == nil && t.TextType != "":
		return "to load it as NULL, " + flag("to "+s.Write.Native+" using empty-string-to-null")
	case len(s.Transforms) > 0 && Using(s.Transforms[0], s.Conventions).Type != nil, errors.As(reason, new(*transform.UnreadError)):
		return "mend the value in the source, or choose another converter"
	case t.TextType == "":
		return "mend the value in the source, or change the column in the target"
	case errors.Is(reason, errNull):
		return "to allow it, " + flag("drop not null")
	case errors.Is(reason, errMalformed):
		return "to keep its bytes, " + flag("to "+t.BytesType)
	default:
		return "to keep it as text, " + flag("to "+t.TextType)
	}
}
