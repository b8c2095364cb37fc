package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// unsettle gives another value first to the cells whose new one DuckDB would take for their old one, and so not
// store: it holds 30 days equal to a month, and -0 to 0. Beneath a NULL lies an old value too.
func (d *Dialect) unsettle(s endpoint.Stage) []string {
	var sets, conditions []string
	for _, name := range s.Columns {
		if s.Mode != job.Upsert || slices.Contains(s.Key, name) || slices.Contains(s.Kept, name) || indexed(s.For, name) {
			continue
		}
		column := d.Quote(name)
		if other, alike := d.unsettled(ShapeOf(s.For.Column(name).Type.Native), "t."+column, "s."+column); alike != "" {
			sets = append(sets, fmt.Sprintf("%s = CASE WHEN %s THEN %s ELSE t.%[1]s END", column, alike, other))
			conditions = append(conditions, alike)
		}
	}
	if sets == nil {
		return nil
	}
	return []string{fmt.Sprintf("UPDATE %s t SET %s FROM %s s WHERE %s AND (%s)",
		d.Qualify(s.For.Name), strings.Join(sets, ", "), d.Quote(s.Name), d.SameKey(s), strings.Join(conditions, " OR "))}
}

// unsettled returns that other value, and the condition that calls for it, which is "" for a type that never does.
// A row in which a list or a map changes is written anew.
func (d *Dialect) unsettled(shape Shape, old, next string) (other, alike string) {
	switch {
	case shape.Nesting == Struct, shape.Nesting == Tuple, shape.Nesting == Union:
		return d.unsettledMembers(shape, old, next)
	case shape.Native == "INTERVAL":
		return next + " + INTERVAL 1 MICROSECOND", fmt.Sprintf("(coalesce(%s, %s) = %[2]s AND CAST(%[1]s AS VARCHAR) IS DISTINCT FROM CAST(%[2]s AS VARCHAR))", old, next)
	case shape.Native == "FLOAT", shape.Native == "DOUBLE":
		return "CAST(1e-45 AS " + shape.Native + ")", fmt.Sprintf("(coalesce(%s, 0) = 0 AND %s = 0 AND signbit(%[1]s) IS DISTINCT FROM signbit(%[2]s))", old, next)
	}
	return "", ""
}

func (d *Dialect) unsettledMembers(shape Shape, old, next string) (other, alike string) {
	var members, choices, conditions []string
	for i, part := range shape.Parts {
		member := func(of string) string {
			switch shape.Nesting {
			case Tuple:
				return fmt.Sprintf("struct_extract(%s, %d)", of, i+1)
			case Union:
				return fmt.Sprintf("union_extract(%s, %s)", of, String(shape.Names[i]))
			}
			return fmt.Sprintf("struct_extract(%s, %s)", of, String(shape.Names[i]))
		}
		value := member(next)
		if other, alike := d.unsettled(part, member(old), value); alike != "" {
			value, conditions = fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", alike, other, value), append(conditions, alike)
			if shape.Nesting == Union {
				choices = append(choices, fmt.Sprintf("WHEN %s THEN CAST(union_value(%s := %s) AS %s)", alike, d.Quote(shape.Names[i]), other, shape.Native))
			}
		}
		members = append(members, value)
	}
	if conditions == nil {
		return "", ""
	}
	if other = fmt.Sprintf("CAST(row(%s) AS %s)", strings.Join(members, ", "), shape.Native); shape.Nesting == Union {
		other = "CASE " + strings.Join(choices, " ") + " END"
	}
	return other, "(" + strings.Join(conditions, " OR ") + ")"
}
