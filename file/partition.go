package file

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
)

// addPartitions gives a table the columns that only the folders of its parts hold.
func addPartitions(t format.Table, g store.Group) error {
	if g.Partitions == nil {
		return nil
	}
	for i, own := range g.Partitions {
		if !slices.EqualFunc(own, g.Partitions[0], func(a, b store.Partition) bool { return a.Column == b.Column }) {
			return fmt.Errorf("%s and %s are parts of one table, but their folders name other columns: narrow the glob", g.Parts[0].Name(), g.Parts[i].Name())
		}
	}
	for at, first := range g.Partitions[0] {
		if slices.ContainsFunc(t.Describe().Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, first.Column) }) {
			continue
		}
		partitioned, ok := t.(format.Partitioned)
		if !ok {
			return fmt.Errorf("the column %q of %s is only in the name of its folder, from which decant takes it for Parquet alone: "+
				"name one such folder in the source, to copy its files without that column", first.Column, g.Parts[0].Name())
		}
		values := make([]*string, len(g.Parts))
		for i, own := range g.Partitions {
			if !own[at].Null {
				values[i] = &own[at].Value
			}
		}
		partitioned.AddColumn(&catalog.Column{Name: first.Column, Type: partitionType(values)}, values)
	}
	return nil
}

// partitionType is text, unless all values are in the one spelling of integers or of dates.
func partitionType(values []*string) catalog.Type {
	integers, dates := true, true
	for _, v := range values {
		if v != nil {
			n, _ := strconv.ParseInt(*v, 10, 64)
			day, _ := time.Parse(time.DateOnly, *v)
			integers, dates = integers && strconv.FormatInt(n, 10) == *v, dates && day.Year() > 0 && day.Format(time.DateOnly) == *v
		}
	}
	switch {
	case integers == dates:
		return catalog.Type{Kind: catalog.Text, Native: "string", Holds: catalog.NUL | catalog.Malformed}
	case integers:
		return catalog.Type{Kind: catalog.Int, Native: "int64", Width: 64}
	}
	return catalog.Type{Kind: catalog.Date, Native: "date"}
}
