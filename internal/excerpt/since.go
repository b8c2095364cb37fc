package excerpt

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

const (
	// The overlaps, unless the user gives one.
	usualTimeOverlap, usualNumberOverlap = "10m", "1000"
	// longOpen is the age from which a transaction may hold numbers that no overlap reaches.
	longOpen = time.Minute
)

// A TopUp is what a run with --since does for one table.
type TopUp struct {
	// From is the least value that is read; "" for all rows.
	From string
	// Mark is where the next run starts, but for its overlap; "" if it has to read all rows.
	Mark string
	// Notice says what is unusual, if anything.
	Notice string
}

// Since narrows a table to the rows that may have changed since a mark, which is empty to read all, and finds the next mark.
// seen is from before the snapshot.
func (s *Snapshot) Since(ctx context.Context, name catalog.Name, mark string, seen endpoint.Activity) (up TopUp, err error) {
	t := s.tables[name]
	c := findColumn(t.whole, t.options.Since)
	latest, err := s.latest(ctx, t, c, seen.Offset)
	if err != nil || !latest.valid {
		return up, err
	}
	overlap, err := parseOverlap(t.options.Overlap, latest.isTime())
	if err != nil {
		return up, err
	}
	if last, ok := parsePoint(mark, false); ok && last.isTime() == latest.isTime() {
		// The newest rows may have been deleted. Numbers that are far behind have started again.
		if latest.at.Cmp(last.at) < 0 && last.isTime() {
			last = latest.point
		}
		if from := last.minus(overlap); latest.at.Cmp(from.at) >= 0 {
			up.From = from.fit(c).String()
			s.startAt(t, c, from)
		} else {
			up.Notice = fmt.Sprintf("%s.%s has gone back from %s to %s, so all rows are read", name, c.Name, mark, latest.text)
		}
	}
	stays := func(why string) {
		if up.Notice = fmt.Sprintf("the mark of %s stays where it is, as a transaction in the source %s", name, why); up.From != "" {
			up.Mark = mark
		}
	}
	switch {
	case seen.Ageless:
		stays("is open, and only a user with " + seen.Privilege + " can see since when")
	case latest.isTime():
		up.Mark = latest.minus(big.NewRat(seen.Oldest.Microseconds(), 1)).String()
	case seen.Oldest < longOpen:
		up.Mark = latest.String()
	default:
		stays(fmt.Sprintf("has been open for %s and may yet commit low numbers", seen.Oldest.Round(time.Second)))
	}
	return up, nil
}

// latest returns the greatest value of a column that does not lie in the future: one row with a wrong date must not hide all later changes.
// Times without a zone are taken to be offset ahead of UTC.
func (s *Snapshot) latest(ctx context.Context, t *table, c *catalog.Column, offset time.Duration) (extreme, error) {
	refuse := func(what string) error {
		return plan.Refusef("--since takes a column of numbers, dates or times, and %s.%s %s", t.whole.Name, c.Name, what)
	}
	if !c.Type.Cells && !c.Type.Numeric() && !c.Type.Dated() {
		return extreme{}, refuse("is " + c.Type.String())
	}
	most, err := s.extreme(ctx, t, c, "", descending)
	if err != nil || !most.found {
		return most, err
	}
	if c.Type.Cells {
		least, err := s.extreme(ctx, t, c, "", ascending)
		if err != nil {
			return most, err
		} else if !least.valid || !most.valid || least.isTime() != most.isTime() {
			return most, refuse(fmt.Sprintf("holds %.40q and %.40q: it must have only numbers, or only text such as 2025-12-31 14:30:00", least.text, most.text))
		}
	}
	now := time.Now()
	if c.Type.Cells || c.Type.Kind != catalog.Instant {
		now = now.Add(offset)
	}
	present := point{catalog.Timestamp, big.NewRat(now.UnixMicro(), 1)}
	if most.valid && (!most.isTime() || most.at.Cmp(present.at) <= 0) || !c.Type.Cells && !c.Type.Dated() {
		return most, nil
	}
	return s.extreme(ctx, t, c, " AND "+s.dialect.Quote(c.Name)+" <= "+s.literal(c, present), descending)
}

func parseOverlap(text string, isTime bool) (*big.Rat, error) {
	if !isTime {
		if p, ok := parsePoint(cmp.Or(text, usualNumberOverlap), false); ok && !p.isTime() && p.at.Sign() >= 0 {
			return p.at, nil
		}
		return nil, job.Usagef("--overlap takes a number for a column of numbers, such as 5000, not %q", text)
	}
	span, err := time.ParseDuration(cmp.Or(text, usualTimeOverlap))
	if days, dayErr := strconv.ParseInt(strings.TrimSuffix(text, "d"), 10, 16); dayErr == nil && strings.HasSuffix(text, "d") {
		span, err = time.Duration(days)*24*time.Hour, nil
	}
	if err != nil || span < 0 {
		return nil, job.Usagef("--overlap takes a time for a column of dates, such as 90s, 2h or 3d, not %q", text)
	}
	return big.NewRat(span.Microseconds(), 1), nil
}

// startAt leaves a table the rows from a point on, and those that have no value to go by.
func (s *Snapshot) startAt(t *table, c *catalog.Column, from point) {
	name, bound := s.dialect.Quote(c.Name), s.literal(c, from)
	where := name + " >= " + bound
	if day, _, timed := strings.Cut(bound, " "); timed && c.Type.Cells {
		// Text has a space or a T before the time, and on one day all of the first kind sort before the others.
		where += fmt.Sprintf(" AND (%s < %sT' OR %[1]s >= %[3]s)", name, day, strings.Replace(bound, " ", "T", 1))
	}
	if !c.NotNull {
		where += " OR " + name + " IS NULL"
	}
	if c.Type.Dated() && c.Type.Can(catalog.ZeroDates) && !c.Type.Cells {
		where += " OR " + name + " < " + s.dialect.Spelling().Literal(c.Type, "0001-01-01")
	}
	if own := t.options.Where; own != "" {
		where = dialect.Enclose(own) + " AND (" + where + ")"
	}
	for _, part := range append([]*table{t}, t.parts...) {
		// The few rows are found by an index, which each chunk would search anew. How many they are is not known.
		part.shown.Excerpt.Where, part.single = where, t.single || !splits(t.options)
	}
}
