package fields

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/clause"
)

// A rule is all the options that hold for one field.
type rule struct {
	catalog.Cleanup
	date *datePattern
	// idle means that there are none.
	idle bool
}

// ruleOf joins a field's options with those for all fields. wanted is the type of its column in the target.
func (o *options) ruleOf(f clause.Field, wanted catalog.Type) rule {
	nulls, format := f, f.DateFormat
	if !f.NullIfBlanks && f.NullIf == nil {
		nulls = o.common
	}
	if isClock(wanted) {
		format = cmp.Or(format, o.common.DateFormat)
	}
	r := rule{date: o.patterns[format], Cleanup: catalog.Cleanup{
		NullIfBlanks: nulls.NullIfBlanks, NullIf: nulls.NullIf,
		TrimLeft: f.TrimLeft || o.common.TrimLeft, TrimRight: f.TrimRight || o.common.TrimRight,
	}}
	if o.Null != nil && !o.verbatim {
		r.NullIf = append(slices.Clip(r.NullIf), *o.Null)
	}
	r.idle = r.IsZero() && r.date == nil
	return r
}

// isClock reports whether a type is one of dates or times. The catalog has no kind for a time with a zone.
func isClock(t catalog.Type) bool {
	return t.Dated() || t.Kind == catalog.Time || zonedTime.MatchString(t.Native)
}

var zonedTime = regexp.MustCompile(`^time(tz|(\(\d\))? with time zone)`)

// apply returns the text of a cell that is not NULL after its options. A date is built in scratch. On an error, it returns the text at fault.
func (r *rule) apply(c *Cell, scratch *[]byte) (text []byte, null bool, err error) {
	if text, null = r.Apply(c.Text); null || c.Raw != nil && r.IsNull(c.Raw) {
		return nil, true, nil
	}
	if r.date == nil {
		return text, false, nil
	}
	iso, err := r.date.appendISO((*scratch)[:0], text)
	if err != nil {
		return text, false, err
	}
	*scratch = iso
	return iso, len(iso) == 0, nil
}
