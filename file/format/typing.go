package format

import (
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// Family is shared by all formats, and by no engine.
const Family = "file"

// Engine describes the format as a side of a plan.
func (f *Format) Engine() catalog.Engine { return catalog.Engine{Name: f.Name, Family: Family} }

// Typing returns how a plan chooses names and types for the format. In an archive every column keeps its own type.
func (f *Format) Typing(o job.FileOptions, archive bool) endpoint.Typing {
	return &typing{f, o, archive}
}

type typing struct {
	format  *Format
	options job.FileOptions
	archive bool
}

func (t *typing) Engine() catalog.Engine                       { return t.format.Engine() }
func (t *typing) Traits() endpoint.Traits                      { return endpoint.Traits{Schemas: t.archive} }
func (*typing) Legal(_ catalog.ObjectKind, name string) string { return name }

func (*typing) Scopes(_ catalog.ObjectKind, owner catalog.Name) []string {
	return []string{"tables of " + owner.Schema}
}

func (*typing) Verbatim(columns []*catalog.Column, _ bool) []catalog.Kind {
	return make([]catalog.Kind, len(columns))
}

func (t *typing) WantsProfile(c endpoint.ColumnRequest) bool {
	return !t.archive && t.format.WantsProfile != nil && t.format.WantsProfile(c.Column.Type)
}

func (t *typing) MapColumns(columns []endpoint.ColumnRequest, _ []endpoint.Key) []endpoint.Mapping {
	mappings := make([]endpoint.Mapping, len(columns))
	for i, c := range columns {
		own := Plain(c.Column.Type)
		held, note := t.format.Hold(own, c.Profile, t.options)
		if mappings[i] = (endpoint.Mapping{Type: held, Note: note}); t.archive {
			if t.format.Narrow != nil {
				narrow, _ := t.format.Narrow(own)
				held, _ = t.format.Hold(narrow, nil, t.options)
			}
			own.Native = held.Native
			mappings[i] = endpoint.Mapping{Type: own}
		}
	}
	return mappings
}

// Plain returns a type without what is only about how an engine stores it.
func Plain(t catalog.Type) catalog.Type {
	t.Native, t.Inexact, t.Rounds, t.Coerces, t.Loose, t.Cells, t.Untyped = "", false, false, false, false, false, false
	return t
}

// ParseType reads the names that SQL engines share, for cast rules.
func (*typing) ParseType(native string) catalog.Type {
	name := dialect.SplitType(native)
	t := catalog.Type{Kind: catalog.Other, Native: native, Holds: catalog.NonFinite | catalog.FarYears | catalog.NegativeZero | catalog.NUL}
	switch strings.TrimSuffix(name.Base, " without time zone") {
	case "text", "string", "varchar", "character varying":
		t.Kind, t.Length = catalog.Text, int64(name.Arg(0, 0))
	case "bool", "boolean":
		t.Kind = catalog.Bool
	case "smallint":
		t.Kind, t.Width = catalog.Int, 16
	case "int", "integer":
		t.Kind, t.Width = catalog.Int, 32
	case "bigint":
		t.Kind, t.Width = catalog.Int, 64
	case "decimal", "numeric":
		t.Kind, t.Precision, t.Scale = catalog.Decimal, name.Arg(0, 0), name.Arg(1, 0)
	case "real":
		t.Kind, t.Width = catalog.Float, 32
	case "float", "double", "double precision":
		t.Kind, t.Width = catalog.Float, 64
	case "date":
		t.Kind = catalog.Date
	case "time":
		t.Kind, t.Scale = catalog.Time, name.Arg(0, 6)
	case "timestamp", "datetime":
		t.Kind, t.Scale = catalog.Timestamp, name.Arg(0, 6)
	case "timestamptz", "timestamp with time zone":
		t.Kind, t.Scale = catalog.Instant, name.Arg(0, 6)
	case "uuid":
		t.Kind = catalog.UUID
	case "json":
		t.Kind = catalog.JSON
	case "bytes", "bytea", "blob":
		t.Kind = catalog.Bytes
	}
	return t
}
