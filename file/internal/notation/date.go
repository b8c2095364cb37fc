package notation

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/internal/zone"
	"github.com/decantdb/decant/value"
)

// The ways to read a date that ends with its year.
const dayFirst, monthFirst = 0, 1

// maxDate is the length of the longest cell that is looked at as a date.
const maxDate = 100

var (
	// clearDates have one meaning.
	clearDates = patterns("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y", "%d. %b %Y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y", "%a, %b %d, %Y")
	// orderedDates hold both ways for each separator.
	orderedDates = [...][]*text.Pattern{
		'/': patterns("%d/%m/%Y", "%m/%d/%Y"), '.': patterns("%d.%m.%Y", "%m.%d.%Y"), '-': patterns("%d-%m-%Y", "%m-%d-%Y"),
	}
	// shortDates do not tell their century.
	shortDates = patterns("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%d-%b-%y")

	errNotDate = errors.New("is not a date, or not in a form that is known without --date-format")
)

func patterns(sources ...string) (list []*text.Pattern) {
	for _, source := range sources {
		p, err := text.ParsePattern(source)
		if err != nil {
			panic(err)
		}
		list = append(list, p)
	}
	return list
}

func parseAny(list []*text.Pattern, cell []byte) (value.Moment, bool) {
	for _, p := range list {
		if m, ok := p.Parse(cell); ok {
			return m, true
		}
	}
	return value.Moment{}, false
}

// orderedFor returns the two patterns for the separator that follows a cell's first number, if there are any.
func orderedFor(cell []byte) []*text.Pattern {
	if at := countDigits(cell); at <= 2 && at < len(cell) && int(cell[at]) < len(orderedDates) {
		return orderedDates[cell[at]]
	}
	return nil
}

// A feature is a set of things that were seen in dates.
type feature uint16

const (
	calendar feature = 1 << iota
	infinite
	farYear
	beyondTimestamps
	zeroDate
	withClock
	withFraction
	withOffset
	withoutOffset
	// given matches a --date-format, and ordered needs a way; undotted is such a date with slashes or dashes.
	given
	ordered
	undotted
	shortYear
	// worded is one of clearDates that is not ISO 8601.
	worded
)

type dateFacts struct {
	choice
	seen feature
}

func (d *dateFacts) merge(later *dateFacts, from Place) {
	d.choice.merge(&later.choice, from)
	d.seen |= later.seen
}

func (d *dateFacts) has(f feature) bool { return d.seen&f != 0 }

func (d *dateFacts) add(cell []byte, line int64, o *Options) bool {
	if len(o.Style.Dates) == 0 && d.addISO(cell) {
		return true
	} else if len(cell) > maxDate {
		return false
	}
	m, ok := parseAny(o.Style.Dates, cell)
	if ok {
		d.seen |= given
	} else if m, ok = d.addOther(cell, line, o); !ok {
		return false
	}
	switch {
	case m.Days == batch.DatePast || m.Days == batch.DateFuture:
		d.seen |= infinite
		return true
	case m.Far:
		d.seen |= farYear | beyondTimestamps
	case text.FarYear(m):
		d.seen |= farYear
	}
	if m.HasOffset {
		d.seen |= calendar | withOffset
	} else {
		d.seen |= calendar | withoutOffset
	}
	if m.HasClock {
		if d.seen |= withClock; m.Clock%value.Second != 0 {
			d.seen |= withFraction
		}
	}
	return true
}

func (d *dateFacts) addOther(cell []byte, line int64, o *Options) (value.Moment, bool) {
	if ways := orderedFor(cell); ways != nil && !o.Canonical {
		asDay, day := ways[dayFirst].Parse(cell)
		asMonth, month := ways[monthFirst].Parse(cell)
		switch {
		case day && month && asDay != asMonth:
			d.doubt.keep(cell, line)
		case day && !month:
			d.only[dayFirst]++
		case month && !day:
			d.only[monthFirst]++
			asDay = asMonth
		}
		if day || month {
			if d.seen |= ordered; cell[countDigits(cell)] != '.' {
				d.seen |= undotted
			}
			return asDay, true
		}
	}
	m, err := o.parseMoment(cell)
	if err == nil {
		return m, true
	} else if isZeroDate(cell) {
		d.seen |= zeroDate
	}
	if o.Canonical {
		return m, false
	}
	m, ok := parseAny(clearDates, cell)
	if ok {
		d.seen |= worded
	} else if m, ok = parseAny(shortDates, cell); ok {
		d.seen |= shortYear
	}
	return m, ok
}

func (o *Options) parseMoment(cell []byte) (value.Moment, error) {
	if o.fine {
		return value.ParseFineMoment(cell)
	}
	return value.ParseMoment(cell)
}

// isZeroDate reports whether cell is a date of MySQL's that has no month or no day.
func isZeroDate(cell []byte) bool {
	return text.LooksDated(cell) && bytes.Contains(cell[:10], []byte("-00"))
}

// dated reports whether the column is one of dates.
func (c *Column) dated() bool {
	return c.open&dates != 0 && (!c.infer || c.dates.has(calendar) && c.dates.obstacle() == "")
}

// obstacle says why cells that each look like a date are not inferred to be dates.
func (d *dateFacts) obstacle() string {
	switch {
	case d.has(shortYear):
		return "its years would have two digits, which only --date-format with %y reads"
	case d.has(given) && d.has(ordered):
		return "only some of its dates match --date-format"
	case d.mixed():
		return "some of its dates have the day first, and some the month"
	case d.has(withOffset) && d.has(withoutOffset):
		return "only some of its times have an offset"
	case d.has(beyondTimestamps) && d.has(withClock):
		return "some of its years are out of range"
	}
	return ""
}

func (c *Column) settleDates(r *Reading, others *precedent) error {
	d, p := &c.dates, r.Profile
	way := undecided
	if d.has(ordered) && !d.has(given) && !c.options.Style.Own() {
		var because string
		switch way, because = others.decide(&d.choice); {
		case !d.has(undotted) && d.only[monthFirst] == 0:
			way, because = dayFirst, "" // no country writes month.day.year
		case way == undecided:
			return c.ambiguousDate()
		}
		p.Note = "dates have the " + [...]string{dayFirst: "day", monthFirst: "month"}[way] + " first" + because
	}
	switch p.Type.Kind = c.wanted.Type.Kind; {
	case !c.infer:
	case d.has(withOffset):
		p.Type.Kind = catalog.Instant
	case d.has(withClock):
		p.Type.Kind = catalog.Timestamp
	default:
		p.Type.Kind = catalog.Date
	}
	if d.has(withFraction) && p.Type.Kind != catalog.Date {
		p.Type.Scale = 6
	}
	if c.options.fine {
		p.Type.Scale = c.wanted.Type.Scale
	}
	place, in, err := c.placer()
	if err != nil {
		return err
	}
	if p.Type.Kind == catalog.Instant && d.has(withoutOffset) {
		p.Note = strings.TrimPrefix(p.Note+"; times without an offset are taken to be in "+in, "; ")
	}
	parsed := p.Type.Kind
	if parsed == catalog.Timestamp && d.has(withOffset) {
		parsed, p.Note = catalog.Instant, strings.TrimPrefix(p.Note+"; times with an offset become wall-clock times in "+in, "; ")
	}
	for f, holds := range map[feature]catalog.Holds{infinite: catalog.NonFinite, farYear: catalog.FarYears, zeroDate: catalog.ZeroDates} {
		if d.has(f) {
			p.Seen |= holds
		}
	}
	p.Type.Holds, p.Notation = p.Seen, c.dateNotation(way)
	store := func(into *batch.Column, m value.Moment) error {
		if place != nil {
			nanos := m.Nanos
			m = place(m)
			m.Nanos = nanos
		}
		return text.AppendMoment(into, parsed, m)
	}
	if r.parse = dateParser(store, d.has(zeroDate), way, c.options); place != nil {
		r.Zoned = dateParser(store, false, undecided, Options{Canonical: true, fine: c.options.fine})
	} else if len(c.options.Style.Dates) == 0 {
		r.parse = isoParser(parsed, r.parse)
	}
	return nil
}

// placer returns the name of the wanted type's zone, and what that makes of a time; nil for UTC.
func (c *Column) placer() (place func(value.Moment) value.Moment, name string, _ error) {
	if name = c.wanted.Type.Zone; name == "" {
		return nil, "UTC", nil
	}
	z, err := zone.Load(name)
	if err != nil {
		return nil, "", fmt.Errorf("%q %w", name, err)
	} else if c.wanted.Type.Kind == catalog.Instant {
		return z.ToMoment, name, nil
	}
	return z.ToWallClock, name, nil
}

func (c *Column) ambiguousDate() error {
	doubt := c.dates.doubt
	ways := orderedFor([]byte(doubt.text))
	asDay, _ := ways[dayFirst].Parse([]byte(doubt.text))
	asMonth, _ := ways[monthFirst].Parse([]byte(doubt.text))
	inWords := func(m value.Moment) string {
		return time.Date(1970, 1, 1+int(m.Days), 0, 0, 0, 0, time.UTC).Format("2 January 2006")
	}
	return &endpoint.AmbiguousError{
		Column:   c.wanted.Name,
		Doubt:    fmt.Sprintf("%s may be %s or %s", doubt, value.AppendDate(nil, asDay.Days), value.AppendDate(nil, asMonth.Days)),
		Advice:   fmt.Sprintf("choose with --date-format %s or --date-format %s%s", ways[dayFirst], ways[monthFirst], c.orText()),
		Readings: c.answers("--date-format", inWords(asDay), fmt.Sprint(ways[dayFirst]), inWords(asMonth), fmt.Sprint(ways[monthFirst])),
	}
}

func dateParser(store func(*batch.Column, value.Moment) error, zeroDates bool, way int, o Options) value.Parser {
	return func(c *batch.Column, cell []byte) error {
		m, ok := parseAny(o.Style.Dates, cell)
		if !ok && way != undecided {
			if ways := orderedFor(cell); ways != nil {
				m, ok = ways[way].Parse(cell)
			}
		}
		if ok {
			return store(c, m)
		}
		m, err := o.parseMoment(cell)
		if ok = err == nil; !ok && !o.Canonical {
			m, ok = parseAny(clearDates, cell)
		}
		switch {
		case ok:
			return store(c, m)
		case zeroDates && isZeroDate(cell):
			c.AppendFlaw(string(cell))
			return nil
		case text.LooksDated(cell):
			return err
		}
		return errNotDate
	}
}
